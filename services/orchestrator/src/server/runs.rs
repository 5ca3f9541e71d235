//! The queue, and each run's life from acceptance to deletion. The store is the truth; this is its index.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use oncoprop_pipeline::lock;
use oncoprop_proto::{RUN_ID_DIGITS, Run, RunSpec, RunState, is_run_id};
use oncoprop_store::{RUNS, Store};
use prost::Message;
use tokio::sync::{Notify, watch};
use tonic::Status;
use tracing::Instrument;

use super::files::Upload;
use super::retention::{Belongings, Promises};
use super::sharing::Turns;
use super::{Executor, Limits, validate};
use crate::records::{self, Accepted, from_store};
use crate::shortage::{Pauses, is_shortage};

/// Each one is held in memory.
const MOST_STORED_RUNS: usize = 10_000;

pub struct Runs {
    pub store: Store,
    pub executor: Executor,
    pub phase: watch::Sender<Phase>,
    entries: Mutex<HashMap<String, Arc<Entry>>>,
    /// Also held to add or remove a run, so that no file is deleted just as a new run takes it.
    promises: tokio::sync::Mutex<Promises>,
    turns: Turns,
    limits: Limits,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Serving,
    /// Running work may finish, and nothing new starts.
    Draining,
    Stopped,
}

pub struct Entry {
    pub run: watch::Sender<Run>,
    cancel: Notify,
    spec: blake3::Hash,
    client: String,
    belongings: Belongings,
}

pub struct Submitter {
    pub client: String,
    /// Whether it waits for the run, which then takes its turn however long the queue is.
    pub waits: bool,
}

/// The same for the same `request_id`, and random without one.
pub fn run_id(request_id: &str) -> Result<String, Status> {
    let mut origin = request_id.as_bytes().to_vec();
    if origin.is_empty() {
        origin.resize(blake3::OUT_LEN, 0);
        getrandom::fill(&mut origin).map_err(|error| Status::internal(error.to_string()))?;
    }
    Ok(blake3::hash(&origin).to_hex()[..RUN_ID_DIGITS].into())
}

pub fn stopping() -> Status {
    Status::unavailable("the server is stopping; its runs go on when it is back")
}

impl Runs {
    /// Reads the store, and queues again what had not ended.
    pub async fn resume(store: Store, executor: Executor, limits: Limits) -> Result<Arc<Self>, Status> {
        let mut stored = Vec::new();
        for id in store.list(RUNS).await.map_err(from_store)?.folders.iter().filter(|id| is_run_id(id)) {
            stored.extend(records::load(&store, id).await.map_err(from_store)?);
        }
        stored.sort_by_key(|found| position(&found.run));
        let (phase, turns) = (watch::Sender::new(Phase::Serving), Turns::new(limits.running));
        let runs = Arc::new(Self {
            store,
            executor,
            phase,
            entries: Mutex::default(),
            promises: Default::default(),
            turns,
            limits,
        });
        stored.into_iter().for_each(|accepted| runs.enter(accepted));
        Ok(runs)
    }

    pub async fn submit(self: &Arc<Self>, id: String, spec: RunSpec, by: Submitter) -> Result<Run, Status> {
        let runs = self.clone();
        // A task of its own, so that a client that hangs up cannot leave a run stored but not queued.
        tokio::spawn(async move { runs.accept(id, spec, by).await })
            .await
            .map_err(|error| Status::internal(error.to_string()))?
    }

    async fn accept(self: Arc<Self>, id: String, spec: RunSpec, by: Submitter) -> Result<Run, Status> {
        let mut promises = self.promises.lock().await;
        if let Ok(entry) = self.get(&id) {
            let differs = || Status::already_exists("this request_id was used for another spec");
            return (entry.spec == blake3::hash(&spec.encode_to_vec()))
                .then(|| entry.run.borrow().clone())
                .ok_or_else(differs);
        }
        // Even if the run is refused, so that a mistyped recipe does not keep its files past the deletion of the next.
        files_of(&spec).iter().for_each(|file| promises.settle(file));
        let title = validate::spec(&spec)?;
        self.check_room(&by)?;
        for input in &spec.inputs {
            if !self.has_file(&input.file_id).await? {
                return Err(Status::failed_precondition(format!("the file {} has not been uploaded", input.file_id)));
            }
        }
        let (state, create_time) = (RunState::Queued.into(), Some(SystemTime::now().into()));
        let run = Run { id, title, state, create_time, ..Run::default() };
        let accepted = Accepted { run: run.clone(), spec, client: by.client };
        records::write(&self.store, &accepted.run.id, &accepted).await.map_err(from_store)?;
        self.enter(accepted);
        Ok(run)
    }

