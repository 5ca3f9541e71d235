//! The gRPC face: receives a job's input, runs it off the async threads, and streams what it reports.

use std::sync::Arc;

use oncoprop_host::{Cancel, Registry};
use oncoprop_plugin::{Error, Result};
use oncoprop_proto::orchestrator_service_server::OrchestratorService;
use oncoprop_proto::{
    self as proto, Event, ExtractRequest, ExtractResponse, ListPluginsRequest, ListPluginsResponse, ListRecipesRequest,
    ListRecipesResponse, RankRequest, RankResponse, extract_request, rank_request,
};
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;
use tonic::codegen::BoxStream;
use tonic::transport::Channel;
use tonic::{Request, Response, Status, Streaming};

use crate::inputs::Uploads;
use crate::job::Job;
use crate::{extract, rank, recipe};

/// A status travels in a header, and clients refuse long headers.
const MESSAGE_CHARACTERS: usize = 2000;

pub struct Orchestrator {
    registry: Arc<Registry>,
    embedding: Channel,
}

impl Orchestrator {
    /// `embedding` leads to an embedding service.
    pub fn new(registry: Registry, embedding: Channel) -> Self {
        Self { registry: Arc::new(registry), embedding }
    }

    fn start<R: Send + 'static>(
        &self,
        respond: fn(Option<Event>) -> R,
        work: impl FnOnce(&Job) -> Result<()> + Send + 'static,
    ) -> Response<BoxStream<R>> {
        let (events, received) = mpsc::channel(16);
        let cancel = Cancel::default();
        let job = Job::new(self.registry.clone(), self.embedding.clone(), events.clone(), cancel.clone());
        tokio::spawn(async move {
            tokio::select! {
                ended = tokio::task::spawn_blocking(move || work(&job)) => {
                    if let Err(error) = ended.unwrap_or_else(|panic| Err(Error::failed(panic))) {
                        // If the client has gone, there is nobody to tell.
                        let _ = events.send(Err(status(error))).await;
                    }
                }
                () = events.closed() => cancel.set(),
            }
        });
        Response::new(Box::pin(ReceiverStream::new(received).map(move |event| event.map(|event| respond(Some(event))))))
    }
}

fn status(error: Error) -> Status {
    let message: String = error.to_string().chars().take(MESSAGE_CHARACTERS).collect();
    match error {
        Error::BadInput(_) => Status::invalid_argument(message),
        Error::Failed(_) => Status::internal(message),
        Error::Cancelled => Status::cancelled(message),
    }
}

#[tonic::async_trait]
impl OrchestratorService for Orchestrator {
    type RankStream = BoxStream<RankResponse>;
    type ExtractStream = BoxStream<ExtractResponse>;

    async fn rank(&self, request: Request<Streaming<RankRequest>>) -> Result<Response<Self::RankStream>, Status> {
        let (mut requests, mut options, mut uploads) = (request.into_inner(), Default::default(), Uploads::default());
        while let Some(request) = requests.message().await? {
            match request.part {
                Some(rank_request::Part::Options(given)) => options = given,
                Some(rank_request::Part::Upload(upload)) => uploads.add(upload).map_err(status)?,
                None => {}
            }
        }
        Ok(self.start(|event| RankResponse { event }, |job| rank::run(job, options, uploads)))
    }

    async fn extract(
        &self,
        request: Request<Streaming<ExtractRequest>>,
    ) -> Result<Response<Self::ExtractStream>, Status> {
        let (mut requests, mut options, mut uploads) = (request.into_inner(), Default::default(), Uploads::default());
        while let Some(request) = requests.message().await? {
            match request.part {
                Some(extract_request::Part::Options(given)) => options = given,
                Some(extract_request::Part::Upload(upload)) => uploads.add(upload).map_err(status)?,
                None => {}
            }
        }
        Ok(self.start(|event| ExtractResponse { event }, |job| extract::run(job, options, uploads)))
    }

    async fn list_plugins(&self, _: Request<ListPluginsRequest>) -> Result<Response<ListPluginsResponse>, Status> {
        let plugins = self.registry.entries().map(|entry| {
            let description = entry.handle.description();
            Ok(proto::Plugin {
                name: description.name.clone(),
                description: serde_json::to_string(description).map_err(|error| Status::internal(error.to_string()))?,
                library: entry.library_name().unwrap_or_default(),
            })
        });
        Ok(Response::new(ListPluginsResponse { plugins: plugins.collect::<Result<_, Status>>()? }))
    }

    async fn list_recipes(&self, _: Request<ListRecipesRequest>) -> Result<Response<ListRecipesResponse>, Status> {
        let recipes = recipe::BUILT_IN.iter().map(|&(name, text)| {
            Ok(proto::Recipe {
                name: name.into(),
                text: text.into(),
                summary: recipe::Recipe::read(None, name)?.summary,
            })
        });
        Ok(Response::new(ListRecipesResponse { recipes: recipes.collect::<Result<_>>().map_err(status)? }))
    }
}
