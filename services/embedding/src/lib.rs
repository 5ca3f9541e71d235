//! The embedding service: a network and scores in, the MoPro feature table out.

use std::sync::Arc;
use std::time::Instant;

use arrow_array::RecordBatch;
use oncoprop_inputs::Source;
use oncoprop_inputs::table::whole;
use oncoprop_network::{Error, mopro};
use oncoprop_proto::embed_request::Part;
use oncoprop_proto::embedding_service_server::EmbeddingService;
use oncoprop_proto::status::{busy, invalid};
use oncoprop_proto::stream::table_pieces;
use oncoprop_proto::{EmbedOptions, EmbedRequest, EmbedResponse};
use tokio::sync::Semaphore;
use tonic::codegen::BoxStream;
use tonic::{Request, Response, Status, Streaming};

/// Both tables together. Thirty million edges take about 1 GiB.
const MOST_BYTES: usize = 2 << 30;
/// One call keeps every core busy, so more at once would only add memory.
const MOST_CALLS: usize = 4;

pub struct Embedding {
    calls: Arc<Semaphore>,
}

impl Default for Embedding {
    fn default() -> Self {
        Self { calls: Arc::new(Semaphore::new(MOST_CALLS)) }
    }
}

#[derive(Default)]
struct Received {
    options: EmbedOptions,
    network: Vec<u8>,
    scores: Vec<u8>,
    p_value_columns: Vec<String>,
}

#[tonic::async_trait]
impl EmbeddingService for Embedding {
    type EmbedStream = BoxStream<EmbedResponse>;

    async fn embed(&self, request: Request<Streaming<EmbedRequest>>) -> Result<Response<Self::EmbedStream>, Status> {
        let place = self.calls.clone().try_acquire_owned().map_err(|_| busy("the embedding service is busy"))?;
        let received = receive(request.into_inner()).await?;
        let start = Instant::now();
        // This future is dropped when the client goes away or its deadline passes, and the work watches for that.
        let waiting = Arc::new(());
        let watcher = Arc::downgrade(&waiting);
        let work = tokio::task::spawn_blocking(move || (received.embed(&|| watcher.strong_count() == 0), place));
        let (features, place) = work.await.map_err(internal)?;
        tracing::info!(seconds = start.elapsed().as_secs_f64(), ok = features.is_ok(), "embedded");
        let responses = table_pieces(&features?).map_err(internal)?.map(move |features| {
            // The result is in memory until its last piece has gone.
            let _held = &place;
            Ok(EmbedResponse { features })
        });
        Ok(Response::new(Box::pin(tokio_stream::iter(responses))))
    }
}

async fn receive(mut requests: Streaming<EmbedRequest>) -> Result<Received, Status> {
    let (mut received, mut names) = (Received::default(), 0);
    while let Some(request) = requests.message().await? {
        match request.part {
            Some(Part::Options(options)) => received.options = options,
            Some(Part::Network(piece)) => received.network.extend_from_slice(&piece),
            Some(Part::Scores(piece)) => received.scores.extend_from_slice(&piece),
            Some(Part::PValueColumn(name)) => {
                names += size_of::<String>() + name.len();
                received.p_value_columns.push(name);
            }
            None => {}
        }
        if received.network.len() + received.scores.len() + names > MOST_BYTES {
            return Err(Status::resource_exhausted(format!("the tables pass the limit of {} GiB", MOST_BYTES >> 30)));
        }
    }
    Ok(received)
}

impl Received {
    fn embed(self, cancelled: &(dyn Fn() -> bool + Sync)) -> Result<RecordBatch, Status> {
        let table =
            |name, stream| whole::arrow_stream(&Source::from_bytes(name, stream)).map_err(|error| invalid(name, error));
        let (network, scores) = (table("network", self.network)?, table("scores", self.scores)?);
        mopro::embed_tables(network, &scores, &self.p_value_columns, self.options.resolve()?, cancelled).map_err(status)
    }
}

fn status(error: Error) -> Status {
    match error {
        Error::Cancelled => Status::cancelled("cancelled"),
        Error::Table(table, problem) => invalid(table, problem),
        Error::Column(..) | Error::Weight { .. } => invalid("network", error),
        Error::Reach | Error::TooLarge { .. } => invalid("options", error),
        Error::Overflow => invalid("scores", error),
    }
}

fn internal(error: impl ToString) -> Status {
    Status::internal(error.to_string())
}
