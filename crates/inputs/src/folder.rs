//! Turns the paths on a command line into sources, looking inside folders.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::{counted, listed};
use crate::pick::{Pick, START_BYTES, file_name, may_hold_mutations, pick, reference_file};
use crate::{Error, Result, Role, Source, limits};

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
            format!("the folder holds no mutations{only}"),
            "Name the folder with the MAFs or VCFs",
        ));
    }
    if !others.is_empty() {
        notes.push(format!(
            "{name}: passed over {} without called mutations: {}.",
            counted(others.len(), "file"),
            listed(&others, 5)
        ));
    }
    Ok(sources)
}

/// Only a file that is surely no table of mutations is passed over.
fn open_picked(path: &Path, pick: Pick) -> Result<Option<Source>> {
    // A pipe or a socket is no file of the folder, but a broken link may have been one.
    if pick == Pick::No || (pick == Pick::ByStart && path.exists() && !path.is_file()) {
        return Ok(None);
    }
    if pick == Pick::ByStart {
        let (name, mut start) = (path.to_string_lossy(), Vec::new());
        let read = File::open(path).and_then(|file| file.take(START_BYTES as u64).read_to_end(&mut start));
        read.map_err(|error| Error::unreadable(&name, error))?;
        if !may_hold_mutations(&name, start) {
            return Ok(None);
        }
    }
    Source::open(path).map(Some)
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
