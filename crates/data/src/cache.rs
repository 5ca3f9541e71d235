//! The cache on disk.
//!
//! `NAME/record.json` names the folder beside it that holds the data set's tables. That folder never changes, so
//! replacing the record switches every table at once.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use oncoprop_base::{Error, Result};
use oncoprop_inputs::Source;
use serde::{Deserialize, Serialize};

use crate::{Dataset, Watcher};

/// The version of the layout.
pub(crate) const FORMAT: u32 = 1;
const RECORD: &str = "record.json";
/// Begins the name of every folder that a pull makes. Nothing else is ever deleted.
const TABLES: &str = "pull-";
/// Begins the name under which a run knows a table, which is then the same on every machine.
const NAME_PREFIX: &str = "data/";

#[derive(Debug, Clone)]
pub struct Cache {
    folder: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub name: String,
    pub version: String,
    /// The time, as RFC 3339.
    pub pulled: String,
    pub licence: String,
    pub citation: String,
    pub downloads: Vec<Download>,
    pub folder: String,
    pub files: Vec<Stored>,
}

/// What the provider sent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Download {
    /// The provider's own, even if a mirror answered.
    pub address: String,
    pub bytes: u64,
    pub blake3: String,
}

/// A derived table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    pub name: String,
    /// What it is to a run, such as `network` or `site_counts`.
    pub table: String,
    /// 0 for a file that is kept unchanged.
    pub rows: u64,
    pub blake3: String,
}

/// A data set whose files are open, and so outlast its replacement.
pub struct Pulled {
    pub record: Record,
    /// Where the files are.
    pub folder: PathBuf,
    sources: Vec<io::Result<Source>>,
}

impl Pulled {
    /// One of the record's files, if it is as it was pulled.
    fn checked(&self, place: usize) -> Result<Source> {
        let file = &self.record.files[place];
        let cause = match &self.sources[place] {
            Ok(source) if source.digest().is_ok_and(|digest| digest == file.blake3) => return Ok(source.clone()),
            Ok(_) => "it does not match its checksum".into(),
            Err(error) => error.kind().to_string(),
        };
        Err(damaged(&self.folder.join(&file.name), &self.record.name, cause))
    }

    /// Fails unless every file is as it was pulled.
    pub fn verify(&self) -> Result<()> {
        (0..self.sources.len()).try_for_each(|place| self.checked(place).map(drop))
    }

    /// Each file that gives `table`, verified.
    pub fn all(&self, table: &str) -> Result<Vec<Source>> {
        let places = (0..self.sources.len()).filter(|&place| self.record.files[place].table == table);
        places.map(|place| self.checked(place)).collect()
    }

    /// The file that gives `table`, verified.
    pub fn table(&self, table: &str) -> Result<(&Stored, Source)> {
        let place = self.record.files.iter().position(|file| file.table == table);
        let place = place.ok_or_else(|| damaged(&self.folder, &self.record.name, format!("it has no {table}")))?;
        Ok((&self.record.files[place], self.checked(place)?))
    }
}

fn damaged(path: &Path, name: &str, cause: impl std::fmt::Display) -> Error {
    Error::bad_input(format!(
        "{}: the pulled data is damaged: {cause}. Run `oncoprop data pull {name}`.",
        path.display()
    ))
}

/// The data set that a run's input is from, going by its name.
pub(crate) fn dataset_of(source: &Source) -> Option<Dataset> {
    dataset_named(source.name())
}

/// The data set that an input of this name is from.
pub fn dataset_named(input: &str) -> Option<Dataset> {
    input.strip_prefix(NAME_PREFIX)?.split_once('/')?.0.parse().ok()
}

impl Cache {
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// `oncoprop` in `$XDG_CACHE_HOME` or `~/.cache`, if the user has a home.
    pub fn of_user() -> Option<Self> {
        Some(Self::at(etcetera::choose_base_strategy().ok()?.cache_dir().join("oncoprop")))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether there is a folder that this user may look into.
    pub(crate) fn exists(&self) -> bool {
        self.folder.is_dir()
    }

    /// The starter's data sets, pulled or not, and then the studies that are here.
    pub fn datasets(&self) -> Vec<Dataset> {
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        let here = entries.filter(|entry| entry.path().join(RECORD).exists());
        let mut studies: Vec<_> = here.filter_map(|entry| Dataset::of_folder(entry.file_name().to_str()?)).collect();
        studies.retain(|dataset| matches!(dataset, Dataset::Study(_)));
        studies.sort_by_key(Dataset::folder);
        Dataset::STARTER.into_iter().chain(studies).collect()
    }

    fn record(&self, dataset: &Dataset) -> Result<Option<Record>> {
        let path = self.folder.join(dataset.folder()).join(RECORD);
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
            Err(error) => {
                let (path, cause) = (path.display(), error.kind());
                return Err(Error::bad_input(format!("{path}: {cause}. Make it readable, or pass --no-data.")));
            }
        };
        let unreadable = |error| damaged(&path, &dataset.to_string(), error);
        let record: serde_json::Value = serde_json::from_slice(&bytes).map_err(unreadable)?;
        if record["format"].as_u64() > Some(FORMAT.into()) {
            let path = path.display();
            return Err(Error::bad_input(format!(
                "{path} is from a newer oncoprop. Upgrade, or pull {dataset} again."
            )));
        }
        serde_json::from_value(record).map_err(unreadable)
    }

