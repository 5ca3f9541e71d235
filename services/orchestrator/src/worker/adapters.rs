//! The store, the run's watchers and the embedding service, as the pipeline wants them.

use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use bytes::Bytes;
use oncoprop_base::{Error, RecordBatch, Result};
use oncoprop_network::mopro;
use oncoprop_pipeline::{Cache, Embedder, Stage, lock};
use oncoprop_proto::status::{is_passing, retry};
use oncoprop_proto::{Progress, Run};
use oncoprop_store::Store;
use oncoprop_tables::column::p_values;
use tonic::Code;

use super::Worker;
use crate::records;

/// Watchers hear of a stage's steps no more often than this.
const PROGRESS_EVERY: Duration = Duration::from_millis(100);

/// Units in a store. They outlive this program, so their names depend on its build too.
pub struct Units<'a> {
    worker: &'a Worker,
    store: &'a Store,
    scope: String,
    builds: OnceLock<Result<blake3::Hash>>,
}

impl<'a> Units<'a> {
    pub fn new(worker: &'a Worker, store: &'a Store, scope: String) -> Self {
        Self { worker, store, scope, builds: OnceLock::new() }
    }

    /// A hash of the program and of every loaded library, since any plugin may call any classifier.
    pub fn builds(&self) -> Result<blake3::Hash> {
        let hash = || -> std::io::Result<_> {
            let entries = self.worker.registry.entries().filter(|entry| entry.fingerprint.is_none());
            let mut libraries: Vec<&Path> = entries.filter_map(|entry| entry.library.as_deref()).collect();
            libraries.sort();
            libraries.dedup();
            let mut hasher = blake3::Hasher::new();
            for path in [&*std::env::current_exe()?].into_iter().chain(libraries) {
                hasher.update_reader(std::fs::File::open(path)?)?;
            }
            Ok(hasher.finalize())
        };
        let unreadable = |error| Error::failed(format!("cannot read the program or a plugin library: {error}"));
        self.builds.get_or_init(|| hash().map_err(unreadable)).clone()
    }

    /// It also depends on every script that the run has started. A script starts before it does any work, so it is in
    /// the name of each unit that it had a part in.
    fn name(&self, key: &[u8; 32]) -> Result<String> {
        let mut hasher = blake3::Hasher::new_keyed(self.builds()?.as_bytes());
        hasher.update(key);
        for entry in self.worker.registry.entries() {
            if let Some(fingerprint) = &entry.fingerprint {
                hasher.update(entry.handle.description().name.as_bytes()).update(fingerprint);
            }
        }
        Ok(records::unit(&self.scope, hasher.finalize()))
    }
}

impl Cache for Units<'_> {
    fn get(&self, key: &[u8; 32]) -> Result<Option<Bytes>> {
        self.worker.runtime.block_on(self.store.get_cached(&self.name(key)?)).map_err(Error::failed)
    }

    fn put(&self, key: &[u8; 32], unit: Vec<u8>) -> Result<()> {
        self.worker.runtime.block_on(self.store.put_cached(&self.name(key)?, unit)).map_err(Error::failed)
    }
}

/// The run as it stands.
pub struct Watched<'a> {
    /// With the time when it was last published.
    run: Mutex<(Run, Instant)>,
    publish: &'a (dyn Fn(&Run) + Sync),
}

impl<'a> Watched<'a> {
    pub fn new(run: Run, publish: &'a (dyn Fn(&Run) + Sync)) -> Self {
        Self { run: Mutex::new((run, Instant::now())), publish }
    }

    pub fn into_run(self) -> Run {
        std::mem::take(&mut lock(&self.run).0)
    }

    /// Changes the run, and publishes it unless that was done within `pause`.
    fn change(&self, pause: Duration, change: impl FnOnce(&mut Run)) {
        let (run, last) = &mut *lock(&self.run);
        change(run);
        if last.elapsed() >= pause {
            *last = Instant::now();
            (self.publish)(run);
        }
    }
}

impl oncoprop_pipeline::Progress for Watched<'_> {
    fn stage(&self, stage: &str, total: usize) {
        // At once, so that a crash is blamed on the right stage.
        let progress = Progress { stage: stage.into(), done: 0, total: total as u64 };
        self.change(Duration::ZERO, |run| run.progress = Some(progress));
    }

    fn step(&self) {
        self.change(PROGRESS_EVERY, |run| run.progress.iter_mut().for_each(|progress| progress.done += 1));
    }

    fn note(&self, note: &str) {
        self.change(Duration::MAX, |run| run.notes.push(note.into()));
    }

    fn unit(&self, is_reused: bool) {
        self.change(Duration::MAX, |run| {
            *(if is_reused { &mut run.units_reused } else { &mut run.units_computed }) += 1
        });
    }

    fn planned(&self, stages: &[(Stage, usize)]) {
        let stage =
            |&(stage, units): &(Stage, usize)| oncoprop_proto::Stage { name: stage.name().into(), units: units as u64 };
        self.change(Duration::MAX, |run| run.stages = stages.iter().map(stage).collect());
    }
}

/// The embedding service. It keeps no state, so a restart of it costs only the call.
pub struct Service<'a> {
    pub worker: &'a Worker,
    pub run_id: &'a str,
}

impl Embedder for Service<'_> {
    fn embed(&self, network: &RecordBatch, scores: &RecordBatch, options: mopro::Options) -> Result<RecordBatch> {
        let (Worker { embedding, runtime, .. }, p_values) = (self.worker, p_values(scores.schema_ref()));
        let call = async || embedding.embed(Some(self.run_id), options.into(), [network, scores], &p_values).await;
        runtime.block_on(retry(is_passing, call)).map_err(|status| match status.code() {
            Code::InvalidArgument => Error::bad_input(status.message()),
            _ => Error::failed(format!("the embedding service failed or cannot be reached: {}", status.message())),
        })
    }
}
