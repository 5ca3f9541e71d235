//! Writes a set of files so that, wherever the process is killed, a reader finds all the old ones or all the new.
//!
//! A new folder is made under a hidden name and renamed. A folder that exists may hold other files, be a mount, or be
//! someone's working directory, so it stays where it is, and the set is switched by one link:
//!
//! 1. A hidden scratch folder gets the files in `new/`, hard links to their namesakes in `old/`, and a link, `now`, to
//!    `old`.
//! 2. Each name becomes a link to `now/NAME`, and so still reads as it did.
//! 3. `now` is turned to `new`. This is the one step that changes what a reader finds.
//! 4. Each link is replaced by the file that it leads to. After a kill, the next writer does that.
//!
//! The Python client's `atomic.py` does the same, so that either can finish what the other began.

mod scratch;

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use scratch::{NEW, NOW, OLD, Scratch};

/// Where one set of files goes.
pub struct Place {
    folder: PathBuf,
    set: PathBuf,
}

/// Writes files, named relative to `folder`, which is made if need be.
pub fn write_files(folder: &Path, files: &[(PathBuf, impl AsRef<[u8]>)]) -> io::Result<()> {
    Place::new(folder, Path::new(""))?.write(files, &[])
}

impl Place {
    /// The name `set` keeps apart the sets that share a folder. Writers of the same set take turns.
    pub fn new(folder: &Path, set: &Path) -> io::Result<Self> {
        Ok(Self { folder: std::path::absolute(folder)?, set: set.into() })
    }

    /// Fails as [`Self::write`] would for lack of permission, so that a long job can find out before it starts.
    pub fn check_writable(&self) -> io::Result<()> {
        self.scratch().map(drop)
    }

    /// The files replace their namesakes, and the `stale` ones go. A failure, such as a full disk, changes nothing.
    pub fn write(&self, files: &[(PathBuf, impl AsRef<[u8]>)], stale: &[PathBuf]) -> io::Result<()> {
        let scratch = self.scratch()?;
        let is_inside = scratch.path().parent() == Some(&self.folder);
        let staged = if is_inside { scratch.path().join(NEW) } else { scratch.path() };
        for (name, bytes) in files {
            fs::write(with_parent(staged.join(name))?, bytes)?;
        }
        if is_inside {
            return self.switch(&scratch, &Vec::from_iter(files.iter().map(|(name, _)| name)), stale);
        }
        match fs::rename(staged, with_parent(self.folder.clone())?) {
            // Another writer has just made the folder.
            Err(_) if self.folder.is_dir() => self.write(files, stale),
            renamed => renamed,
        }
    }

    /// In the folder or, if that is yet to be made, on its file system.
    fn scratch(&self) -> io::Result<Scratch> {
        let nearest = self.folder.ancestors().find(|path| path.exists()).unwrap_or(&self.folder);
        Scratch::new(nearest, &self.folder.strip_prefix(nearest).map_err(io::Error::other)?.join(&self.set))
    }

    fn switch(&self, scratch: &Scratch, new: &[&PathBuf], stale: &[PathBuf]) -> io::Result<()> {
        let (folder, inner) = (&self.folder, scratch.path());
        let stale: Vec<&PathBuf> = stale.iter().filter(|name| folder.join(name).is_file()).collect();
        if symlink(OLD, inner.join(NOW)).is_err() {
            // A file system without links, such as FAT, can only take the files one by one.
            new.iter().try_for_each(|name| fs::rename(inner.join(NEW).join(name), with_parent(folder.join(name))?))?;
            return stale.iter().try_for_each(|name| fs::remove_file(folder.join(name)));
        }
        let names: BTreeSet<&PathBuf> = new.iter().copied().chain(stale).collect();
        for name in names.iter().filter(|name| folder.join(name).exists()) {
            let (file, kept) = (folder.join(name).canonicalize()?, with_parent(inner.join(OLD).join(name))?);
            // Another user's file may not be linked to.
            fs::hard_link(&file, &kept).or_else(|_| fs::copy(&file, &kept).map(drop))?;
        }
        let link = |target: &Path, path: PathBuf| {
            let made = inner.join("link");
            symlink(target, &made).and_then(|()| fs::rename(made, with_parent(path)?))
        };
        names.iter().try_for_each(|name| link(&scratch.link_target(name), folder.join(name)))?;
        link(NEW.as_ref(), inner.join(NOW))?;
        scratch.settle()
    }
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
    fn a_failure_half_way_puts_the_old_files_back() {
        let root = tempfile::tempdir().unwrap();
        write_files(root.path(), &[("a".into(), "old"), ("z".into(), "mine")]).unwrap();
        assert!(write_files(root.path(), &["a", "b/c", "z/y"].map(|name| (name.into(), "new"))).is_err());
        assert!(!root.path().join("a").is_symlink() && fs::read(root.path().join("a")).unwrap() == b"old");
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 2);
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

    #[test]
    fn writers_at_the_same_time_leave_one_whole_set() {
        let root = tempfile::tempdir().unwrap();
        let folder = &root.path().join("run");
        std::thread::scope(|scope| {
            for writer in 0..8 {
                let files = ["a", "b", "c/d"].map(|name| (name.into(), [writer]));
                scope.spawn(move || (0..5).for_each(|_| write_files(folder, &files).unwrap()));
            }
        });
        let [a, b, d] = ["a", "b", "c/d"].map(|name| fs::read(folder.join(name)).unwrap());
        assert!(a == b && b == d);
        assert_eq!([root.path(), folder].map(|path| fs::read_dir(path).unwrap().count()), [1, 3]);
    }
}
