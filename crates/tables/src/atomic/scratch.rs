//! A writer's hidden folder. Its name is fixed, so that the next writer finds what a killed one left.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

pub const OLD: &str = "old";
pub const NEW: &str = "new";
pub const NOW: &str = "now";

/// Each attempt but the last has waited for another writer, or cleared away after one.
const MOST_ATTEMPTS: usize = 1000;

/// It is settled and removed when it is dropped.
pub struct Scratch {
    folder: PathBuf,
    name: String,
    locked: File,
}

impl Scratch {
    /// An empty one in `folder`, once any other writer of this `set` has finished.
    pub fn new(folder: &Path, set: &Path) -> io::Result<Self> {
        let name = format!(".oncoprop-{}", &blake3::hash(set.as_os_str().as_encoded_bytes()).to_hex()[..16]);
        let path = folder.join(&name);
        for _ in 0..MOST_ATTEMPTS {
            let is_new = match fs::create_dir(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => false,
                made => made.map(|()| true)?,
            };
            let locked = match File::open(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                opened => opened?,
            };
            // Some network file systems have no such lock. There, nothing keeps two writers of one set apart.
            _ = locked.lock();
            let scratch = Self { folder: folder.into(), name: name.clone(), locked };
            if is_new && scratch.is_in_place() {
                return Ok(scratch);
            }
            scratch.remove()?;
        }
        Err(io::Error::other(format!("{name} is in the way")))
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(&self.name)
    }

    /// What the link in the place of a file says. It is relative, so that the folder can be moved.
    pub fn link_target(&self, name: &Path) -> PathBuf {
        let up: PathBuf = name.components().skip(1).map(|_| "..").collect();
        up.join(&self.name).join(NOW).join(name)
    }

    /// Replaces each link into this folder by the file that it leads to, and removes those that lead to none.
    pub fn settle(&self) -> io::Result<()> {
        let path = self.path();
        for name in [files_in(&path.join(NEW))?, files_in(&path.join(OLD))?].concat() {
            let (link, file) = (self.folder.join(&name), path.join(NOW).join(&name));
            if !link.read_link().is_ok_and(|target| target == self.link_target(&name)) {
                continue;
            } else if file.try_exists()? {
                fs::rename(file, link)?;
            } else {
                fs::remove_file(&link)?;
                // Only empty folders can be removed, and this one's own is not empty.
                _ = link.ancestors().skip(1).try_for_each(fs::remove_dir);
            }
        }
        Ok(())
    }

    /// Whether the name still stands for the folder that is locked.
    fn is_in_place(&self) -> bool {
        let both = self.path().symlink_metadata().ok().zip(self.locked.metadata().ok());
        both.is_some_and(|(named, locked)| (named.dev(), named.ino()) == (locked.dev(), locked.ino()))
    }

    fn remove(&self) -> io::Result<()> {
        if self.is_in_place() { self.settle().and_then(|()| fs::remove_dir_all(self.path())) } else { Ok(()) }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // What stays is whole to a reader, and is the next writer's to clear.
        _ = self.remove();
    }
}

/// The names of all the files under a folder, if there is one.
fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for entry in folder.is_dir().then(|| folder.read_dir()).transpose()?.into_iter().flatten() {
        let entry = entry?;
        let name = PathBuf::from(entry.file_name());
        if entry.file_type()?.is_dir() {
            names.extend(files_in(&entry.path())?.into_iter().map(|inner| name.join(inner)));
        } else {
            names.push(name);
        }
    }
    Ok(names)
}
