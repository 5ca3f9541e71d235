//! One process of a script, which answers one request at a time.
//!
//! It shares a process group with a keeper: a shell that waits for a pipe from this program to close, and then kills
//! the group. So neither the script nor what it started outlives the program, however that ends.

use std::fs::Permissions;
use std::io::{self, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use oncoprop_plugin::{Error, Result};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use tempfile::TempDir;

use crate::Script;
use crate::message::{Reply, Request};
use crate::output::Output;

const KEEP: &str = "read -r line; kill -s KILL 0";
/// Requests and replies get descriptors of their own, so that a script may print and read as it likes.
const RUN: &str = r#"exec "$@" 3<&0 4>&1 </dev/null >&2"#;
/// The shell's exit codes for a program that it cannot run or find.
const NOT_RUN: [i32; 2] = [126, 127];
/// The host owns the threads, and a sum that is split among threads depends on their number.
const ONE_THREAD: [&str; 8] = [
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "POLARS_MAX_THREADS",
    "LOKY_MAX_CPU_COUNT",
];
const GLANCE: Duration = Duration::from_millis(20);
/// How long a process has to say where it is stuck, or to finish dying.
const GRACE: Duration = Duration::from_secs(2);

/// How long a request may take, and what the user can do about that.
pub struct Limit {
    pub time: Duration,
    pub advice: &'static str,
}

/// Dropping it kills all its processes.
struct Group {
    keeper: Child,
    script: Option<Child>,
    /// A process that is killed cannot remove its own temporary files.
    scratch: TempDir,
}

impl Group {
    fn kill(&mut self) {
        // The keeper is waited for only on drop, so its id still names this group.
        _ = kill_process_group(Pid::from_child(&self.keeper), Signal::KILL);
        if let Some(script) = &mut self.script {
            _ = script.kill();
            _ = script.wait();
        }
    }

    fn exit(&mut self) -> Option<ExitStatus> {
        self.script.as_mut()?.try_wait().ok()?
    }

    fn exit_within(&mut self, time: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        while self.exit().is_none() && start.elapsed() < time {
            std::thread::sleep(GLANCE);
        }
        self.exit()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        _ = self.keeper.wait();
    }
}

pub struct Process {
    group: Group,
    requests: Sender<Request>,
    replies: Receiver<io::Result<Reply>>,
    output: Output,
    advice: &'static str,
}

fn shell(code: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", code, "oncoprop"]).env_remove("ONCOPROP_TOKEN");
    shell
}

impl Process {
    pub fn start(script: &Script) -> io::Result<Self> {
        let scratch = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir()?;
        let keeper =
            shell(KEEP).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn()?;
        let mut group = Group { keeper, script: None, scratch };
        let ((their_requests, mut to), (from, their_replies)) = (io::pipe()?, io::pipe()?);
        let (printed, their_output) = io::pipe()?;
        let child = shell(RUN)
            .args(script.language.command(script.path(), &script.options))
            .envs(ONE_THREAD.map(|name| (name, "1")))
            // Otherwise the order of a set of genes would differ from one process to the next.
            .env("PYTHONHASHSEED", "0")
            // Otherwise glibc gives each request's memory back to the system, only to ask for it again.
            .env("MALLOC_TOP_PAD_", (64 << 20).to_string())
            .env("TMPDIR", group.scratch.path())
            .stdin(their_requests)
            .stdout(their_replies)
            .stderr(their_output)
            .process_group(Pid::from_child(&group.keeper).as_raw_nonzero().get())
            .spawn()?;
        group.script = Some(child);

        // Pipes block, so a thread tends them while the caller watches the clock.
        let ((requests, asked), (answer, replies)) = (channel::<Request>(), channel());
        let (preamble, mut from) = (script.language.preamble(), BufReader::new(from));
        std::thread::Builder::new().spawn(move || {
            // If this fails, so does the first request.
            _ = to.write_all(&preamble);
            for request in asked {
                _ = answer.send(request.write(&mut to).and_then(|()| Reply::read(&mut from)));
            }
        })?;
        let output = Output::follow(printed, script.options.echo)?;
        Ok(Self { group, requests, replies, output, advice: script.language.advice() })
    }

    /// After an error the process is of no more use. `go_on` is asked many times a second.
    pub fn ask(&mut self, request: Request, limit: &Limit, go_on: &dyn Fn() -> Result<()>) -> Result<Reply> {
        let (call, start) = (request.call, Instant::now());
        self.requests.send(request).map_err(Error::failed)?;
        loop {
            // Looked at first, so that a reply which was sent just before the exit still counts.
            let has_ended = self.group.exit().is_some();
            match self.replies.recv_timeout(GLANCE) {
                Ok(Ok(reply)) => {
                    self.output.forget();
                    return Ok(reply);
                }
                Ok(Err(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    return Err(self.failure(format!("its reply to `{call}` does not follow the protocol ({error}).")));
                }
                // A child of the script may keep the pipes open after the script has died.
                Err(RecvTimeoutError::Timeout) if !has_ended => go_on()?,
                _ => return Err(self.death(call)),
            }
            if start.elapsed() > limit.time {
                return Err(self.interrupt(call, limit));
            }
        }
    }

    pub fn has_ended(&mut self) -> bool {
        self.group.exit().is_some()
    }

    fn death(&mut self, call: &str) -> Error {
        let problem = match self.group.exit_within(GRACE) {
            Some(exit) if call == "load" && exit.code().is_some_and(|code| NOT_RUN.contains(&code)) => {
                format!("it could not be run. {}", self.advice)
            }
            Some(exit) => format!("its process ended during `{call}` ({exit})."),
            None => format!("its process closed the connection during `{call}`."),
        };
        self.failure(problem)
    }

    /// The halves of the bridge answer SIGINT by printing where the script is.
    fn interrupt(&mut self, call: &str, Limit { time, advice }: &Limit) -> Error {
        if !self.has_ended() {
            self.group.script.iter().for_each(|script| _ = kill_process(Pid::from_child(script), Signal::INT));
        }
        self.group.exit_within(GRACE);
        self.failure(format!("it did not finish `{call}` within {}. {advice}", humantime::format_duration(*time)))
    }

    fn failure(&mut self, problem: String) -> Error {
        self.group.kill();
        match self.output.last_words().as_str() {
            "" => Error::Failed(problem),
            words => Error::failed(format!("{problem} Its last output:\n{words}")),
        }
    }
}
