//! One pull: download, derive, publish.

use std::fs::File;
use std::path::Path;
use std::time::SystemTime;

use oncoprop_base::{Error, Result};
use oncoprop_inputs::Source;

use crate::cache::{FORMAT, unwritable};
use crate::http::Answer;
use crate::sheet::Sheet;
use crate::{Cache, Client, Dataset, Download, Record, Stored, Watcher, providers};

pub enum Outcome {
    Pulled(Record),
    AlreadyThere(Record),
}

/// What a provider's module works with.
pub(crate) struct Pull<'a> {
    dataset: &'a Dataset,
    client: &'a Client,
    watcher: &'a dyn Watcher,
    stage: &'a Path,
    downloads: Vec<Download>,
}

/// What a provider's module gives.
pub(crate) struct Derived {
    pub version: String,
    /// What to cite besides the provider.
    pub citation: Option<String>,
    pub files: Vec<Stored>,
}

impl Derived {
    pub fn new<const N: usize>(version: impl Into<String>, sheets: [Sheet; N]) -> Result<Self> {
        let files = sheets.into_iter().map(Sheet::finish).collect::<Result<_>>()?;
        Ok(Self { version: version.into(), citation: None, files })
    }
}

impl Pull<'_> {
    pub fn download(&mut self, address: &str, most_bytes: u64) -> Result<(Source, Answer)> {
        let mut file = self.scratch()?;
        let answer = self.client.get(address, most_bytes, &mut file, self.watcher)?;
        let source = Source::from_file(address, file);
        let (bytes, blake3) = (source.size().map_err(Error::failed)?, source.digest().map_err(Error::failed)?);
        self.downloads.push(Download { address: address.into(), bytes, blake3 });
        self.watcher.progress(&self.dataset.to_string(), 0, 0);
        Ok((source, answer))
    }

    /// A file without a name, on the cache's disk, which has more room than most temporary folders.
    pub fn scratch(&self) -> Result<File> {
        tempfile::tempfile_in(self.stage).map_err(|error| unwritable(self.stage, error))
    }

    /// Starts the file `name`, which runs will take as `table`.
    pub fn sheet(&self, name: &str, table: &str, header: &[&str]) -> Result<Sheet> {
        Sheet::create(self.stage, name, table, header)
    }
}

impl Cache {
    /// Fetches a data set, unless it is there and whole and no `update` is wanted. A failure changes nothing.
    pub fn pull(&self, dataset: &Dataset, update: bool, client: &Client, watcher: &dyn Watcher) -> Result<Outcome> {
        let whole = || self.open(dataset).ok().flatten().filter(|pulled| !update && pulled.verify().is_ok());
        // Looked for before the lock, which a read-only cache cannot give, and again after any wait for it.
        if let Some(pulled) = whole() {
            return Ok(Outcome::AlreadyThere(pulled.record));
        }
        let shelf = self.claim(dataset, watcher)?;
        if let Some(pulled) = whole() {
            return Ok(Outcome::AlreadyThere(pulled.record));
        }
        let stage = shelf.stage()?;
        let mut pull = Pull { dataset, client, watcher, stage: stage.path(), downloads: Vec::new() };
        let Derived { version, citation, files } = providers::pull(dataset, &mut pull)?;
        let about = dataset.about();
        let record = Record {
            format: FORMAT,
            name: dataset.to_string(),
            version,
            pulled: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            licence: about.licence.into(),
            citation: citation.map_or(about.citation.into(), |own| format!("{own}; {}", about.citation)),
            downloads: pull.downloads,
            folder: stage.path().file_name().unwrap_or_default().to_string_lossy().into(),
            files,
        };
        shelf.publish(&record, stage).map(|()| Outcome::Pulled(record))
    }
}
