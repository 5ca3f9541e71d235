//! A new process for each run, so that a crashing plugin takes nothing else with it and new plugins are found.
//!
//! The child's standard input is a socket, since a plugin may print to standard output. The child writes messages to
//! it, each after its length as four big-endian bytes, and exits when the socket closes.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use oncoprop_pipeline::Stage;
use oncoprop_proto::{ListPluginsResponse, MESSAGE_BYTES, Run};
use prost::Message;
use tokio::io::AsyncReadExt;
use tokio::net::UnixStream;
use tokio::sync::{Mutex, watch};
use tonic::Status;

use super::executor::{doing, failed, publish};

/// A worker that is killed from outside did nothing wrong, and its finished units are kept, so it is started again.
const MOST_ATTEMPTS: usize = 50;
const OUTSIDE_SIGNALS: [i32; 4] = [1, 2, 9, 15];
const LISTING_TIME: Duration = Duration::from_secs(60);

pub struct Children {
    /// Makes `oncoprop worker`, with all but the flags that say what to do.
    command: Box<dyn Fn() -> Command + Send + Sync>,
    listing: Mutex<()>,
}

impl Children {
    pub fn new(command: impl Fn() -> Command + Send + Sync + 'static) -> Self {
        Self { command: Box::new(command), listing: Mutex::new(()) }
    }

    pub(super) async fn plugins(&self) -> Result<ListPluginsResponse, Status> {
        let _one_at_a_time = self.listing.lock().await;
        let mut listed = None;
        _ = tokio::time::timeout(LISTING_TIME, self.converse(&[], |message| listed = Some(message))).await;
        listed.ok_or_else(|| Status::internal("the worker that lists the plugins gave no answer; see the server's log"))
    }

    /// Computes the run up to the end of `last`, or whole.
    pub(super) async fn execute(&self, run: &watch::Sender<Run>, last: Option<Stage>) -> Run {
        let mut flags = vec![format!("--run={}", run.borrow().id)];
        flags.extend(last.map(|stage| format!("--stage={}", stage.name())));
        for _ in 0..MOST_ATTEMPTS {
            let mut ended = None;
            let hear = |latest: Run| if latest.is_final() { ended = Some(latest) } else { publish(run, latest) };
            let problem = match (self.converse(&flags, hear).await, ended) {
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
        flags: &[String],
        mut hear: impl FnMut(M),
    ) -> io::Result<ExitStatus> {
        let (mut ours, theirs) = UnixStream::pair()?;
        let theirs = theirs.into_std()?;
        theirs.set_nonblocking(false)?;
        // Its own process group keeps a terminal's Ctrl-C from it, so that the server can drain.
        let mut child = tokio::process::Command::from((self.command)())
            .args(flags)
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