    pub fn check_room(&self, by: &Submitter) -> Result<(), Status> {
        let (entries, Limits { running, queued, .. }) = (self.all(), self.limits);
        let unfinished = entries.iter().filter(|entry| entry.client == by.client && !entry.run.borrow().is_final());
        let refusal = if *self.phase.borrow() != Phase::Serving {
            return Err(stopping());
        } else if !by.waits && unfinished.count() >= running + queued {
            format!(
                "your share of the server's queue is full, with {} unfinished runs; try again later",
                running + queued
            )
        } else if entries.len() >= MOST_STORED_RUNS {
            format!("the server holds {MOST_STORED_RUNS} runs, which is the limit; delete some")
        } else {
            return Ok(());
        };
        metrics::counter!("oncoprop_refusals_total", "reason" => "queue").increment(1);
        Err(Status::resource_exhausted(refusal))
    }

    /// Whether the file is here, undamaged. If it is, it stays for the run that the client is about to submit.
    pub async fn find_file(&self, id: &str) -> Result<bool, Status> {
        // Read before the lock is taken, since a large file takes a while. It may be deleted in between.
        if !self.executor.holds(id) && !records::has_intact_file(&self.store, id).await? {
            return Ok(false);
        }
        let mut promises = self.promises.lock().await;
        let is_here = self.has_file(id).await?;
        if is_here {
            promises.make(id);
        }
        Ok(is_here)
    }

    /// Stores the file, which stays for the run that the client is about to submit. Gives its id.
    pub async fn keep_file(&self, upload: Upload) -> Result<String, Status> {
        let id = upload.id();
        self.promises.lock().await.make(&id);
        upload.finish(&self.store).await.map(|()| id)
    }

    /// No run will be submitted on these files after all.
    pub async fn give_up(&self, files: &HashSet<String>) {
        let mut promises = self.promises.lock().await;
        files.iter().for_each(|file| promises.settle(file));
    }

    async fn has_file(&self, id: &str) -> Result<bool, Status> {
        Ok(self.executor.holds(id) || self.store.has(&records::file(id)).await.map_err(from_store)?)
    }

    fn enter(self: &Arc<Self>, Accepted { run, ref spec, client }: Accepted) {
        let (id, has_ended) = (run.id.clone(), run.is_final());
        let created = run.create_time.and_then(|time| time.try_into().ok()).unwrap_or(SystemTime::UNIX_EPOCH);
        let entry = Arc::new(Entry {
            run: watch::Sender::new(run),
            cancel: Notify::new(),
            spec: blake3::hash(&spec.encode_to_vec()),
            client,
            belongings: Belongings { id: id.clone(), created, files: files_of(spec), scope: records::scope(spec) },
        });
        lock(&self.entries).insert(id.clone(), entry.clone());
        if !has_ended {
            tokio::spawn(self.clone().drive(entry).instrument(tracing::info_span!(parent: None, "run", run_id = id)));
        }
    }

    async fn drive(self: Arc<Self>, entry: Arc<Entry>) {
        tracing::info!("queued");
        let (mut phase, mut turn, unfinished) =
            (self.phase.subscribe(), None, metrics::gauge!("oncoprop_unfinished_runs"));
        unfinished.increment(1);
        let work = async {
            turn = self.turns.take(&entry.client).await;
            if *self.phase.borrow() != Phase::Serving {
                return None;
            }
            entry.run.send_modify(|run| run.set_state(RunState::Running));
            Some(self.executor.execute(&entry.run, self.limits.run_time).await)
        };
        let ended = tokio::select! {
            ended = work => ended,
            () = entry.cancel.notified() => {
                let mut run = entry.run.borrow().clone();
                run.end(Err(Status::cancelled("")));
                Some(run)
            }
            _ = phase.wait_for(|&phase| phase == Phase::Stopped) => None,
        };
        // Without an end in the store, the next server takes the run up again.
        let Some(ended) = ended else { return };
        // The run, and its Jobs, are now another server's.
        if let Err(oncoprop_store::Error::Lost) = self.store.check_claim().await {
            return;
        }
        // A worker that could not read the run knows only its id.
        let Run { title, create_time, .. } = entry.run.borrow().clone();
        let mut ended = Run { title, create_time, ..ended };
        self.executor.release(&ended.id).await;
        let mut pauses = Pauses::default();
        while let Err(error) = records::write(&self.store, &ended.id, &ended).await {
            if is_shortage(&error) && *self.phase.borrow() != Phase::Stopped {
                pauses.wait().await;
                continue;
            }
            tracing::error!(%error, "the run's end could not be stored");
            ended.end(Err(from_store(error)));
            break;
        }
        // A failure's message may quote the input, so only its code is logged.
        let state = ended.state().as_str_name();
        tracing::info!(state, code = ended.failure.as_ref().map(|failure| failure.code), "ended");
        metrics::counter!("oncoprop_runs_total", "state" => state).increment(1);
        metrics::counter!("oncoprop_units_total", "origin" => "computed").increment(ended.units_computed);
        metrics::counter!("oncoprop_units_total", "origin" => "reused").increment(ended.units_reused);
        unfinished.decrement(1);
        entry.run.send_replace(ended);
    }

