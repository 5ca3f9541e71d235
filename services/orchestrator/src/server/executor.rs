//! Where runs are computed.

use std::sync::Arc;
use std::time::Duration;

use oncoprop_host::Cancel;
use oncoprop_proto::{FindUnreadFilesResponse, ListPluginsResponse, Run, RunSpec};
use tokio::sync::watch;
use tonic::Status;

use super::{Children, Cluster};
use crate::Worker;

pub enum Executor {
    /// On this process's threads, for the command line.
    InProcess(Arc<Worker>),
    Children(Children),
    Cluster(Box<Cluster>),
}

impl Executor {
    /// Computes a run, publishing its course but not its end. Dropping the future stops the work on this machine.
    pub(super) async fn execute(&self, run: &watch::Sender<Run>, limit: Duration) -> Run {
        let work = async {
            match self {
                Self::InProcess(worker) => in_process(worker.clone(), run).await,
                Self::Children(children) => children.execute(run, None).await,
                Self::Cluster(cluster) => cluster.execute(run).await,
            }
        };
        tokio::time::timeout(limit, work).await.unwrap_or_else(|_| {
            let message = format!("the run passed the time limit of {limit:?} (--run-timeout) {}", doing(run));
            failed(run, Status::deadline_exceeded(message))
        })
    }

    /// Stops and removes whatever a run has on other machines.
    pub(super) async fn release(&self, id: &str) {
        if let Self::Cluster(cluster) = self {
            cluster.release(id).await;
        }
    }

    pub(super) async fn plugins(&self) -> Result<ListPluginsResponse, Status> {
        match self {
            Self::InProcess(worker) => Ok(worker.plugins()),
            Self::Children(children) => children.ask(None).await,
            Self::Cluster(cluster) => cluster.children.ask(None).await,
        }
    }

    pub(super) async fn unread(&self, spec: &RunSpec) -> Result<FindUnreadFilesResponse, Status> {
        match self {
            Self::InProcess(worker) => Ok(worker.unread(spec)),
            Self::Children(children) => children.ask(Some(spec)).await,
            Self::Cluster(cluster) => cluster.children.ask(Some(spec)).await,
        }
    }

    /// Whether the worker holds this file itself, so that it needs no upload.
    pub(super) fn holds(&self, file_id: &str) -> bool {
        matches!(self, Self::InProcess(worker) if worker.holds(file_id))
    }
}

async fn in_process(worker: Arc<Worker>, run: &watch::Sender<Run>) -> Run {
    let (start, course, cancel) = (run.borrow().clone(), run.clone(), CancelOnDrop(Cancel::default()));
    let flag = cancel.0.clone();
    let work = move || worker.run(start, flag, &|latest| publish(&course, latest.clone()));
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|panic| failed(run, Status::internal(panic.to_string())))
}

/// A run's end is published by whoever has stored it, and after that nothing changes.
pub(super) fn publish(run: &watch::Sender<Run>, latest: Run) {
    run.send_if_modified(|now| !now.is_final() && std::mem::replace(now, latest) != *now);
}

pub(super) fn failed(run: &watch::Sender<Run>, status: Status) -> Run {
    let mut ended = run.borrow().clone();
    ended.end(Err(status));
    ended
}

/// A stage is named after the plugin that it runs.
pub(super) fn doing(run: &watch::Sender<Run>) -> String {
    run.borrow()
        .progress
        .as_ref()
        .map_or("while loading the plugins".into(), |progress| format!("in `{}`", progress.stage))
}

struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.set();
    }
}
