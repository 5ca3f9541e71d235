use std::time::Duration;

use oncoprop_embedding::Embedding;
use oncoprop_orchestrator::Orchestrator;
use oncoprop_plugin::{Error, Result};
use oncoprop_proto::embedding_service_server::{self, EmbeddingServiceServer};
use oncoprop_proto::orchestrator_service_server::{self, OrchestratorServiceServer};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tonic::service::Routes;
use tonic::transport::server::TcpIncoming;
use tonic_health::ServingStatus;

use crate::backend::{self, Backend};

/// How long running calls get to finish after a signal.
const DRAIN: Duration = Duration::from_secs(25);

#[derive(clap::Args)]
pub struct Args {
    /// The one service to offer [default: both]
    service: Option<Service>,
    /// A loopback address; port 0 takes any free port
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7070")]
    listen: String,
    /// The embedding service that the orchestrator calls [default: one in this process]
    #[arg(long, value_name = "URL")]
    embedding: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Service {
    Embedding,
    Orchestrator,
}

pub async fn run(args: Args, backend: &Backend) -> Result<()> {
    if backend.server.is_some() {
        return Err(Error::bad_input(
            "serve takes --listen, and --embedding for another embedding service; not --server",
        ));
    }
    let (health, health_service) = tonic_health::server::health_reporter();
    let reflection = tonic_reflection::server::Builder::configure()
        .register_encoded_file_descriptor_set(oncoprop_proto::DESCRIPTORS);
    let mut routes = Routes::new(health_service).add_service(reflection.build_v1().map_err(Error::failed)?);
    if args.service != Some(Service::Orchestrator) || args.embedding.is_none() {
        routes = routes.add_service(EmbeddingServiceServer::new(Embedding));
        health.set_service_status(embedding_service_server::SERVICE_NAME, ServingStatus::Serving).await;
    }
    if args.service != Some(Service::Embedding) {
        let remote = args.embedding.as_deref().map(backend::endpoint).transpose()?;
        let embedding = remote.map_or_else(backend::local_embedding, |endpoint| endpoint.connect_lazy());
        routes = routes.add_service(OrchestratorServiceServer::new(Orchestrator::new(backend.registry()?, embedding)));
        health.set_service_status(orchestrator_service_server::SERVICE_NAME, ServingStatus::Serving).await;
    }

    let unusable =
        |cause: &dyn std::fmt::Display| Error::bad_input(format!("cannot listen on {}: {cause}", args.listen));
    let addresses: Vec<_> = tokio::net::lookup_host(&args.listen).await.map_err(|error| unusable(&error))?.collect();
    if !addresses.iter().all(|address| address.ip().is_loopback()) {
        return Err(unusable(&"calls are neither authenticated nor encrypted, so only a loopback address is allowed"));
    }
    let listener = TcpListener::bind(&addresses[..]).await.map_err(|error| unusable(&error))?;
    let mut terminate = signal(SignalKind::terminate()).map_err(Error::failed)?;
    let mut interrupt = signal(SignalKind::interrupt()).map_err(Error::failed)?;
    tracing::info!("listening on http://{}", listener.local_addr().map_err(Error::failed)?);

    let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    let incoming = TcpIncoming::from(listener).with_nodelay(Some(true));
    let serving =
        backend::server().add_routes(routes).serve_with_incoming_shutdown(incoming, async { _ = stopped.await });
    let deadline = async {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
        tracing::info!("draining");
        drop(stop);
        tokio::time::sleep(DRAIN).await;
    };
    tokio::select! { ended = serving => ended.map_err(Error::failed), () = deadline => Ok(()) }
}
