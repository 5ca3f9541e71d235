//! Spans and metrics. Nothing that a client wrote gets into either, except a well-formed run id.

use std::time::Duration;

use metrics_exporter_prometheus::PrometheusBuilder;
use oncoprop_base::{Error, Result};
use oncoprop_proto::{RUN_HEADER, embedding_service_server, is_run_id, orchestrator_service_server};
use tokio::net::TcpListener;
use tonic::codegen::http::Request;
use tonic::service::Routes;
use tonic::transport::Server;
use tracing::Span;

use super::connections;
use super::gate::{Admits, Gate};

pub fn call(request: &Request<()>) -> Span {
    let known = [embedding_service_server::SERVICE_NAME, orchestrator_service_server::SERVICE_NAME];
    let service =
        known.into_iter().find(|name| request.uri().path().split('/').nth(1) == Some(name)).unwrap_or("other");
    metrics::counter!("oncoprop_calls_total", "service" => service).increment(1);
    let run_id = request.headers().get(RUN_HEADER).and_then(|id| id.to_str().ok()).filter(|id| is_run_id(id));
    tracing::info_span!("call", service, run_id)
}

/// `health` goes along, because Kubernetes' probes speak neither TLS nor tokens.
pub async fn serve_metrics(address: &str, health: Routes, most_connections: usize, patience: Duration) -> Result<()> {
    let listener = TcpListener::bind(address).await;
    let listener = listener.map_err(|error| Error::bad_input(format!("cannot serve metrics on {address}: {error}")))?;
    let recorder = PrometheusBuilder::new().install_recorder().map_err(Error::failed)?;
    metrics::gauge!("oncoprop_build_info", "version" => env!("CARGO_PKG_VERSION")).set(1);
    tracing::info!("metrics at http://{}/metrics", listener.local_addr().map_err(Error::failed)?);
    let routes = health.into_axum_router().route("/metrics", axum::routing::get(async move || recorder.render()));
    let routes = Gate { admits: Admits::Public, patience }.before(routes.into());
    let incoming = connections::accept(listener, most_connections, patience);
    tokio::spawn(Server::builder().accept_http1(true).serve_with_incoming(routes, incoming));
    Ok(())
}
