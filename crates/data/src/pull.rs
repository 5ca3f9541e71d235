//! One pull: download, derive, publish.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use oncoprop_base::{Error, Result};
use oncoprop_inputs::Source;

use crate::cache::{FORMAT, unwritable};
use crate::http::{Answer, Wanted};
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
    /// Its own terms, where the provider's data sets differ in them.
    pub licence: Option<String>,
    pub files: Vec<Stored>,
}

impl Derived {
    pub fn new<const N: usize>(version: impl Into<String>, sheets: [Sheet; N]) -> Result<Self> {
        let files = sheets.into_iter().map(Sheet::finish).collect::<Result<_>>()?;
        Ok(Self { version: version.into(), citation: None, licence: None, files })
    }
}

impl Pull<'_> {
    pub fn download(&mut self, address: &str, most_bytes: u64) -> Result<(Source, Answer)> {
        self.fetch(&Wanted { address, most_bytes, broken_off: None })?
    }

    pub fn download_if_there(&mut self, address: &str, most_bytes: u64) -> Result<Option<Source>> {
        Ok(self.fetch(&Wanted { address, most_bytes, broken_off: None })?.ok().map(|(source, _)| source))
    }

    /// The inner error says that the provider has no such file.
    pub fn fetch(&mut self, wanted: &Wanted) -> Result<Result<(Source, Answer)>> {
        let (address, mut file) = (wanted.address, self.scratch()?);
        let answer = match self.client.get(wanted, &mut file, self.watcher)? {
            Ok(answer) => answer,
            Err(missing) => return Ok(Err(missing)),
        };
        let source = Source::from_file(address, file);
        let (bytes, blake3) = (source.size().map_err(Error::failed)?, source.digest().map_err(Error::failed)?);
        self.downloads.push(Download { address: address.into(), bytes, blake3 });
        self.watcher.progress(&self.dataset.to_string(), 0, 0);
        Ok(Ok((source, answer)))
    }

    pub fn note(&self, line: &str) {
        self.watcher.note(&format!("{}: {line}", self.dataset));
    }

    /// Stores a file unchanged as `name`, which runs will take as `table`. Its rows are not counted.
    pub fn keep(&self, name: &str, table: &str, source: &Source) -> Result<Stored> {
        let (path, mut reader) = (self.stage.join(name), source.reader().map_err(Error::failed)?);
        let copied =
            File::create_new(&path).and_then(|mut file| io::copy(&mut reader, &mut file).and_then(|_| file.sync_all()));
        copied.map_err(|error| unwritable(&path, error))?;
        Ok(Stored { name: name.into(), table: table.into(), rows: 0, blake3: source.digest().map_err(Error::failed)? })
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
        let Derived { version, citation, licence, files } = providers::pull(dataset, &mut pull)?;
        let about = dataset.about();
        let record = Record {
            format: FORMAT,
            name: dataset.to_string(),
            version,
            pulled: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            licence: licence.unwrap_or(about.licence.into()),
            citation: citation.map_or(about.citation.into(), |own| format!("{own}; {}", about.citation)),
            downloads: pull.downloads,
            folder: stage.path().file_name().unwrap_or_default().to_string_lossy().into(),
            files,
        };
        shelf.publish(&record, stage).map(|()| Outcome::Pulled(record))
    }
}
