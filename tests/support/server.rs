//! A server process on loopback, which ends with its handle.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicUsize, Ordering};

use oncoprop_proto::run_spec::Task;
use oncoprop_proto::stream::pieces;
use oncoprop_proto::*;
use rustix::process::{Pid, Signal, kill_process};
use tonic::transport::{Channel, Endpoint};

use super::{Lab, eventually};

/// A process that a test started.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Server {
    pub process: Process,
    pub url: String,
    log: PathBuf,
}

impl Lab {
    pub fn serve(&self, flags: &str) -> Server {
        self.start(self.command(&format!("serve {flags} --listen 127.0.0.1:0")))
    }

    /// Serves at the address that an earlier server had.
    pub fn serve_again(&self, flags: &str, url: &str) -> Server {
        self.start(self.command(&format!("serve {flags} --listen {}", url.trim_start_matches("http://"))))
    }

    /// Returns once the server has said where it listens.
    pub fn start(&self, mut command: Command) -> Server {
        static STARTED: AtomicUsize = AtomicUsize::new(0);
        let log = self.path(&format!("server-{}.log", STARTED.fetch_add(1, Ordering::Relaxed)));
        let process = Process(command.stderr(File::create(&log).unwrap()).spawn().unwrap());
        let mut server = Server { process, url: String::new(), log };
        server.url = eventually(|| {
            assert!(server.process.0.try_wait().unwrap().is_none(), "{}", server.log());
            server.logged_after("listening on ")
        });
        server
    }

    /// Uploads the study, and gives the spec that ranks it with the recipe in this file.
    pub async fn upload_study(&self, api: &mut Orchestrator, recipe: &str) -> RunSpec {
        let mut inputs = Vec::new();
        for (role, name) in STUDY_FILES {
            let file_id = upload(api, self.read(name).into()).await.unwrap();
            inputs.push(InputFile { role: role.into(), name: name.into(), file_id, ..Default::default() });
        }
        RunSpec { inputs, ..self.spec(recipe) }
    }

    pub fn spec(&self, recipe: &str) -> RunSpec {
        let recipe = Recipe { name: recipe.into(), text: self.read(recipe), ..Default::default() };
        RunSpec {
            task: Some(Task::Rank(RankTask { recipe: Some(recipe), ..Default::default() })),
            ..Default::default()
        }
    }
}

pub const STUDY_FILES: [(&str, &str); 3] =
    [("network", "network.tsv"), ("scores", "scores.tsv"), ("labels", "known_drivers.txt")];

pub async fn upload(api: &mut Orchestrator, bytes: Vec<u8>) -> Result<String, tonic::Status> {
    let requests = tokio_stream::iter(pieces(bytes).map(|data| UploadFileRequest { data, ..Default::default() }));
    Ok(api.upload_file(requests).await?.into_inner().file_id)
}

pub async fn submit(api: &mut Orchestrator, spec: &RunSpec, request_id: &str) -> Result<Run, tonic::Status> {
    let request = SubmitRunRequest { spec: Some(spec.clone()), request_id: request_id.into(), waits: false };
    Ok(api.submit_run(request).await?.into_inner().run.unwrap())
}

/// Watches a run until `done` holds, or it ends.
pub async fn watch(api: &mut Orchestrator, id: &str, done: fn(&Run) -> bool) -> Run {
    let mut changes = api.watch_run(WatchRunRequest { run_id: id.into() }).await.unwrap().into_inner();
    loop {
        let run = changes.message().await.unwrap().unwrap().run.unwrap();
        if done(&run) || run.is_final() {
            return run;
        }
    }
}

impl Server {
    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    /// The word that follows `words` in the log, once its line is whole.
    pub fn logged_after(&self, words: &str) -> Option<String> {
        Some(self.log().split_once(words)?.1.split_once(['\n', '"', ' '])?.0.into())
    }

    /// A new connection, with no token.
    pub fn channel(&self) -> Channel {
        Endpoint::from_shared(self.url.clone()).unwrap().connect_lazy()
    }

    /// The token that the server made, if it was given none.
    pub fn token(&self) -> Option<String> {
        Some(std::fs::read_to_string(self.logged_after("its token is in ")?).ok()?.trim().into())
    }

    pub fn link(&self) -> Link {
        Link::new(self.channel(), self.token().and_then(|token| Token::new(&token)))
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process.0), signal).unwrap();
    }

    /// The workers that this server has running.
    #[cfg(target_os = "linux")]
    pub fn workers(&self) -> Vec<Pid> {
        let ids =
            std::fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        let is_ours = |pid: &Pid| status(*pid, "PPid:") == Some(self.process.0.id().to_string()) && is_alive(*pid);
        ids.filter_map(Pid::from_raw).filter(is_ours).collect()
    }

    #[cfg(target_os = "linux")]
    pub fn peak_mib(&self) -> u64 {
        status(Pid::from_child(&self.process.0), "VmHWM:").unwrap().parse::<u64>().unwrap() / 1024
    }
}

#[cfg(target_os = "linux")]
pub fn is_alive(pid: Pid) -> bool {
    status(pid, "State:").is_some_and(|state| state != "Z")
}

#[cfg(target_os = "linux")]
fn status(pid: Pid, key: &str) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", pid.as_raw_nonzero())).ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.into())
}
