//! A named input whose bytes can be read any number of times.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bytes::Bytes;

use crate::{Error, Result, limits};

/// A named input. Clones share the content.
#[derive(Debug, Clone)]
pub struct Source {
    name: String,
    content: Content,
    digest: Arc<OnceLock<String>>,
}

#[derive(Debug, Clone)]
enum Content {
    /// Opened only while it is read, so that a folder may hold more files than there are descriptors.
    Path(PathBuf),
    File(Arc<Mutex<File>>),
    Bytes(Bytes),
}

/// The raw bytes of a [`Source`].
pub trait Reader: Read + Seek + Send {}

impl<T: Read + Seek + Send> Reader for T {}

impl Source {
    /// A file, named by its path. A pipe is copied to a temporary file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = path.to_string_lossy();
        if path.is_dir() {
            return Err(Error::new(&name, "this is a folder", "Name a file in it"));
        }
        let file = File::open(path).map_err(|error| Error::unreadable(&name, error))?;
        let source = if path.is_file() {
            Self::new(&*name, Content::Path(path.to_owned()))
        } else {
            Self::spool(&name, file.take(limits::FILE_BYTES + 1))?
        };
        source.size()?;
        Ok(source)
    }

    /// The whole of an open file, wherever its cursor is.
    pub fn from_file(name: impl Into<String>, file: File) -> Self {
        Self::new(name, Content::File(Arc::new(Mutex::new(file))))
    }

    pub fn from_bytes(name: impl Into<String>, bytes: impl Into<Bytes>) -> Self {
        Self::new(name, Content::Bytes(bytes.into()))
    }

    fn new(name: impl Into<String>, content: Content) -> Self {
        Self { name: name.into(), content, digest: Arc::default() }
    }

    pub(crate) fn spool(name: &str, mut stream: impl Read) -> Result<Self> {
        let mut file = tempfile::tempfile().map_err(|error| {
            Error::new(
                name,
                format!("cannot be copied to a temporary file: {error}"),
                "Set TMPDIR to a writable folder",
            )
        })?;
        io::copy(&mut stream, &mut file).map_err(|error| Error::from_stream(name, error))?;
        Ok(Self::from_file(name, file))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file's name without folders and endings: `BRCA` for `by-type/BRCA.sig_genes.txt.gz`.
    pub fn stem(&self) -> &str {
        stem(&self.name)
    }

    /// The number of raw bytes, or an error if there are too many.
    pub fn size(&self) -> Result<u64> {
        let size = self.reader()?.seek(SeekFrom::End(0)).map_err(|error| Error::unreadable(&self.name, error))?;
        if size > limits::FILE_BYTES {
            return Err(limits::too_large(&self.name, limits::FILE_BYTES, "the file"));
        }
        Ok(size)
    }

    /// The BLAKE3 hash of the raw bytes, in hexadecimal. It is computed once.
    pub fn digest(&self) -> Result<String> {
        if let Some(digest) = self.digest.get() {
            return Ok(digest.clone());
        }
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(self.reader()?).map_err(|error| Error::unreadable(&self.name, error))?;
        Ok(self.digest.get_or_init(|| hasher.finalize().to_hex().to_string()).clone())
    }

    /// All the raw bytes at once.
    pub fn bytes(&self) -> Result<Bytes> {
        if let Content::Bytes(bytes) = &self.content {
            return Ok(bytes.clone());
        }
        let mut bytes = Vec::new();
        self.reader()?.read_to_end(&mut bytes).map_err(|error| Error::unreadable(&self.name, error))?;
        Ok(bytes.into())
    }

    /// The raw bytes from the start. Readers are independent of each other.
    pub fn reader(&self) -> Result<Box<dyn Reader>> {
        Ok(match &self.content {
            Content::Path(path) => Box::new(File::open(path).map_err(|error| Error::unreadable(&self.name, error))?),
            Content::File(file) => Box::new(SharedFile { file: Arc::clone(file), position: 0 }),
            Content::Bytes(bytes) => Box::new(Cursor::new(bytes.clone())),
        })
    }
}

/// The parts of a name, from the file's own to the outermost folder's. Clients may be on another system.
pub(crate) fn components(name: &str) -> impl Iterator<Item = &str> {
    name.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."))
}

/// The endings of compressed files.
pub(crate) const COMPRESSED: [&str; 8] = ["gz", "bgz", "bz2", "bzip2", "xz", "zst", "zstd", "zip"];

/// Endings go, and other dots stay, so that `TCGA.BRCA.maf` and `TCGA.OV.maf` still differ.
pub(crate) fn stem(name: &str) -> &str {
    const ENDINGS: [&str; 21] = [
        "txt",
        "tsv",
        "csv",
        "tab",
        "maf",
        "vcf",
        "sif",
        "gmt",
        "xlsx",
        "parquet",
        "arrow",
        "arrows",
        "feather",
        "ipc",
        "sig_genes",
        "hg18_multianno",
        "hg19_multianno",
        "hg38_multianno",
        "exonic_variant_function",
        "variant_function",
        "avinput",
    ];
    let mut stem = components(name).next().unwrap_or("input");
    while let Some((start, ending)) = stem.rsplit_once('.')
        && !start.is_empty()
        && COMPRESSED.iter().chain(&ENDINGS).any(|known| known.eq_ignore_ascii_case(ending))
    {
        stem = start;
    }
    stem
}

/// A cursor of its own on a file that others read too.
struct SharedFile {
    file: Arc<Mutex<File>>,
    position: u64,
}

impl SharedFile {
    fn with<T>(&mut self, action: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        let outcome = action(&mut file)?;
        self.position = file.stream_position()?;
        Ok(outcome)
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with(|file| file.read(buffer))
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with(|file| file.seek(to))
    }
}
