//! The folder in which the program keeps what it must remember for one user.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use etcetera::base_strategy::{BaseStrategy, Xdg};

pub fn folder() -> io::Result<PathBuf> {
    let state = Xdg::new().ok().and_then(|folders| folders.state_dir());
    Ok(state.ok_or(io::Error::other("there is no home folder"))?.join("oncoprop"))
}

/// Makes a folder for its owner alone.
pub fn make(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}
