//! A connection to a service, with the credentials that go with each call.

use std::sync::Arc;
use std::task::{Context, Poll};

use arrow_array::RecordBatch;
use tonic::body::Body;
use tonic::codegen::http::header::AUTHORIZATION;
use tonic::codegen::http::{self, HeaderMap, HeaderValue};
use tonic::codegen::{BoxFuture, Service};
use tonic::transport::Channel;
use tonic::{Code, Request, Status};

use crate::embed_request::Part;
use crate::embedding_service_client::EmbeddingServiceClient;
use crate::orchestrator_service_client::OrchestratorServiceClient;
use crate::stream::{Arriving, table_pieces};
use crate::{EmbedOptions, EmbedRequest, MESSAGE_BYTES};

/// Carries a run's id to the embedding service, for its logs.
pub const RUN_HEADER: &str = "oncoprop-run-id";
/// Names the caller, so that clients can take turns. It proves nothing.
pub const CLIENT_HEADER: &str = "oncoprop-client";

/// A shared secret, sent as `authorization: Bearer TOKEN`. It has no `Debug`, so that it cannot reach a log.
#[derive(Clone, PartialEq)]
pub struct Token(HeaderValue);

impl Token {
    /// `None` unless the text is printable ASCII without spaces.
    pub fn new(text: &str) -> Option<Self> {
        let mut value: HeaderValue = format!("Bearer {text}").parse().ok()?;
        value.set_sensitive(true);
        (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic())).then_some(Self(value))
    }

    pub fn admits(&self, headers: &HeaderMap) -> bool {
        // Hashes compare in constant time.
        headers
            .get(AUTHORIZATION)
            .is_some_and(|given| blake3::hash(given.as_bytes()) == blake3::hash(self.0.as_bytes()))
    }
}

pub type Orchestrator = OrchestratorServiceClient<Link>;

/// A channel, and the token that may go over it.
#[derive(Clone)]
pub struct Line {
    pub channel: Channel,
    pub token: Option<Token>,
}

#[derive(Clone)]
pub struct Link {
    line: Arc<dyn Fn() -> Line + Send + Sync>,
    client: Option<HeaderValue>,
}

impl Service<http::Request<Body>> for Link {
    type Response = http::Response<Body>;
    type Error = tonic::transport::Error;
    type Future = BoxFuture<Self::Response, Self::Error>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), Self::Error>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, mut request: http::Request<Body>) -> Self::Future {
        let Self { line, client } = self.clone();
        Box::pin(async move {
            let Line { mut channel, token } = line();
            request.headers_mut().extend(token.clone().map(|Token(value)| (AUTHORIZATION, value)));
            request.headers_mut().extend(client.map(|name| (http::HeaderName::from_static(CLIENT_HEADER), name)));
            std::future::poll_fn(|context| channel.poll_ready(context)).await?;
            let response = channel.call(request).await?;
            let is_refused =
                Status::from_header_map(response.headers()).is_some_and(|it| it.code() == Code::Unauthenticated);
            Ok(if is_refused && line().token != token {
                Status::unavailable("the server has just restarted; try again").into_http()
            } else {
                response
            })
        })
    }
}

impl Link {
    pub fn new(channel: Channel, token: Option<Token>) -> Self {
        let line = Line { channel, token };
        Self::changing(move || line.clone())
    }

    /// Asks for the line before each call.
    pub fn changing(line: impl Fn() -> Line + Send + Sync + 'static) -> Self {
        Self { line: Arc::new(line), client: None }
    }

    /// The server gets only a hash of the name.
    pub fn of_client(self, name: &str) -> Self {
        Self { client: blake3::hash(name.as_bytes()).to_hex()[..16].parse().ok(), ..self }
    }

    pub fn orchestrator(&self) -> Orchestrator {
        OrchestratorServiceClient::new(self.clone()).max_decoding_message_size(MESSAGE_BYTES)
    }

    /// Calls the embedding service with whole tables.
    pub async fn embed(
        &self,
        run_id: Option<&str>,
        options: EmbedOptions,
        [network, scores]: [&RecordBatch; 2],
        p_value_columns: &[String],
    ) -> Result<RecordBatch, Status> {
        let broken = |error: arrow_schema::ArrowError| Status::internal(error.to_string());
        let mut parts = vec![Part::Options(options)];
        parts.extend(p_value_columns.iter().cloned().map(Part::PValueColumn));
        let parts = (parts.into_iter())
            .chain(table_pieces(scores).map_err(broken)?.map(Part::Scores))
            .chain(table_pieces(network).map_err(broken)?.map(Part::Network));
        // Boxed, since the compiler cannot otherwise tell that the call may move between threads.
        let requests: Box<dyn Iterator<Item = _> + Send> =
            Box::new(parts.map(|part| EmbedRequest { part: Some(part) }));
        let mut request = Request::new(tokio_stream::iter(requests));
        if let Some(id) = run_id.and_then(|id| id.parse().ok()) {
            request.metadata_mut().insert(RUN_HEADER, id);
        }

        let mut responses = EmbeddingServiceClient::new(self.clone()).embed(request).await?.into_inner();
        let mut features = Arriving::default();
        while let Some(response) = responses.message().await? {
            features.push(response.features).map_err(broken)?;
        }
        features.finish().map_err(broken)
    }
}
