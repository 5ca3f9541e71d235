//! Turns the paths on a command line into sources, looking inside folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::{counted, listed};
use crate::{Error, Result, Role, Source, Table, limits, maf, reference, source};

/// The sources that `paths` stand for. Only mutations and reference tables may be given as folders.
/// Also gives a note for the user about each folder in which files were passed over.
pub fn sources(role: Role, paths: &[PathBuf]) -> Result<(Vec<Source>, Vec<String>)> {
    let (mut sources, mut notes) = (Vec::new(), Vec::new());
    for path in paths {
        match role {
            Role::Mutations if path.is_dir() => sources.extend(mutation_files(path, &mut notes)?),
            Role::Reference if path.is_dir() => sources.extend(reference_files(path, &mut notes)?),
            _ => sources.push(Source::open(path)?),
        }
    }
    Ok((sources, notes))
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

fn mutation_files(folder: &Path, notes: &mut Vec<String>) -> Result<Vec<Source>> {
    let mut files = Vec::new();
    walk(folder, &mut HashSet::new(), &mut files)?;
    let (mut sources, mut others) = (Vec::new(), Vec::new());
    for (path, pick) in files.iter().zip(pick(Role::Mutations, folder, &files)?) {
        match open_picked(path, pick)? {
            Some(source) => sources.push(source),
            None => others.push(path.strip_prefix(folder).unwrap_or(path).to_string_lossy()),
        }
    }
    let name = folder.to_string_lossy();
    if sources.is_empty() {
        let only = if others.is_empty() { String::new() } else { format!(", only {}", listed(&others, 5)) };
        return Err(Error::new(
            &name,
            format!("the folder holds no MAF{only}"),
            "Name the folder with the MAFs, unpacking any archive",
        ));
    }
    if !others.is_empty() {
        notes.push(format!(
            "{name}: passed over {} without called mutations in MAF form: {}.",
            counted(others.len(), "file"),
            listed(&others, 5)
        ));
    }
    Ok(sources)
}

/// What a file's name says about reading it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    Yes,
    /// Manifests, logs and clinical tables are told from MAFs of other names by their headers.
    IfHeaderFits,
    No,
}

/// Judges the sorted `files` of a folder without opening any, so that a server can do it for a client.
pub fn pick(role: Role, folder: &Path, files: &[PathBuf]) -> Result<Vec<Pick>> {
    let name = folder.to_string_lossy();
    match role {
        Role::Mutations => files.iter().map(|path| pick_maf(path)).collect(),
        Role::Reference => {
            let mut seen = HashSet::new();
            // Of a table and its gzipped copy, the plain one sorts first and is taken.
            let mut is_new = |path| reference_file(path).is_some_and(|table| seen.insert(table));
            let picks = files.iter().map(|path| if is_new(path) { Pick::Yes } else { Pick::No }).collect();
            if seen.is_empty() {
                Err(reference::unknown(&name, "the folder holds no reference table"))
            } else {
                Ok(picks)
            }
        }
        _ => Err(Error::new(&name, format!("--{role} takes no folder"), "Name its files")),
    }
}

/// A file that is named like a MAF is always taken, so that a damaged one is an error and never a lost sample.
fn pick_maf(path: &Path) -> Result<Pick> {
    let name = file_name(path);
    let is_named_maf = |name: &str| {
        let stem = source::stem(name);
        stem == "data_mutations"
            || stem == "data_mutations_extended"
            || name.get(stem.len()..).is_some_and(|endings| endings.contains(".maf"))
    };
    match name.rsplit_once('.') {
        Some((whole, "partial" | "part" | "crdownload")) if is_named_maf(whole) => {
            Err(Error::new(&path.to_string_lossy(), "this download is unfinished", "Finish it, or remove the file"))
        }
        _ if is_named_maf(&name) => Ok(Pick::Yes),
        // cBioPortal keeps the read counts of mutations that were not called in a MAF of their own.
        _ if name.starts_with("data_mutations_uncalled") => Ok(Pick::No),
        _ => Ok(Pick::IfHeaderFits),
    }
}

fn open_picked(path: &Path, pick: Pick) -> Result<Option<Source>> {
    let has_header = |source: &Source| Table::open(source).is_ok_and(|table| maf::has_header(&table));
    Ok(match pick {
        Pick::Yes => Some(Source::open(path)?),
        Pick::IfHeaderFits if path.is_file() => Source::open(path).ok().filter(has_header),
        Pick::IfHeaderFits | Pick::No => None,
    })
}

/// Which tables a run will ask for is not known yet, so every file that is named like a table is one.
fn reference_file(path: &Path) -> Option<reference::File> {
    let name = file_name(path);
    reference::file_of(&name).filter(|file| source::stem(&name) != name || file.is_standard())
}

fn reference_files(folder: &Path, notes: &mut Vec<String>) -> Result<Vec<Source>> {
    let mut files = entries(folder)?;
    files.retain(|path| !path.is_dir());
    let picks = pick(Role::Reference, folder, &files)?;
    let others = files.iter().filter(|path| reference_file(path).is_none());
    let others: Vec<_> = others.map(|path| path.strip_prefix(folder).unwrap_or(path).to_string_lossy()).collect();
    if !others.is_empty() {
        let (name, count) = (folder.to_string_lossy(), counted(others.len(), "file"));
        notes.push(format!("{name}: passed over {count} without a reference table's name: {}.", listed(&others, 5)));
    }
    let mut sources = Vec::new();
    for (path, pick) in files.iter().zip(picks) {
        match open_picked(path, pick) {
            // Most likely no method asks for it, and one that does says that it lacks the table.
            Err(error) if reference_file(path).is_some_and(|file| !file.is_standard()) => {
                notes.push(format!("Passed over a file of the reference: {error}"));
            }
            source => sources.extend(source?),
        }
    }
    Ok(sources)
}
