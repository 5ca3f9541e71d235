//! Which run folders this user computed, so that `apply` can tell them from someone else's.
//!
//! Who owns a folder says nothing, since a download belongs to whoever saved it. So each run leaves an empty file in
//! the user's own state folder, named by the checksum of its manifest, which in turn has the checksums of its models.
//! Work that is kept to resume a run has models too, and is noted in the same way by a random mark.

use std::io;
use std::path::{Path, PathBuf};

use oncoprop_base::{Error, Result};
use oncoprop_report::checksum;
use oncoprop_report::folder::MANIFEST;

use crate::client::Files;
use crate::console::say;
use crate::state;

const MARK: &str = "mark";

fn folder() -> io::Result<PathBuf> {
    Ok(state::folder()?.join("runs"))
}

fn note(content: &[u8]) -> io::Result<()> {
    let folder = folder()?;
    state::make(&folder)?;
    std::fs::write(folder.join(checksum(content)), "")
}

pub fn has(content: &[u8]) -> bool {
    folder().is_ok_and(|folder| folder.join(checksum(content)).is_file())
}

/// A failure costs the user only a flag later, so it does not fail the run.
pub fn remember(run: &Files) {
    let Some((_, manifest)) = run.iter().find(|(name, _)| name == Path::new(MANIFEST)) else { return };
    if let Err(error) = note(manifest) {
        say(&format!(
            "warning: cannot note the run as yours in ~/.local/state ({error}); `apply` may need --trust-models"
        ));
    }
}

/// Begins the work again, unless this user began it. It may have come with someone else's folder.
pub fn claim(work: &Path) -> Result<()> {
    if std::fs::read(work.join(MARK)).is_ok_and(|mark| has(&mark)) {
        return Ok(());
    }
    let mut mark = [0; 32];
    getrandom::fill(&mut mark).map_err(Error::failed)?;
    let begin = || {
        if work.exists() {
            std::fs::remove_dir_all(work)?;
        }
        state::make(work)?;
        std::fs::write(work.join(MARK), mark)
    };
    begin().map_err(|error| Error::bad_input(format!("{}: {error}. Choose another --out.", work.display())))?;
    // Without the note, the run only cannot be resumed.
    _ = note(&mark);
    Ok(())
}

/// For work that is about to be removed.
pub fn release(work: &Path) {
    if let (Ok(folder), Ok(mark)) = (folder(), std::fs::read(work.join(MARK))) {
        _ = std::fs::remove_file(folder.join(checksum(&mark)));
    }
}
