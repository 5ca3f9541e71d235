//! Where the services run: in this process, or at `--server`. Either way a command speaks gRPC to them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use clap::Args;
use oncoprop_base::{Error, Result};
use oncoprop_embedding::Embedding;
use oncoprop_inputs::Source;
use oncoprop_orchestrator::{Executor, Limits, Orchestrator, Worker};
use oncoprop_proto::embedding_service_server::EmbeddingServiceServer;
use oncoprop_proto::orchestrator_service_server::OrchestratorServiceServer;
use oncoprop_proto::{Link, MESSAGE_BYTES};
use oncoprop_store::Store;
use rustix::fs::Mode;
use tonic::service::Routes;

use crate::args::LogFormat;
use crate::data_flags::DataFlags;
use crate::libraries;
use crate::script_flags::ScriptFlags;
use crate::transport::{Credentials, from_status, in_process};

#[derive(Args, Clone)]
#[command(next_help_heading = "Where it runs")]
pub struct Backend {
    /// Use the server at this address instead of computing here
    #[arg(long, global = true, value_name = "URL", conflicts_with_all = ["plugin_dir", "store"])]
    pub server: Option<String>,
    /// Use the shared libraries and the Python and R scripts in this folder as plugins
    #[arg(long, global = true, value_name = "DIR")]
    pub plugin_dir: Vec<PathBuf>,
    #[command(flatten)]
    pub scripts: ScriptFlags,
    /// A folder or s3://BUCKET/PREFIX that keeps finished work, and a server's runs [default for serve: oncoprop-store]
    #[arg(long, global = true, value_name = "URL")]
    pub store: Option<String>,
    /// Threads to compute on; results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The form of a server's logs
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
    #[command(flatten)]
    pub data: DataFlags,
    #[command(flatten)]
    pub credentials: Credentials,
}

impl Backend {
    pub async fn store(&self) -> Result<Option<Store>> {
        let Some(location) = &self.store else { return Ok(None) };
        open_store(location).await.map(Some)
    }

    /// A worker with an embedding service of its own.
    pub fn worker(&self, store: Store) -> Result<Worker> {
        let ((registry, problems), runtime) = (libraries::registry(self)?, tokio::runtime::Handle::current());
        Ok(Worker {
            registry,
            problems,
            trusts_given_models: self.scripts.trusts_given_models,
            embedding: local_embedding(),
            units: Some(store.clone()),
            store,
            files: HashMap::new(),
            data: self.data.for_runs(),
            shard: None,
            runtime,
        })
    }

    pub async fn embedding(&self) -> Result<Link> {
        match &self.server {
            Some(url) => self.credentials.connect(url).await,
            None => Ok(local_embedding()),
        }
    }

    /// One in this process reads `files` where they lie, and keeps its run in memory.
    pub async fn orchestrator(&self, files: HashMap<String, Vec<Source>>) -> Result<Link> {
        if let Some(url) = &self.server {
            return self.credentials.connect(url).await;
        }
        let store = Store::memory();
        let worker = Worker { files, units: self.store().await?, ..self.worker(store.clone())? };
        let orchestrator = Orchestrator::start(store, Executor::InProcess(Arc::new(worker)), Limits::default()).await;
        Ok(in_process(Routes::new(orchestrator_service(orchestrator.map_err(from_status)?))))
    }

    /// Gives a child process the same settings. The token, if it is in the environment, goes along there.
    pub fn pass_to(&self, child: &mut Command) {
        let Credentials { token_file, tls_ca, tls_cert, tls_key, allow_plaintext } = &self.credentials;
        let paths =
            [("--token-file", token_file), ("--tls-ca", tls_ca), ("--tls-cert", tls_cert), ("--tls-key", tls_key)];
        let paths = paths.into_iter().filter_map(|(flag, path)| Some((flag, path.as_ref()?)));
        for (flag, path) in paths.chain(self.plugin_dir.iter().map(|folder| ("--plugin-dir", folder))) {
            child.arg(flag).arg(path);
        }
        child.args(allow_plaintext.then_some("--allow-plaintext"));
        self.data.pass_to(child);
        self.scripts.pass_to(child);
        child.args(self.store.iter().map(|location| format!("--store={location}")));
        child.args(self.threads.map(|threads| format!("--threads={threads}")));
        child.args(matches!(self.log_format, LogFormat::Json).then_some("--log-format=json"));
    }
}

pub async fn open_store(location: &str) -> Result<Store> {
    Store::open(location).await.map_err(|error| match error {
        oncoprop_store::Error::Unusable { .. } => Error::bad_input(error),
        _ => Error::failed(error),
    })
}

/// For a process that writes nothing but its store.
pub fn keep_files_private() {
    rustix::process::umask(Mode::RWXG | Mode::RWXO);
}

pub fn orchestrator_service(orchestrator: Orchestrator) -> OrchestratorServiceServer<Orchestrator> {
    OrchestratorServiceServer::new(orchestrator).max_decoding_message_size(MESSAGE_BYTES)
}

fn local_embedding() -> Link {
    in_process(Routes::new(EmbeddingServiceServer::new(Embedding::default())))
}
