//! A new process for each run, so that a crashing plugin takes nothing else with it and new plugins are found.
//!
//! The child's standard input is a socket, since a plugin may print to standard output. The child writes messages to
//! it, each after its length as four big-endian bytes, and exits when the socket closes. A spec reaches it in the same form.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use oncoprop_pipeline::Stage;
use oncoprop_proto::status::busy;
use oncoprop_proto::{MESSAGE_BYTES, Run, RunSpec};
use prost::Message;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;
use tokio::sync::{Mutex, watch};
use tonic::Status;

use super::executor::{doing, failed, publish};
use crate::shortage::{Pauses, is_shortage};

/// A worker that is killed from outside did nothing wrong, and its finished units are kept, so it is started again.
const MOST_KILLS: usize = 50;
/// About a minute of attempts. The cause may also be the run's own limit on memory, which does not pass.
const MOST_SHORTAGES: u32 = 11;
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

    /// Has a child list its plugins or, given a spec, the files that it would not read.
    pub(super) async fn ask<M: Message + Default>(&self, spec: Option<&RunSpec>) -> Result<M, Status> {
        let _one_at_a_time = self.listing.lock().await;
        let (flags, mut answer) = (Vec::from_iter(spec.map(|_| "--unread".into())), None);
        match tokio::time::timeout(LISTING_TIME, self.converse(&flags, spec, |message| answer = Some(message))).await {
            Ok(Err(error)) if is_shortage(&error) => Err(busy(format!("a worker could not be run: {error}"))),
            _ => answer.ok_or_else(|| {
                Status::internal("the worker that lists the plugins gave no answer; see the server's log")
            }),
        }
    }

    /// Computes the run up to the end of `last`, or whole.
    pub(super) async fn execute(&self, run: &watch::Sender<Run>, last: Option<Stage>) -> Run {
        let mut flags = vec![format!("--run={}", run.borrow().id)];
        flags.extend(last.map(|stage| format!("--stage={}", stage.name())));
        let (mut kills, mut unstarted, mut starved) = (0, Pauses::default(), Pauses::default());
        while kills < MOST_KILLS {
            let (mut ended, mut has_begun) = (None, false);
            let hear = |latest: Run| {
                has_begun = true;
                if latest.is_final() { ended = Some(latest) } else { publish(run, latest) }
            };
            let (exit, may_retry) = (self.converse(&flags, None, hear).await, starved.count < MOST_SHORTAGES);
            match (exit, ended) {
                (_, Some(Run { failure: Some(failure), .. })) if may_retry && is_shortage(&failure.message) => {
                    starved.wait().await
                }
                (_, Some(ended)) => return ended,
                // The next run would fare no better, so this one keeps its turn until its time is up.
                (Err(error), _) if is_shortage(&error) => unstarted.wait().await,
                (Err(error), _) => return failed(run, Status::internal(format!("a worker could not be run: {error}"))),
                (Ok(exit), _) if exit.signal().is_some_and(|signal| OUTSIDE_SIGNALS.contains(&signal)) => {
                    tracing::warn!(%exit, "the worker was killed; starting another");
                    metrics::counter!("oncoprop_worker_restarts_total").increment(1);
                    kills += 1;
                }
                // It could not get its threads or open its libraries, and had no way to say so.
                (Ok(exit), _) if may_retry && !has_begun && exit.code().is_some() => starved.wait().await,
                (Ok(exit), _) => {
                    let causes = "Either a plugin is faulty, or the run needs more than --run-memory.";
                    return failed(
                        run,
                        Status::internal(format!("the worker crashed {} ({exit}). {causes}", doing(run))),
                    );
                }
            }
        }
        let problem =
            format!("the worker was killed {MOST_KILLS} times, last {}; the machine may be out of memory", doing(run));
        failed(run, Status::internal(problem))
    }

    /// Runs one child to its end, passing on what it says.
    async fn converse<M: Message + Default>(
        &self,
        flags: &[String],
        spec: Option<&RunSpec>,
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
        if let Some(spec) = spec.map(Message::encode_to_vec) {
            ours.write_u32(spec.len() as u32).await?;
            ours.write_all(&spec).await?;
        }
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
