//! Where the services run: in this process, or at `--server`. Either way a command gets a gRPC channel.

use std::error::Error as _;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use hyper_util::rt::TokioIo;
use oncoprop_embedding::Embedding;
use oncoprop_host::Registry;
use oncoprop_orchestrator::Orchestrator;
use oncoprop_plugin::{Error, Result};
use oncoprop_proto::embedding_service_server::EmbeddingServiceServer;
use oncoprop_proto::orchestrator_service_client::OrchestratorServiceClient;
use oncoprop_proto::orchestrator_service_server::OrchestratorServiceServer;
use oncoprop_proto::stream::PIECE_BYTES;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::service::Routes;
use tonic::transport::{Channel, Endpoint, Server};
use tonic::{Code, Status};

use crate::console;

/// HTTP/2's default window and frame are sized for web pages, and would throttle tables.
const WINDOW_BYTES: u32 = 8 << 20;

#[derive(Args)]
#[command(next_help_heading = "Where it runs")]
pub struct Backend {
    /// Use the server at this address instead of computing here
    #[arg(long, global = true, value_name = "URL", conflicts_with = "plugin_dir")]
    pub server: Option<String>,
    /// Load every shared library in this folder as plugins
    #[arg(long, global = true, value_name = "DIR")]
    plugin_dir: Vec<PathBuf>,
    /// Threads to compute on in this process; results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

impl Backend {
    pub fn registry(&self) -> Result<Registry> {
        let mut registry = Registry::linked(&[
            oncoprop_classifiers::PLUGINS,
            oncoprop_gene_extractors::PLUGINS,
            oncoprop_network_extractors::PLUGINS,
            oncoprop_importers::PLUGINS,
        ])?;
        for folder in &self.plugin_dir {
            registry.load_folder(folder)?.iter().for_each(|problem| console::say(&format!("warning: {problem}")));
        }
        Ok(registry)
    }

    pub async fn embedding(&self) -> Result<Channel> {
        match &self.server {
            Some(url) => connect(url).await,
            None => Ok(local_embedding()),
        }
    }

    pub async fn orchestrator(&self) -> Result<OrchestratorServiceClient<Channel>> {
        Ok(OrchestratorServiceClient::new(match &self.server {
            Some(url) => connect(url).await?,
            None => in_process(Routes::new(OrchestratorServiceServer::new(Orchestrator::new(
                self.registry()?,
                local_embedding(),
            )))),
        }))
    }
}

pub fn server() -> Server {
    let server = Server::builder().max_frame_size(PIECE_BYTES as u32);
    server.initial_stream_window_size(WINDOW_BYTES).initial_connection_window_size(WINDOW_BYTES)
}

fn widen(endpoint: Endpoint) -> Endpoint {
    endpoint.initial_stream_window_size(WINDOW_BYTES).initial_connection_window_size(WINDOW_BYTES)
}

/// Takes `http://host:port` or `host:port`.
pub fn endpoint(url: &str) -> Result<Endpoint> {
    let full = if url.contains("://") { url.into() } else { format!("http://{url}") };
    let endpoint = Endpoint::from_shared(full)
        .map_err(|_| Error::bad_input(format!("{url} is not an address such as http://127.0.0.1:7070")))?;
    Ok(widen(endpoint).connect_timeout(Duration::from_secs(10)))
}

async fn connect(url: &str) -> Result<Channel> {
    endpoint(url)?.connect().await.map_err(|error| {
        let cause = std::iter::successors(error.source(), |&cause| cause.source()).last().unwrap_or(&error);
        Error::failed(format!("cannot reach {url}: {cause}. Check that `oncoprop serve` is running there."))
    })
}

pub fn local_embedding() -> Channel {
    in_process(Routes::new(EmbeddingServiceServer::new(Embedding)))
}

/// Serves `routes` over pipes in memory: the same HTTP/2 as between machines, but no port that others could reach.
fn in_process(routes: Routes) -> Channel {
    let (dial, incoming) = tokio::sync::mpsc::unbounded_channel::<std::io::Result<_>>();
    tokio::spawn(server().add_routes(routes).serve_with_incoming(UnboundedReceiverStream::new(incoming)));
    widen(Endpoint::from_static("http://in-process")).connect_with_connector_lazy(tower::service_fn(move |_| {
        let (near, far) = tokio::io::duplex(PIECE_BYTES);
        std::future::ready(dial.send(Ok(far)).map(|()| TokioIo::new(near)))
    }))
}

pub fn from_status(status: Status) -> Error {
    match status.code() {
        Code::InvalidArgument => Error::bad_input(status.message()),
        Code::Unimplemented => {
            Error::bad_input("the server does not offer the service that this command needs; check --server")
        }
        Code::Internal => Error::failed(status.message()),
        code => Error::failed(format!("the call to the server failed ({code:?}): {}", status.message())),
    }
}