    /// The data set, if it has been pulled.
    pub fn open(&self, dataset: &Dataset) -> Result<Option<Pulled>> {
        loop {
            let Some(record) = self.record(dataset)? else { return Ok(None) };
            let folder = self.folder.join(dataset.folder()).join(&record.folder);
            let open = |Stored { name, .. }: &Stored| {
                Ok(Source::from_file(format!("{NAME_PREFIX}{dataset}/{name}"), File::open(folder.join(name))?))
            };
            let sources: Vec<_> = record.files.iter().map(open).collect();
            // Otherwise a pull has just replaced the files.
            if sources.iter().all(io::Result::is_ok) || self.record(dataset)?.as_ref() == Some(&record) {
                return Ok(Some(Pulled { record, folder, sources }));
            }
        }
    }

    /// As [`Self::open`], for a data set that the user named.
    pub fn require(&self, dataset: &Dataset) -> Result<Pulled> {
        self.open(dataset)?.ok_or_else(|| {
            let folder = self.folder.display();
            Error::bad_input(format!("{dataset} is not in {folder}. Run `oncoprop data pull {dataset}`."))
        })
    }

    /// Says whether it was there.
    pub fn remove(&self, dataset: &Dataset, watcher: &dyn Watcher) -> Result<bool> {
        if !self.folder.join(dataset.folder()).join(RECORD).exists() {
            return Ok(false);
        }
        let shelf = self.claim(dataset, watcher)?;
        fs::remove_file(shelf.folder.join(RECORD)).map_err(|error| unwritable(&shelf.folder, error))?;
        shelf.sweep(None);
        Ok(true)
    }

    /// Waits until no other process is changing the data set.
    pub(crate) fn claim(&self, dataset: &Dataset, watcher: &dyn Watcher) -> Result<Shelf> {
        let folder = self.folder.join(dataset.folder());
        let lock = || {
            fs::create_dir_all(&folder)?;
            let file = File::options().create(true).append(true).open(folder.join(".lock"))?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) => {
                    watcher.note(&format!("{dataset}: waiting for another pull to end"));
                    file.lock()?;
                }
            }
            Ok(file)
        };
        Ok(Shelf { _lock: lock().map_err(|error| unwritable(&folder, error))?, folder })
    }
}

pub(crate) fn unwritable(path: &Path, error: io::Error) -> Error {
    let message = format!("cannot write {}: {}. Choose another folder with --data-dir.", path.display(), error.kind());
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Error::failed(message),
        _ => Error::bad_input(message),
    }
}

/// A data set's folder, which only the holder may change.
pub(crate) struct Shelf {
    folder: PathBuf,
    _lock: File,
}

impl Shelf {
    /// A new folder for tables, which nothing refers to yet.
    pub fn stage(&self) -> Result<tempfile::TempDir> {
        // Unlike a temporary file, it follows the umask, so a server under another user can read it.
        let made = tempfile::Builder::new().prefix(TABLES).tempdir_in(&self.folder);
        made.map_err(|error| unwritable(&self.folder, error))
    }

    /// Makes `record`, whose files are in `stage` and on the disk, the data set's.
    pub fn publish(&self, record: &Record, stage: tempfile::TempDir) -> Result<()> {
        let write = || {
            let new = stage.path().join(RECORD);
            let mut file = File::create(&new)?;
            file.write_all(&serde_json::to_vec_pretty(record)?)?;
            file.sync_all()?;
            File::open(stage.path())?.sync_all()?;
            fs::rename(new, self.folder.join(RECORD))
        };
        write().map_err(|error| unwritable(&self.folder, error))?;
        _ = stage.keep();
        // The earlier tables may go only once the disk has the new record.
        File::open(&self.folder)
            .and_then(|folder| folder.sync_all())
            .map_err(|error| unwritable(&self.folder, error))?;
        self.sweep(Some(&record.folder));
        Ok(())
    }

    /// Deletes earlier tables, and whatever a killed pull left. What resists is left to the next pull.
    pub fn sweep(&self, spared: Option<&str>) {
        for entry in self.folder.read_dir().into_iter().flatten().flatten() {
            if entry.file_name().to_str().is_some_and(|name| name.starts_with(TABLES) && Some(name) != spared) {
                _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}
