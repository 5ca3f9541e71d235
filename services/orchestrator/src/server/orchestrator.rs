//! A running orchestrator: its start, its limits and its end.

use std::sync::Arc;
use std::time::Duration;

use oncoprop_proto::Run;
use oncoprop_store::Store;
use tokio::sync::mpsc::Sender;
use tonic::Status;

use super::calls::Leftovers;
use super::runs::{Phase, Runs, stopping};
use super::sharing::Places;
use super::{Executor, files};
use crate::records::from_store;

const SWEEP_EVERY: Duration = Duration::from_secs(3600);

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// Runs computed at once.
    pub running: usize,
    /// Runs that one client may leave waiting besides those.
    pub queued: usize,
    /// Uploads and downloads at once.
    pub transfers: usize,
    /// Calls that follow a run at once.
    pub watchers: usize,
    pub upload_bytes: u64,
    pub run_time: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { running: 2, queued: 32, transfers: 16, watchers: 1024, upload_bytes: 4 << 30, run_time: Duration::MAX }
    }
}

#[derive(Clone)]
pub struct Orchestrator {
    pub(super) runs: Arc<Runs>,
    pub(super) limits: Limits,
    pub(super) transfers: Places,
    pub(super) watchers: Places,
}

impl Orchestrator {
    /// Takes up the store's unfinished runs at once.
    pub async fn start(store: Store, executor: Executor, limits: Limits) -> Result<Self, Status> {
        let leftovers = Leftovers::find(&store, &executor).await.map_err(from_store)?;
        let runs = Runs::resume(store, executor, limits).await?;
        let warn = |error| tracing::warn!(%error, "the store could not be tidied");
        leftovers.remove(&runs).await.unwrap_or_else(warn);
        let sweeper = Arc::downgrade(&runs);
        tokio::spawn(async move {
            while let Some(runs) = sweeper.upgrade() {
                runs.sweep().await.unwrap_or_else(warn);
                drop(runs);
                tokio::time::sleep(SWEEP_EVERY).await;
            }
        });
        let (transfers, watchers) =
            (Places::new("transfers", limits.transfers), Places::new("watchers", limits.watchers));
        Ok(Self { runs, limits, transfers, watchers })
    }

    /// Refuses new runs, gives the running ones `patience` to finish, and leaves the rest to the next server.
    pub async fn drain(&self, patience: Duration) {
        self.runs.drain(patience).await;
    }

    /// Sends the run whenever it changes, and gives its final state.
    pub(super) async fn follow<R>(
        &self,
        id: &str,
        sender: &Sender<Result<R, Status>>,
        wrap: fn(Run) -> R,
    ) -> Result<Run, Status> {
        let (mut run, mut phase) = (self.runs.get(id)?.run.subscribe(), self.runs.phase.subscribe());
        loop {
            let now = run.borrow_and_update().clone();
            files::send(sender, wrap(now.clone())).await?;
            if now.is_final() {
                return Ok(now);
            }
            tokio::select! {
                biased;
                Ok(()) = run.changed() => {}
                () = sender.closed() => return Err(Status::cancelled("the client has gone")),
                _ = phase.wait_for(|&phase| phase == Phase::Stopped) => return Err(stopping()),
            }
        }
    }
}
