//! Reads gzip, zip and tar within limits. An entry's path is only ever compared: no file is made under it.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};

use flate2::read::MultiGzDecoder;
use oncoprop_base::{Error, Result};
use oncoprop_inputs::{Source, limits};

pub(crate) fn damaged(source: &Source, cause: impl Display) -> Error {
    Error::failed(format!("{}: the download cannot be used: {cause}.", source.name()))
}

/// Fails, rather than ends, at its limit.
struct Bounded<R> {
    inner: R,
    left: u64,
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        let past = || io::Error::other("it unpacks to far more than such a file should");
        self.left = self.left.checked_sub(read as u64).ok_or_else(past)?;
        Ok(read)
    }
}

/// Bounds what is unpacked from `source` as the input layer does, and by `most_bytes`.
fn bounded<R: Read>(source: &Source, inner: R, most_bytes: u64) -> Result<Bounded<R>> {
    let by_size = source.size().map_err(Error::failed)?.saturating_mul(limits::EXPANSION);
    Ok(Bounded { inner, left: by_size.max(limits::EXPANSION_FREE_BYTES).min(most_bytes) })
}

pub(crate) fn gunzip(source: &Source, most_bytes: u64) -> Result<impl Read + Send + use<>> {
    bounded(source, MultiGzDecoder::new(source.reader().map_err(Error::failed)?), most_bytes)
}

/// The last part of an entry's path. An archive that tries to reach outside itself is not the provider's.
fn file_name<'a>(source: &Source, path: &'a str) -> Result<&'a str> {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    if path.starts_with(SEPARATORS) || path.split(SEPARATORS).any(|part| part == "..") {
        return Err(damaged(source, format_args!("the archive's entry `{path:.200}` points outside the archive")));
    }
    Ok(path.rsplit(SEPARATORS).next().unwrap_or(path))
}

/// Copies an entry to `scratch`.
pub(crate) fn spool(source: &Source, name: &str, entry: &mut dyn Read, mut scratch: File) -> Result<Source> {
    io::copy(entry, &mut scratch).map_err(|error| damaged(source, error))?;
    Ok(Source::from_file(format!("{name} in {}", source.name()), scratch))
}

/// The file `name` of a zip archive, in whichever folder.
pub(crate) fn unzip(source: &Source, name: &str, scratch: File) -> Result<Source> {
    let broken = |error| damaged(source, error);
    let mut archive = zip::ZipArchive::new(source.reader().map_err(Error::failed)?).map_err(broken)?;
    let mut found = None;
    for (index, path) in archive.file_names().enumerate() {
        if file_name(source, &path.map_err(broken)?)? == name {
            found.get_or_insert(index);
        }
    }
    let index = found.ok_or_else(|| damaged(source, format_args!("the archive has no {name}")))?;
    let entry = archive.by_index(index).map_err(broken)?;
    spool(source, name, &mut bounded(source, entry, limits::IN_MEMORY_BYTES)?, scratch)
}

/// Shows `visit` the name and content of each regular file in a gzipped tar archive.
pub(crate) fn untar(source: &Source, mut visit: impl FnMut(&str, &mut dyn Read) -> Result<()>) -> Result<()> {
    let broken = |error| damaged(source, error);
    let mut archive = tar::Archive::new(gunzip(source, limits::UNPACKED_BYTES)?);
    for entry in archive.entries().map_err(broken)? {
        let mut entry = entry.map_err(broken)?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let name = file_name(source, &path)?;
        if entry.header().entry_type().is_file() {
            visit(name, &mut entry)?;
        }
    }
    // The checksum of the gzip stream comes after the last entry.
    io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop).map_err(broken)
}
