//! Which run folders this user computed, so that `apply` can tell them from someone else's.
//!
//! Who owns a folder says nothing, since a download belongs to whoever saved it. So each run leaves an empty file in
//! the user's own state folder, named by the checksum of its manifest, which in turn has the checksums of its models.

use std::io;
use std::path::{Path, PathBuf};

use oncoprop_report::checksum;
use oncoprop_report::folder::MANIFEST;

use crate::client::Files;
use crate::console::say;
use crate::state;

fn folder() -> io::Result<PathBuf> {
    Ok(state::folder()?.join("runs"))
}

/// A failure costs the user only a flag later, so it does not fail the run.
pub fn remember(run: &Files) {
    let Some((_, manifest)) = run.iter().find(|(name, _)| name == Path::new(MANIFEST)) else { return };
    let write = || {
        let folder = folder()?;
        state::make(&folder)?;
        std::fs::write(folder.join(checksum(manifest)), "")
    };
    if let Err(error) = write() {
        say(&format!(
            "warning: cannot note the run as yours in ~/.local/state ({error}); `apply` may need --trust-models"
        ));
    }
}

pub fn has(manifest: &[u8]) -> bool {
    folder().is_ok_and(|folder| folder.join(checksum(manifest)).is_file())
}
