use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

/// Fails as [`write_files`] would for lack of permission, so that a long job can find out before it starts.
pub fn check_writable(folder: &Path) -> io::Result<()> {
    stage(&std::path::absolute(folder)?).map(drop)
}

/// Writes files, named relative to `folder`, which is made if need be.
///
/// All are first written in full beside their place, so a failure such as a full disk changes nothing. A new folder then
/// appears in one step; in one that exists, the files replace their namesakes in the order given.
pub fn write_files(folder: &Path, files: &[(PathBuf, impl AsRef<[u8]>)]) -> io::Result<()> {
    let folder = std::path::absolute(folder)?;
    let stage = stage(&folder)?;
    let staged = stage.path().join("new");
    for (name, bytes) in files {
        fs::write(with_parent(staged.join(name))?, bytes)?;
    }
    if !folder.exists() {
        return fs::rename(staged, with_parent(folder)?);
    }
    files.iter().try_for_each(|(name, _)| fs::rename(staged.join(name), with_parent(folder.join(name))?))
}

/// A scratch folder on the same file system as `folder`.
fn stage(folder: &Path) -> io::Result<TempDir> {
    let nearest = folder.ancestors().find(|path| path.exists()).unwrap_or(folder);
    tempfile::Builder::new().prefix(".oncoprop-").tempdir_in(nearest)
}

fn with_parent(path: PathBuf) -> io::Result<PathBuf> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_nothing() {
        let root = tempfile::tempdir().unwrap();
        // The second file needs a folder where the first one is.
        assert!(write_files(&root.path().join("a/run"), &[("x".into(), "1"), ("x/y".into(), "2")]).is_err());
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 0);
    }

    #[test]
    fn other_files_in_the_folder_are_kept() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("a/run");
        write_files(&folder, &[("notes".into(), "mine"), ("models/m".into(), "old")]).unwrap();
        write_files(&folder, &[("models/m".into(), "new")]).unwrap();
        let read = |name| fs::read_to_string(folder.join(name)).unwrap();
        assert_eq!((read("notes"), read("models/m")), ("mine".into(), "new".into()));
        assert_eq!(fs::read_dir(folder).unwrap().count(), 2);
    }
}
