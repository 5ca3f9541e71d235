//! Closes a store's folder to all but its owner, since it holds patients' mutations.

use std::ffi::OsString;
use std::fs::{self, DirBuilder, Metadata, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;

use crate::{FILES, MARKER, RUNS, UNITS};

const FOLDERS: [&str; 3] = [FILES, RUNS, UNITS];
const OTHERS: u32 = 0o077;

/// A folder that also holds other things, such as a project's or `/tmp`, keeps its own mode, and so do they.
pub fn make(store: &Path) -> io::Result<()> {
    let is_own = |name: OsString| name == MARKER || FOLDERS.iter().any(|own| name == *own);
    let is_shared = !fs::read_dir(store)?.all(|entry| entry.is_ok_and(|entry| is_own(entry.file_name())));
    // It holds only a number.
    _ = close_tree(&store.join(MARKER));
    if !is_shared {
        // A mounted volume often belongs to root. The folders below then guard what is in them.
        _ = close(store, &fs::metadata(store)?);
    }
    FOLDERS.iter().try_for_each(|name| {
        let folder = store.join(name);
        let closed = DirBuilder::new().recursive(true).mode(0o700).create(&folder);
        // The owner may have linked one to another disk.
        closed.and_then(|()| close_tree(&folder.canonicalize()?)).map_err(|error| {
            let advice = "use a folder of your own, on a disk that keeps permissions";
            io::Error::new(error.kind(), format!("{} cannot be made private: {error}; {advice}", folder.display()))
        })
    })
}

/// A folder is closed after its content, so one that is closed need not be walked again. No link is followed.
fn close_tree(path: &Path) -> io::Result<()> {
    let walk = || {
        let metadata = fs::symlink_metadata(path)?;
        if metadata.is_dir() && metadata.permissions().mode() & OTHERS != 0 {
            fs::read_dir(path)?.try_for_each(|entry| close_tree(&entry?.path()))?;
        }
        close(path, &metadata)
    };
    // Another process may be deleting it.
    walk().or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn close(path: &Path, metadata: &Metadata) -> io::Result<()> {
    let mode = metadata.permissions().mode();
    if metadata.is_symlink() || mode & OTHERS == 0 {
        return Ok(());
    }
    fs::set_permissions(path, Permissions::from_mode(mode & !OTHERS))
}
