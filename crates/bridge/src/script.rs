//! A file that may be a plugin. Its name is known without running it.

use std::io;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use oncoprop_plugin::{Error, Handle, Result};

use crate::language::{Language, Options};
use crate::{Running, slots};

#[derive(Clone)]
pub struct Script {
    name: String,
    path: PathBuf,
    pub(crate) language: Language,
    pub(crate) options: Options,
}

/// A script's text as it was when it was started, which all its processes run.
pub struct Source {
    pub text: Bytes,
    /// Of the text, and of the helpers beside it.
    pub hash: blake3::Hash,
}

/// Whether the file's name marks it as code for scripts to share.
fn is_helper(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"_"))
}

impl Script {
    /// Whether the file has the ending of a script, and is neither hidden nor a helper.
    pub fn is_one(path: &Path) -> bool {
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        Language::of(path).is_some() && !is_hidden && !is_helper(path)
    }

    /// The plugin is named after the file: `My_Model.py` is `my-model`.
    pub fn at(path: &Path, options: &Options) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('_', "-");
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        let language = Language::of(path).filter(|_| is_plain).ok_or_else(|| {
            Error::failed("a plugin is named after its file, so use only letters, digits, hyphens and underscores")
        })?;
        // Reading a named pipe would wait for a writer.
        if !path.metadata().map_err(Error::failed)?.is_file() {
            return Err(Error::failed("not a plugin: it is not a regular file"));
        }
        let path = std::path::absolute(path).map_err(Error::failed)?;
        Ok(Self { name, path, language, options: options.clone() })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Runs the script, and has it describe itself. Errors name the file.
    ///
    /// Also gives a hash that changes with the script, its helpers, its interpreter and the installed packages.
    pub fn start(&self) -> Result<(Handle, [u8; 32])> {
        let source = self.read().map_err(Error::failed);
        source.and_then(|source| slots::seat(Running::start(self.clone(), source)?)).map_err(|error| self.blame(error))
    }

    pub(crate) fn blame(&self, error: Error) -> Error {
        error.within(self.path.file_name().unwrap_or_default().display())
    }

    fn read(&self) -> io::Result<Source> {
        let (text, mut hasher) = (std::fs::read(&self.path)?, blake3::Hasher::new());
        hasher.update(blake3::hash(&text).as_bytes());
        let beside = self.path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        let mut helpers = Vec::from_iter(beside.map(|entry| entry.path()));
        helpers.retain(|path| is_helper(path) && Language::of(path) == Some(self.language) && path.is_file());
        helpers.sort();
        // One that cannot be read fails only the scripts that use it.
        for helper in helpers.iter().filter_map(|path| std::fs::read(path).ok()) {
            hasher.update(blake3::hash(&helper).as_bytes());
        }
        Ok(Source { text: text.into(), hash: hasher.finalize() })
    }
}
