//! Checks all the configuration, binds, serves, and drains with a deadline.

mod connections;
mod gate;
mod guard;
mod observe;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use oncoprop_base::{Error, Result};
use oncoprop_embedding::Embedding;
use oncoprop_kubernetes::Jobs;
use oncoprop_orchestrator::{Children, Cluster, Executor, Limits, Orchestrator};
use oncoprop_proto::embedding_service_server::{self, EmbeddingServiceServer};
use oncoprop_proto::orchestrator_service_server;
use oncoprop_store::{Claim, LONGEST_LEASE};

use tokio::signal::unix::{SignalKind, signal};
use tonic::service::Routes;
use tonic_health::ServingStatus;

use crate::backend::{Backend, open_store, orchestrator_service};
use crate::transport::from_status;
use gate::Gate;
use guard::Guard;

const DEFAULT_STORE: &str = "oncoprop-store";
/// How long calls such as downloads get after the runs have stopped, at the least.
const LAST_CALLS: Duration = Duration::from_secs(3);
/// Anyone may send one, and it holds only a service's name.
const HEALTH_REQUEST_BYTES: usize = 1024;

#[derive(clap::Args)]
pub struct Args {
    /// The one service to offer [default: both]
    service: Option<Service>,
    /// Port 0 takes any free port. An address beyond loopback needs TLS, and a token or --tls-client-ca
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7070")]
    listen: String,
    /// The embedding service that runs call [default: each has its own]
    #[arg(long, value_name = "URL")]
    embedding: Option<String>,
    /// Admit only clients whose certificate this authority signed
    #[arg(long, value_name = "PEM", requires = "tls_cert")]
    tls_client_ca: Option<PathBuf>,
    /// Serve Prometheus metrics at /metrics and gRPC health here, without TLS or a token
    #[arg(long, value_name = "ADDR")]
    metrics_listen: Option<String>,
    /// Spread each ranking over Kubernetes Indexed Jobs made from this manifest
    #[arg(long, value_name = "FILE")]
    job_template: Option<PathBuf>,
    /// The most pods that one stage is divided among
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = at_least_one(), requires = "job_template")]
    shards: u16,
    /// How long after a kill the next server has to wait for a store in S3
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = time_up_to(LONGEST_LEASE))]
    lease_time: Duration,

    /// Runs computed at once
    #[arg(long, value_name = "N", default_value_t = Limits::default().running as u16, value_parser = at_least_one(), help_heading = LIMITS)]
    max_runs: u16,
    /// Runs that one client may leave waiting besides those, as with --detach
    #[arg(long, value_name = "N", default_value_t = Limits::default().queued as u16, help_heading = LIMITS)]
    max_queue: u16,
    /// Uploads and downloads at once
    #[arg(long, value_name = "N", default_value_t = Limits::default().transfers as u16, value_parser = at_least_one(), help_heading = LIMITS)]
    max_transfers: u16,
    /// The size of one uploaded file
    #[arg(long, value_name = "MIB", default_value_t = (Limits::default().upload_bytes >> 20) as u32, help_heading = LIMITS)]
    max_upload: u32,
    /// The memory of one run
    #[arg(long, value_name = "MIB", default_value_t = 8192, help_heading = LIMITS)]
    run_memory: u32,
    /// The time of one run, such as 90s or 2h
    #[arg(long, value_name = "TIME", default_value = "6h", value_parser = humantime::parse_duration, help_heading = LIMITS)]
    run_timeout: Duration,
    /// How long a connection may go unused, and a transfer may stall
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = time_up_to(Duration::from_hours(24)), help_heading = LIMITS)]
    idle_timeout: Duration,
    /// How long running work gets to finish after SIGTERM; the rest is resumed by the next server
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = humantime::parse_duration, help_heading = LIMITS)]
    drain_timeout: Duration,
}

const LIMITS: &str = "Limits";

fn at_least_one() -> impl clap::builder::TypedValueParser<Value = u16> {
    clap::value_parser!(u16).range(1..)
}

