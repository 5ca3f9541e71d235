//! The means of computing: plugins, units of work and progress. It holds none of a run's data.

mod cache;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use oncoprop_host::{Cancel, Registry, Session};
use oncoprop_plugin::{Error, Host, RecordBatch, Result, Tables};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::embedding::Local;
use crate::{Embedder, Stage};
pub use cache::{Cache, Hashed, Key, Memory};

/// The notes go out with every change of the run, so they must stay small.
const MOST_NOTES: usize = 300;
const NOTE_CHARACTERS: usize = 3000;

/// Hears how a run goes, from any of its threads.
pub trait Progress: Sync {
    /// A stage starts. `total` is its number of steps, or 0 if that is not known.
    fn stage(&self, _name: &str, _total: usize) {}
    fn step(&self) {}
    /// Something that the user should read.
    fn note(&self, _note: &str) {}
    /// A unit has been computed, or found in the cache.
    fn unit(&self, _is_reused: bool) {}
    /// The stages that can be spread over machines, with their numbers of units.
    fn planned(&self, _stages: &[(Stage, usize)]) {}
}

/// Hears nothing.
impl Progress for () {}

/// Passes on only the units, for work that goes on beside other work.
struct OnlyUnits<'a>(&'a Runner<'a>);

impl Progress for OnlyUnits<'_> {
    fn unit(&self, is_reused: bool) {
        self.0.count_unit(is_reused);
    }
}

pub struct Runner<'a> {
    pub registry: &'a Registry,
    pub cache: &'a dyn Cache,
    pub progress: &'a dyn Progress,
    pub embedder: &'a dyn Embedder,
    pub cancel: Cancel,
    pub journal: Mutex<Journal>,
}

/// What a runner has said and done, as the manifest records it.
#[derive(Default, Serialize)]
pub struct Journal {
    pub notes: Vec<String>,
    timings: Vec<Timing>,
    units: Units,
}

#[derive(Serialize)]
struct Timing {
    stage: String,
    seconds: f64,
}

#[derive(Default, Serialize)]
struct Units {
    computed: usize,
    reused: usize,
}

/// A panic elsewhere ends the run anyway, so a poisoned lock needs no care.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Runner<'a> {
    /// One that caches nothing, tells nobody, and embeds on this process's threads.
    pub fn new(registry: &'a Registry) -> Self {
        Self {
            registry,
            cache: &(),
            progress: &(),
            embedder: &Local,
            cancel: Cancel::default(),
            journal: Mutex::default(),
        }
    }

    /// Tells the user, once however often it is said.
    pub fn note(&self, note: &str) {
        let note: String = note.chars().take(NOTE_CHARACTERS).collect();
        let notes = &mut lock(&self.journal).notes;
        if notes.len() < MOST_NOTES && !notes.contains(&note) {
            self.progress.note(&note);
            notes.push(note);
        }
    }

    /// Times `work` and reports its progress. It gets a function to call after each of its `total` steps.
    pub fn stage<T>(&self, stage: &str, total: usize, work: impl FnOnce(&(dyn Fn() + Sync)) -> Result<T>) -> Result<T> {
        if self.cancel.is_set() {
            return Err(Error::Cancelled);
        }
        self.progress.stage(stage, total);
        let start = Instant::now();
        let result = work(&|| self.progress.step())?;
        let seconds = start.elapsed().as_millis() as f64 / 1000.0;
        tracing::info!(stage, seconds, "stage done");
        lock(&self.journal).timings.push(Timing { stage: stage.into(), seconds });
        Ok(result)
    }

    /// Runs `work` with the callbacks that plugins get.
    pub(crate) fn with_host<T>(&self, work: impl FnOnce(&Host) -> T) -> T {
        work(&self.session(&|message| self.note(message)).host())
    }

    pub(crate) fn session<'s>(&'s self, warn: &'s (dyn Fn(&str) + Sync)) -> Session<'s> {
        Session { cancel: self.cancel.clone(), warn, ..Session::new(self.registry) }
    }

    /// The result under `key`: from the cache, or else computed and kept. Plugins' warnings are kept with it.
    pub(crate) fn unit<T: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        compute: impl FnOnce(&Host) -> Result<T>,
    ) -> Result<T> {
        let key = key.finish();
        let kept = self.cache.get(&key)?;
        let (result, warnings): (T, Vec<String>) = match &kept {
            Some(kept) => postcard::from_bytes(kept).map_err(Error::failed)?,
            None => {
                let warnings = Mutex::new(Vec::new());
                let result = compute(&self.session(&|message| lock(&warnings).push(message.to_owned())).host())?;
                let unit = (result, std::mem::take(&mut *lock(&warnings)));
                self.cache.put(&key, postcard::to_stdvec(&unit).map_err(Error::failed)?)?;
                unit
            }
        };
        warnings.iter().for_each(|warning| self.note(warning));
        self.count_unit(kept.is_some());
        Ok(result)
    }

    fn count_unit(&self, is_reused: bool) {
        self.progress.unit(is_reused);
        let units = &mut lock(&self.journal).units;
        *(if is_reused { &mut units.reused } else { &mut units.computed }) += 1;
    }

    /// Does one of several pieces of work side by side, whose stages would only blur the run's. Also gives its notes.
    pub(crate) fn aside<T>(&self, work: impl FnOnce(&Runner) -> Result<T>) -> Result<(T, Vec<String>)> {
        let own =
            Runner { progress: &OnlyUnits(self), cancel: self.cancel.clone(), journal: Mutex::default(), ..*self };
        let result = work(&own)?;
        Ok((result, std::mem::take(&mut lock(&own.journal).notes)))
    }

    /// As [`Self::unit`], for tables. Fresh ones are read back too, so that they hash as those from the cache do.
    pub(crate) fn unit_of_tables(&self, key: &Key, compute: impl FnOnce(&Host) -> Result<Tables>) -> Result<Tables> {
        let encoded: Vec<(String, Vec<u8>)> = self.unit(key, |host| {
            compute(host)?.0.into_iter().map(|(name, table)| Ok((name, encode(&table)?))).collect()
        })?;
        encoded.into_iter().map(|(name, stream)| Ok((name, decode(&stream)?))).collect::<Result<_>>().map(Tables)
    }
}

fn encode(table: &RecordBatch) -> Result<Vec<u8>> {
    let mut writer = StreamWriter::try_new(Vec::new(), table.schema_ref())?;
    writer.write(table)?;
    Ok(writer.into_inner()?)
}

fn decode(stream: &[u8]) -> Result<RecordBatch> {
    Ok(StreamReader::try_new(stream, None)?.next().ok_or_else(|| Error::failed("a unit has lost its table"))??)
}
