//! Where runs are computed.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use oncoprop_host::Cancel;
use oncoprop_proto::{ListPluginsResponse, MESSAGE_BYTES, Run};
use prost::Message;
use tokio::io::AsyncReadExt;
use tokio::net::UnixStream;
use tokio::sync::{Mutex, watch};
use tonic::Status;

use crate::work::Worker;

/// A worker that is killed from outside did nothing wrong, and its finished units are kept, so it is started again.
const MOST_ATTEMPTS: usize = 50;
const OUTSIDE_SIGNALS: [i32; 4] = [1, 2, 9, 15];
const LISTING_TIME: Duration = Duration::from_secs(20);

pub enum Executor {
    /// On this process's threads, for the command line.
    InProcess(Arc<Worker>),
    Children(Children),
}

/// A new process for each run, so that a crashing plugin takes nothing else with it and new plugins are found.
///
/// The child's standard input is a socket, since a plugin may print to standard output. The child writes messages to
/// it, each after its length as four big-endian bytes, and exits when the socket closes.
pub struct Children {
    /// Makes the command for a run, or with `None` for listing the plugins.
    command: Box<dyn Fn(Option<&str>) -> Command + Send + Sync>,
    time_limit: Duration,
    listing: Mutex<()>,
}

impl Executor {
    /// Computes a run, publishing its course but not its end. Dropping the future stops the work.
    pub(super) async fn execute(&self, run: &watch::Sender<Run>) -> Run {
        let start = run.borrow().clone();
        match self {
            Self::InProcess(worker) => {
                let (worker, course, cancel) = (worker.clone(), run.clone(), CancelOnDrop(Cancel::default()));
                let flag = cancel.0.clone();
                let work = move || worker.run(start, flag, &|latest| publish(&course, latest.clone()));
                let ended = tokio::task::spawn_blocking(work).await;
                ended.unwrap_or_else(|panic| failed(run, Status::internal(panic.to_string())))
            }
            Self::Children(children) => {
                let limit = children.time_limit;
                tokio::time::timeout(limit, children.execute(&start.id, run)).await.unwrap_or_else(|_| {
                    let message = format!("the run passed the time limit of {limit:?} (--run-timeout) {}", doing(run));
                    failed(run, Status::deadline_exceeded(message))
                })
            }
        }
    }

    pub(super) async fn plugins(&self) -> Result<ListPluginsResponse, Status> {
        let children = match self {
            Self::InProcess(worker) => return Ok(worker.plugins()),
            Self::Children(children) => children,
        };
        let _one_at_a_time = children.listing.lock().await;
        let mut listed = None;
        _ = tokio::time::timeout(LISTING_TIME, children.converse(None, |message| listed = Some(message))).await;
        listed.ok_or_else(|| Status::internal("a library in the plugin folder crashed or hung as it was loaded"))
    }

    /// Whether the worker holds this file itself, so that it needs no upload.
    pub(super) fn holds(&self, file_id: &str) -> bool {
        matches!(self, Self::InProcess(worker) if worker.holds(file_id))
    }
}

impl Children {
    pub fn new(command: impl Fn(Option<&str>) -> Command + Send + Sync + 'static, time_limit: Duration) -> Self {
        Self { command: Box::new(command), time_limit, listing: Mutex::new(()) }
    }

    async fn execute(&self, id: &str, run: &watch::Sender<Run>) -> Run {
        for _ in 0..MOST_ATTEMPTS {
            let mut ended = None;
            let hear = |latest: Run| if latest.is_final() { ended = Some(latest) } else { publish(run, latest) };
            let problem = match (self.converse(Some(id), hear).await, ended) {
                (_, Some(ended)) => return ended,
                (Err(error), _) => format!("a worker could not be run: {error}"),
                (Ok(exit), _) if exit.signal().is_some_and(|signal| OUTSIDE_SIGNALS.contains(&signal)) => {
                    tracing::warn!(%exit, "the worker was killed; starting another");
                    metrics::counter!("oncoprop_worker_restarts_total").increment(1);
                    continue;
                }
                (Ok(exit), _) => format!(
                    "the worker crashed {} ({exit}). Either a plugin is faulty, or the run needs more than --run-memory.",
                    doing(run)
                ),
            };
            return failed(run, Status::internal(problem));
        }
        let problem = format!(
            "the worker was killed {MOST_ATTEMPTS} times, last {}; the machine may be out of memory",
            doing(run)
        );
        failed(run, Status::internal(problem))
    }

    /// Runs one child to its end, passing on what it says.
    async fn converse<M: Message + Default>(
        &self,
        id: Option<&str>,
        mut hear: impl FnMut(M),
    ) -> io::Result<ExitStatus> {
        let (mut ours, theirs) = UnixStream::pair()?;
        let theirs = theirs.into_std()?;
        theirs.set_nonblocking(false)?;
        // Its own process group keeps a terminal's Ctrl-C from it, so that the server can drain.
        let mut child = tokio::process::Command::from((self.command)(id))
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .process_group(0)
            .kill_on_drop(true)
            .spawn()?;
        tracing::info!(pid = child.id(), "worker started");
        // A child that dies in mid-message just ends the stream; its exit status tells why.
        while let Ok(length) = ours.read_u32().await {
            let mut message = vec![0; MESSAGE_BYTES.min(length as usize)];
            if ours.read_exact(&mut message).await.is_ok() {
                hear(M::decode(&message[..]).map_err(io::Error::other)?);
            }
        }
        child.wait().await
    }
}

/// A run's end is published by whoever has stored it, and after that nothing changes.
fn publish(run: &watch::Sender<Run>, latest: Run) {
    run.send_if_modified(|now| !now.is_final() && std::mem::replace(now, latest) != *now);
}

fn failed(run: &watch::Sender<Run>, status: Status) -> Run {
    let mut ended = run.borrow().clone();
    ended.end(Err(status));
    ended
}

/// A stage is named after the plugin that it runs.
fn doing(run: &watch::Sender<Run>) -> String {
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
