//! Computes a stored run, or one shard of one of its stages: as a server's child, or as a Job's pod.

use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use oncoprop_base::{Error, Result};
use oncoprop_host::Cancel;
use oncoprop_orchestrator::Worker;
use oncoprop_pipeline::{Shard, Stage};
use oncoprop_proto::{Run, RunSpec, is_run_id};
use oncoprop_store::Store;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::backend::{Backend, keep_files_private};

#[derive(clap::Args)]
pub struct Args {
    /// The run, which is in --store
    #[arg(long, value_name = "ID", required_unless_present = "attached", requires = "store")]
    run: Option<String>,
    /// features, label-aware, tuning, fits or groups
    #[arg(long, value_name = "STAGE", required_unless_present = "attached")]
    stage: Option<Stage>,
    /// How many shards the stage is divided into
    #[arg(long, value_name = "N", default_value_t = 1)]
    shards: usize,
    /// The shard to compute, from 0
    #[arg(long, value_name = "I", env = "JOB_COMPLETION_INDEX", default_value_t = 0)]
    shard: usize,
    /// The embedding service [default: one in this process]
    #[arg(long, value_name = "URL")]
    embedding: Option<String>,
    /// A limit on this process's memory
    #[arg(long, value_name = "MIB")]
    memory: Option<u64>,
    /// Standard input is a socket to the server. Without --run, the plugins are listed on it.
    #[arg(long, hide = true)]
    attached: bool,
    /// A spec comes on that socket, and the files that its run would not read are listed instead.
    #[arg(long, hide = true, requires = "attached")]
    unread: bool,
}

pub async fn run(args: Args, backend: &Backend) -> Result<()> {
    let spec = args.unread.then(hear).transpose().map_err(Error::failed)?;
    let server = args.attached.then(attach).transpose().map_err(Error::failed)?;
    keep_files_private();
    // A core dump would leave patients' data outside the store.
    for (resource, bytes) in
        args.memory.map(|mib| (Resource::Data, mib.saturating_mul(1 << 20))).into_iter().chain([(Resource::Core, 0)])
    {
        let limit = Some(bytes.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
        setrlimit(resource, Rlimit { current: limit, maximum: limit }).map_err(Error::failed)?;
    }
    let Some(id) = args.run.clone() else {
        let worker = backend.worker(Store::memory())?;
        match spec {
            Some(spec) => tell(&server, &worker.unread(&spec)),
            None => tell(&server, &worker.plugins()),
        }
        return Ok(());
    };
    if !is_run_id(&id) || (!args.attached && args.shard >= args.shards) {
        return Err(Error::bad_input("--run must be a run's id, and --shard must be less than --shards"));
    }

    let (span, mut run) = (tracing::info_span!("run", run_id = id), Run { id, ..Run::default() });
    let worker = start(&args, backend).await;
    let work = move || {
        match worker {
            Ok(worker) => run = span.in_scope(|| worker.run(run, Cancel::default(), &|run| tell(&server, run))),
            Err(error) => run.end(Err(tonic::Status::internal(format!("the worker could not start: {error}")))),
        }
        tell(&server, &run);
        run.outcome()
    };
    // Standard error is a log here, and a message about bad input may quote it.
    match tokio::task::spawn_blocking(work).await.map_err(Error::failed)? {
        Err(status) if !args.attached => Err(match status.code() {
            tonic::Code::InvalidArgument => {
                Error::bad_input("the run's input is at fault; run it without shards to see why")
            }
            _ => Error::failed(status.message()),
        }),
        _ => Ok(()),
    }
}

async fn start(args: &Args, backend: &Backend) -> Result<Worker> {
    let mut worker = backend.worker(backend.store().await?.unwrap_or_else(Store::memory))?;
    worker.shard = args.stage.map(|stage| Shard { stage, index: args.shard, count: args.shards });
    if let Some(url) = &args.embedding {
        worker.embedding = backend.credentials.connect_later(url)?;
    }
    Ok(worker)
}

fn attach() -> std::io::Result<UnixStream> {
    let socket = UnixStream::from(std::io::stdin().as_fd().try_clone_to_owned()?);
    let mut listening = socket.try_clone()?;
    // Even a plugin that hangs must not outlive the server.
    std::thread::spawn(move || {
        _ = std::io::copy(&mut listening, &mut std::io::sink());
        std::process::exit(1)
    });
    Ok(socket)
}

fn hear() -> std::io::Result<RunSpec> {
    let (mut server, mut length) = (std::io::stdin(), [0; 4]);
    server.read_exact(&mut length)?;
    let mut bytes = vec![0; u32::from_be_bytes(length) as usize];
    server.read_exact(&mut bytes)?;
    prost::Message::decode(&bytes[..]).map_err(std::io::Error::other)
}

fn tell(server: &Option<UnixStream>, message: &impl prost::Message) {
    if let Some(mut socket) = server.as_ref() {
        let bytes = message.encode_to_vec();
        // If the server has gone, the listening thread ends this process.
        let _ = socket.write_all(&[&(bytes.len() as u32).to_be_bytes()[..], &bytes].concat());
    }
}
