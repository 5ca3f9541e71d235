//! What one job works with, and its line to the client.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use oncoprop_host::{Cancel, Registry, Session};
use oncoprop_inputs::Study;
use oncoprop_plugin::{Error, Host, RecordBatch, Result};
use oncoprop_proto::event::Kind;
use oncoprop_proto::stream::pieces;
use oncoprop_proto::{Event, Progress};
use oncoprop_tables::Format;
use serde::Serialize;
use tokio::sync::mpsc::Sender;
use tonic::Status;
use tonic::transport::Channel;

pub struct Job {
    pub registry: Arc<Registry>,
    pub embedding: Channel,
    events: Sender<Result<Event, Status>>,
    cancel: Cancel,
    record: Mutex<Record>,
}

/// What the manifest keeps of a job's course.
#[derive(Clone, Default, Serialize)]
pub struct Record {
    notes: Vec<String>,
    timings: Vec<Timing>,
    files: Vec<String>,
}

#[derive(Clone, Serialize)]
struct Timing {
    stage: String,
    seconds: f64,
}

/// A panic elsewhere ends the job anyway, so a poisoned lock needs no care.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job {
    pub fn new(
        registry: Arc<Registry>,
        embedding: Channel,
        events: Sender<Result<Event, Status>>,
        cancel: Cancel,
    ) -> Self {
        Self { registry, embedding, events, cancel, record: Mutex::default() }
    }

    pub fn send(&self, kind: Kind) -> Result<()> {
        self.events.blocking_send(Ok(Event { kind: Some(kind) })).map_err(|_| Error::Cancelled)
    }

    /// Tells the user, once however often it is said.
    pub fn note(&self, note: &str) {
        let mut record = lock(&self.record);
        if !record.notes.iter().any(|said| said == note) {
            record.notes.push(note.into());
            // If the client has gone, the job finds out at its next stage.
            let _ = self.send(Kind::Note(note.into()));
        }
    }

    /// Times `work` and reports its progress. It gets a function to call after each of its `total` steps.
    pub fn stage<T>(&self, stage: &str, total: usize, work: impl FnOnce(&(dyn Fn() + Sync)) -> Result<T>) -> Result<T> {
        let progress = |done| Kind::Progress(Progress { stage: stage.into(), done, total: total as u64 });
        self.send(progress(0))?;
        let (start, done) = (Instant::now(), AtomicU64::new(0));
        // A slow client misses steps rather than holding up the work.
        let step =
            || _ = self.events.try_send(Ok(Event { kind: Some(progress(done.fetch_add(1, Ordering::Relaxed) + 1)) }));
        let result = work(&step)?;
        let seconds = start.elapsed().as_millis() as f64 / 1000.0;
        lock(&self.record).timings.push(Timing { stage: stage.into(), seconds });
        Ok(result)
    }

    /// Runs `work` with the callbacks that plugins get.
    pub fn with_host<T>(&self, study: &Mutex<Study>, work: impl FnOnce(&Host) -> T) -> T {
        let session = Session {
            registry: &self.registry,
            cancel: self.cancel.clone(),
            warn: &|message| self.note(message),
            resolve_genes: &|file, table| lock(study).resolve_table(&table, file).map_err(Error::bad_input),
        };
        work(&session.host())
    }

    /// Sends a table in the format that its name ends with.
    pub fn send_table(&self, name: &str, table: &RecordBatch) -> Result<()> {
        let unknown = || Error::bad_input(format!("{name}: a table is written as parquet, arrow, tsv or csv"));
        self.send_file(name, Format::of(name).ok_or_else(unknown)?.encode(table).map_err(Error::failed)?)
    }

    pub fn send_file(&self, name: &str, bytes: Vec<u8>) -> Result<()> {
        lock(&self.record).files.push(name.into());
        self.send(Kind::File(name.into()))?;
        pieces(bytes).try_for_each(|piece| self.send(Kind::Data(piece)))
    }

    pub fn record(&self) -> Record {
        lock(&self.record).clone()
    }
}
