//! Where results go. An earlier result is replaced; an input, or anything else of the user's, never is.

use std::path::{Path, PathBuf};

use oncoprop_base::{Error, Result};
use oncoprop_tables::{Format, check_writable, write_files};
use serde_json::Value;

use crate::client::{Files, inside};
use crate::console::say;

const MANIFEST: &str = "manifest.json";
const WORK: &str = ".oncoprop-work";

/// The folder that a command writes into.
pub struct Destination {
    folder: PathBuf,
    inputs: Vec<PathBuf>,
}

impl Destination {
    /// Fails now, not after the work, if the folder cannot be written.
    fn new<'a>(folder: &Path, inputs: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        check_writable(folder).map_err(|error| {
            Error::bad_input(format!("cannot write into {}: {}. Choose another --out.", folder.display(), error.kind()))
        })?;
        Ok(Self {
            folder: folder.into(),
            inputs: inputs.into_iter().filter_map(|name| Path::new(name).canonicalize().ok()).collect(),
        })
    }

    fn spare_inputs(&self, name: &Path) -> Result<()> {
        let path = self.folder.join(name);
        if path.canonicalize().is_ok_and(|path| self.inputs.contains(&path)) {
            return Err(Error::bad_input(format!(
                "{} is an input and would be overwritten. Choose another --out.",
                path.display()
            )));
        }
        Ok(())
    }

    fn write(&self, files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
        files.iter().try_for_each(|(name, _)| self.spare_inputs(name))?;
        write_files(&self.folder, files)
            .map_err(|error| Error::failed(format!("cannot write into {}: {error}", self.folder.display())))
    }
}

/// `--out FILE`, with any further results as `STEM.NAME.ENDING` beside it.
pub struct PlainFile {
    destination: Destination,
    name: PathBuf,
}

impl PlainFile {
    pub fn new<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let Some(name) = path.file_name().filter(|_| !path.is_dir()) else {
            return Err(Error::bad_input(format!("--out {} must be a file, not a folder", path.display())));
        };
        let destination = Destination::new(path.parent().unwrap_or(path), inputs)?;
        destination.spare_inputs(name.as_ref())?;
        Ok(Self { destination, name: name.into() })
    }

    /// The first file is the main one.
    pub fn write(&self, mut files: Files) -> Result<()> {
        for (index, (name, _)) in files.iter_mut().enumerate() {
            *name = if index == 0 {
                self.name.clone()
            } else {
                self.name.with_extension(name.file_name().unwrap_or_default())
            };
        }
        self.destination.write(&files)?;
        files.iter().for_each(|(name, _)| say(&format!("Wrote {}", self.destination.folder.join(name).display())));
        Ok(())
    }
}

/// A [`PlainFile`] whose ending gives the format of its tables.
pub struct TableFile {
    file: PlainFile,
    pub format: Format,
}

impl TableFile {
    pub fn new<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let Some(format) = Format::of(path).filter(|_| !path.is_dir()) else {
            return Err(Error::bad_input(format!(
                "--out {} must be a file that ends in .parquet, .arrow, .tsv or .csv",
                path.display()
            )));
        };
        Ok(Self { file: PlainFile::new(path, inputs)?, format })
    }

    pub fn ending(&self) -> String {
        self.file.name.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    pub fn write(&self, files: Files) -> Result<()> {
        self.file.write(files)
    }
}

/// `--out DIR`.
pub struct RunFolder {
    destination: Destination,
    /// The files of the run that is there now.
    earlier: Vec<PathBuf>,
}

impl RunFolder {
    pub fn new<'a>(folder: &Path, inputs: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let manifest =
            std::fs::read(folder.join(MANIFEST)).ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
        let mut earlier = Vec::new();
        if let Some(manifest) = manifest.filter(|manifest| manifest["program"]["name"] == "oncoprop") {
            earlier
                .extend(manifest["files"].as_array().into_iter().flatten().filter_map(|name| inside(name.as_str()?)));
            earlier.push(MANIFEST.into());
        }
        let run = Self { destination: Destination::new(folder, inputs)?, earlier };
        run.earlier.iter().try_for_each(|name| run.destination.spare_inputs(name))?;
        [MANIFEST, "ranking.tsv"].into_iter().try_for_each(|name| run.spare_others(name.as_ref()))?;
        Ok(run)
    }

    /// Where finished work waits until the run is whole, so that the same command can resume. It is not in a new
    /// folder, which must not exist until then.
    pub fn work_store(&self) -> PathBuf {
        let folder = &self.destination.folder;
        let beside = folder.ancestors().skip(1).find(|path| path.as_os_str().is_empty() || path.exists());
        match beside.zip(folder.file_name()).filter(|_| !folder.exists()) {
            Some((parent, name)) => parent.join(format!(".{}{WORK}", name.display())),
            None => folder.join(WORK),
        }
    }

    fn spare_others(&self, name: &Path) -> Result<()> {
        let path = self.destination.folder.join(name);
        if path.exists() && !self.earlier.iter().any(|own| own == name) {
            return Err(Error::bad_input(format!(
                "{} is not from a run and would be overwritten. Choose another --out.",
                path.display()
            )));
        }
        Ok(())
    }

    pub fn write(&self, files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
        files.iter().try_for_each(|(name, _)| self.spare_others(name))?;
        self.destination.write(files)?;
        for stale in self.earlier.iter().filter(|own| files.iter().all(|(name, _)| name != *own)) {
            // The user may have removed it already.
            _ = std::fs::remove_file(self.destination.folder.join(stale));
        }
        Ok(())
    }
}