/// Parses a time from a second to `longest`.
fn time_up_to(longest: Duration) -> impl Fn(&str) -> Result<Duration, String> + Clone {
    move |text| {
        let time = humantime::parse_duration(text).map_err(|error| error.to_string())?;
        let is_usable = (Duration::from_secs(1)..=longest).contains(&time);
        is_usable.then_some(time).ok_or(format!("it must be from 1s to {}", humantime::format_duration(longest)))
    }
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
    crate::backend::keep_files_private();
    let guard = Guard::new(&backend.credentials, args.tls_client_ca.as_deref())?;
    let server = guard.server()?.trace_fn(observe::call);
    args.embedding.iter().try_for_each(|url| backend.credentials.connect_later(url).map(drop))?;
    let listener = guard.bind(&args.listen).await?;
    let address = listener.local_addr().map_err(Error::failed)?;
    let (admits, own_token) = guard.admits(address)?;
    let most_connections = connections::affordable()?;
    let [terminate, interrupt] = [SignalKind::terminate(), SignalKind::interrupt()].map(signal);
    let (mut terminate, mut interrupt) = (terminate.map_err(Error::failed)?, interrupt.map_err(Error::failed)?);

    let (health, health_service) = tonic_health::server::health_reporter();
    let health_service = health_service.max_decoding_message_size(HEALTH_REQUEST_BYTES);
    health.set_service_status("", ServingStatus::NotServing).await;
    if let Some(address) = &args.metrics_listen {
        observe::serve_metrics(address, Routes::new(health_service.clone()), most_connections / 8, args.idle_timeout)
            .await?;
    }
    let reflection = || {
        let files = tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(oncoprop_proto::DESCRIPTORS);
        files.register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let mut routes = Routes::new(health_service)
        .add_service(reflection().build_v1().map_err(Error::failed)?)
        .add_service(reflection().build_v1alpha().map_err(Error::failed)?);
    let mut services = vec![""];
    if args.service != Some(Service::Orchestrator) || args.embedding.is_none() {
        routes = routes.add_service(EmbeddingServiceServer::new(Embedding::default()));
        services.push(embedding_service_server::SERVICE_NAME);
    }
    let mut orchestrator = None;
    if args.service != Some(Service::Embedding) {
        let (started, _) = orchestrator.insert(start_orchestrator(&args, backend, most_connections).await?);
        routes = routes.add_service(orchestrator_service(started.clone()));
        services.push(orchestrator_service_server::SERVICE_NAME);
    }
    let report = async |status| {
        for service in &services {
            health.set_service_status(service, status).await;
        }
    };
    report(ServingStatus::Serving).await;

    tracing::info!("listening on {}://{address}", guard.scheme());
    let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    let incoming = connections::accept(listener, most_connections, args.idle_timeout);
    let routes = Gate { admits, patience: args.idle_timeout }.before(routes);
    let serving = server.serve_with_incoming_shutdown(routes, incoming, async { _ = stopped.await });
    let draining = async {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
        tracing::info!("draining");
        let start = tokio::time::Instant::now();
        report(ServingStatus::NotServing).await;
        if let Some((orchestrator, _)) = &orchestrator {
            orchestrator.drain(args.drain_timeout).await;
        }
        // The token goes while the port is still ours, so that whoever takes it next is not sent one that works.
        drop((own_token, stop));
        tokio::time::sleep(args.drain_timeout.saturating_sub(start.elapsed()).max(LAST_CALLS)).await;
    };
    let serve = async {
        tokio::select! { ended = serving => ended.map_err(Error::failed), () = draining => Ok(()) }
    };
    match &orchestrator {
        Some((_, claim)) => claim.hold_during(serve).await.map_err(Error::failed)?,
        None => serve.await,
    }
}

/// Also gives the claim on the store, to be held while the server runs.
async fn start_orchestrator(args: &Args, backend: &Backend, most_connections: usize) -> Result<(Orchestrator, Claim)> {
    if let Some(folder) = backend.plugin_dir.iter().find(|folder| !folder.is_dir()) {
        return Err(Error::bad_input(format!("the plugin folder {} does not exist", folder.display())));
    }
    let location = backend.store.clone().unwrap_or(DEFAULT_STORE.into());
    let mut store = open_store(&location).await?;
    tracing::info!(store = location, "claiming the store");
    let claim = store.claim(args.lease_time).await.map_err(|error| match error {
        oncoprop_store::Error::Taken => Error::bad_input(format!("cannot use {location} as a store: {error}")),
        _ => Error::failed(error),
    })?;
    tracing::info!(store = location, "keeping runs");

    let (program, backend) =
        (std::env::current_exe().map_err(Error::failed)?, Backend { store: Some(location), ..backend.clone() });
    let (embedding, memory) = (args.embedding.clone(), args.run_memory);
    let command = move || {
        let mut child = Command::new(&program);
        child.args(["worker", "--attached"]).arg(format!("--memory={memory}"));
        backend.pass_to(child.args(embedding.iter().map(|url| format!("--embedding={url}"))));
        child
    };
    let limits = Limits {
        running: args.max_runs.into(),
        queued: args.max_queue.into(),
        transfers: args.max_transfers.into(),
        // Each may have a connection of its own, and some must be left for short calls.
        watchers: Limits::default().watchers.min(most_connections / 2),
        upload_bytes: u64::from(args.max_upload) << 20,
        run_time: args.run_timeout,
    };
    let children = Children::new(command);
    let executor = match &args.job_template {
        None => Executor::Children(children),
        Some(template) => {
            let jobs = Jobs::connect(template).await.map_err(Error::bad_input)?;
            Executor::Cluster(Box::new(Cluster { children, jobs, shards: args.shards.into() }))
        }
    };
    Ok((Orchestrator::start(store, executor, limits).await.map_err(from_status)?, claim))
}