    pub fn get(&self, id: &str) -> Result<Arc<Entry>, Status> {
        validate::run_id("run_id", id)?;
        lock(&self.entries).get(id).cloned().ok_or_else(|| Status::not_found(format!("there is no run {id}")))
    }

    pub fn all(&self) -> Vec<Arc<Entry>> {
        lock(&self.entries).values().cloned().collect()
    }

    pub async fn cancel(&self, id: &str) -> Result<Run, Status> {
        let entry = self.get(id)?;
        let (mut run, mut phase) = (entry.run.subscribe(), self.phase.subscribe());
        entry.cancel.notify_one();
        tokio::select! {
            ended = run.wait_for(Run::is_final) => ended.map(|run| run.clone()).map_err(|_| stopping()),
            _ = phase.wait_for(|&phase| phase == Phase::Stopped) => Err(stopping()),
        }
    }

    pub async fn delete(self: &Arc<Self>, id: String) -> Result<(), Status> {
        let runs = self.clone();
        let delete = async move {
            let entry = runs.get(&id)?;
            runs.cancel(&id).await?;
            let mut promises = runs.promises.lock().await;
            runs.store.delete(&records::accepted(&id)).await.map_err(from_store)?;
            lock(&runs.entries).remove(&id);
            runs.sweep_after(&mut promises, Some(&entry.belongings)).await.map_err(from_store)
        };
        tokio::spawn(delete).await.map_err(|error| Status::internal(error.to_string()))?
    }

    /// Deletes runs that have stopped, and whichever of their files and these no other run or client wants.
    pub async fn discard(&self, ids: &[String], mut files: HashSet<String>) -> oncoprop_store::Result<()> {
        let mut promises = self.promises.lock().await;
        for id in ids {
            self.store.delete(&records::accepted(id)).await?;
            files.extend(lock(&self.entries).remove(id).iter().flat_map(|entry| entry.belongings.files.clone()));
        }
        self.sweep_after(&mut promises, Some(&Belongings::of_call(files))).await
    }

    /// Deletes what belongs to no run: old uploads, and whatever an interrupted deletion left.
    pub async fn sweep(&self) -> oncoprop_store::Result<()> {
        self.sweep_after(&mut *self.promises.lock().await, None).await
    }

    async fn sweep_after(&self, promises: &mut Promises, deleted: Option<&Belongings>) -> oncoprop_store::Result<()> {
        let entries = self.all();
        promises.sweep(&self.store, &Vec::from_iter(entries.iter().map(|entry| &entry.belongings)), deleted).await
    }

    /// Lets the running work finish for up to `patience`, then stops it.
    pub async fn drain(&self, patience: Duration) {
        self.phase.send_replace(Phase::Draining);
        _ = tokio::time::timeout(patience, self.turns.idle()).await;
        self.phase.send_replace(Phase::Stopped);
        self.turns.idle().await;
    }
}

fn files_of(spec: &RunSpec) -> HashSet<String> {
    spec.inputs.iter().map(|input| input.file_id.clone()).collect()
}

/// Orders runs by age. It is also the page token, which thus survives deletions.
pub fn position(run: &Run) -> String {
    let time = run.create_time.unwrap_or_default();
    format!("{:016x}{:08x}{}", time.seconds, time.nanos, run.id)
}
