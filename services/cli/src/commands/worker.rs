//! The child process in which a server computes. Its standard input is a socket to that server.

use std::io::Write;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use oncoprop_host::Cancel;
use oncoprop_plugin::{Error, Result};
use oncoprop_proto::Run;
use oncoprop_store::Store;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::backend::Backend;

#[derive(clap::Args)]
pub struct Args {
    /// The run to compute; without it, the plugins are listed
    #[arg(long, value_name = "ID")]
    run: Option<String>,
    #[arg(long, value_name = "URL")]
    embedding: Option<String>,
    #[arg(long, value_name = "MIB")]
    memory: u64,
}

pub async fn run(args: Args, backend: &Backend) -> Result<()> {
    let socket = UnixStream::from(std::io::stdin().as_fd().try_clone_to_owned().map_err(Error::failed)?);
    let mut listening = socket.try_clone().map_err(Error::failed)?;
    // Even a plugin that hangs must not outlive the server.
    std::thread::spawn(move || {
        _ = std::io::copy(&mut listening, &mut std::io::sink());
        std::process::exit(1)
    });
    // A core dump would leave patients' data outside the store.
    for (resource, bytes) in [(Resource::Data, args.memory.saturating_mul(1 << 20)), (Resource::Core, 0)] {
        let limit = Some(bytes.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
        setrlimit(resource, Rlimit { current: limit, maximum: limit }).map_err(Error::failed)?;
    }

    let Some(id) = args.run else {
        tell(&socket, &backend.worker(Store::memory())?.plugins());
        return Ok(());
    };
    let (span, mut run) = (tracing::info_span!("run", run_id = id), Run { id, ..Run::default() });
    let start = async {
        let mut worker = backend.worker(backend.store().await?.unwrap_or_else(Store::memory))?;
        if let Some(url) = &args.embedding {
            worker.embedding = backend.credentials.connect_later(url)?;
        }
        Ok::<_, Error>(worker)
    };
    match start.await {
        Ok(worker) => {
            let work =
                move || tell(&socket, &span.in_scope(|| worker.run(run, Cancel::default(), &|run| tell(&socket, run))));
            tokio::task::spawn_blocking(work).await.map_err(Error::failed)
        }
        Err(error) => {
            run.end(Err(tonic::Status::internal(format!("the worker could not start: {error}"))));
            tell(&socket, &run);
            Ok(())
        }
    }
}

fn tell(mut socket: &UnixStream, message: &impl prost::Message) {
    let bytes = message.encode_to_vec();
    // If the server has gone, the listening thread ends this process.
    let _ = socket.write_all(&[&(bytes.len() as u32).to_be_bytes()[..], &bytes].concat());
}
