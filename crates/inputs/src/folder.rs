//! Turns the paths on a command line into sources, looking inside folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::listed;
use crate::{Error, Result, Role, Source, Table, limits, maf, reference};

/// The sources that `paths` stand for. Only mutations and reference tables may be given as folders.
pub fn sources(role: Role, paths: &[PathBuf]) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for path in paths {
        match role {
            Role::Mutations if path.is_dir() => sources.extend(mutation_files(path)?),
            Role::Reference if path.is_dir() => sources.extend(reference_files(path)?),
            _ => sources.push(Source::open(path)?),
        }
    }
    Ok(sources)
}

/// The visible entries of a folder, sorted, so that results do not depend on the file system.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listing.map_err(|error| Error::unreadable(&folder.to_string_lossy(), error))?;
    paths.retain(|path| !file_name(path).starts_with(['.', '~']));
    paths.sort();
    Ok(paths)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn walk(folder: &Path, seen: &mut HashSet<PathBuf>, files: &mut Vec<PathBuf>) -> Result<()> {
    let name = folder.to_string_lossy();
    // A link may lead back to a folder above it.
    if !seen.insert(folder.canonicalize().map_err(|error| Error::unreadable(&name, error))?) {
        return Ok(());
    }
    for path in entries(folder)? {
        if path.is_dir() {
            walk(&path, seen, files)?;
        } else if files.len() == limits::FILES {
            return Err(limits::exceeded(&name, limits::FILES, "files"));
        } else {
            files.push(path);
        }
    }
    Ok(())
}

/// A file that is named like a MAF is always taken, so that a damaged one is an error and never a lost sample. Any
/// other is taken if it has a MAF's header, which leaves out manifests, logs and clinical tables.
fn mutation_files(folder: &Path) -> Result<Vec<Source>> {
    let mut files = Vec::new();
    walk(folder, &mut HashSet::new(), &mut files)?;
    let mut sources = Vec::new();
    for path in &files {
        let name = file_name(path);
        let parts: Vec<&str> = name.split('.').collect();
        let named_maf = parts[1..].contains(&"maf") || name.starts_with("data_mutations");
        match parts[parts.len() - 1] {
            "parcel" | "md5" | "tbi" | "idx" | "log" => {}
            "partial" | "part" | "crdownload" if named_maf => {
                let advice = "Finish the download, or remove the file";
                return Err(Error::new(&path.to_string_lossy(), "this download is unfinished", advice));
            }
            // cBioPortal keeps read counts of mutations that were not called in a MAF of their own.
            _ if name.starts_with("data_mutations_uncalled") => {}
            _ if named_maf => sources.push(Source::open(path)?),
            _ if path.is_file() => {
                let source = Source::open(path)?;
                if Table::open(&source).is_ok_and(|table| maf::has_header(&table)) {
                    sources.push(source);
                }
            }
            _ => {}
        }
    }
    if sources.is_empty() {
        let cause = match files.as_slice() {
            [] => "the folder is empty".to_owned(),
            files => format!("the folder holds no MAF, only {}", listed(files.iter().map(|path| file_name(path)), 5)),
        };
        return Err(Error::new(
            &folder.to_string_lossy(),
            cause,
            "Name the folder with the MAFs, unpacking any archive",
        ));
    }
    Ok(sources)
}

fn reference_files(folder: &Path) -> Result<Vec<Source>> {
    let mut paths = entries(folder)?;
    let mut seen = HashSet::new();
    // Of a table and its gzipped copy, the plain one sorts first and is taken.
    paths.retain(|path| reference::file_of(&file_name(path)).is_some_and(|table| seen.insert(table)));
    if paths.is_empty() {
        return Err(reference::unknown(&folder.to_string_lossy(), "the folder holds no reference table"));
    }
    paths.iter().map(Source::open).collect()
}
