//! The embedding service: a network and scores in, the MoPro feature table out.

mod table;

use std::sync::Arc;

use oncoprop_proto::embed_request::Part;
use oncoprop_proto::embedding_service_server::EmbeddingService;
use oncoprop_proto::stream::{decode, encode, pieces};
use oncoprop_proto::{EmbedOptions, EmbedRequest, EmbedResponse};
use tonic::codegen::BoxStream;
use tonic::{Request, Response, Status, Streaming};

/// Both tables together. Thirty million edges take about 1 GiB.
const MOST_BYTES: usize = 4 << 30;

pub struct Embedding;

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
        let received = receive(request.into_inner()).await?;
        // This future is dropped when the client goes away, and the work watches for that.
        let waiting = Arc::new(());
        let watcher = Arc::downgrade(&waiting);
        let work = tokio::task::spawn_blocking(move || received.embed(&|| watcher.strong_count() == 0));
        let features = work.await.map_err(|error| Status::internal(error.to_string()))??;
        Ok(Response::new(Box::pin(tokio_stream::iter(pieces(features).map(|features| Ok(EmbedResponse { features }))))))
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
            return Err(Status::invalid_argument(format!("the tables pass the limit of {} GiB", MOST_BYTES >> 30)));
        }
    }
    Ok(received)
}

impl Received {
    fn embed(self, cancelled: &(dyn Fn() -> bool + Sync)) -> Result<Vec<u8>, Status> {
        let table = |name: &str, stream: Vec<u8>| {
            decode(&stream)
                .map_err(|error| Status::invalid_argument(format!("`{name}` is not an Arrow IPC stream: {error}")))
        };
        let (network, scores) = (table("network", self.network)?, table("scores", self.scores)?);
        let features = table::embed(&network, &scores, &self.p_value_columns, self.options, cancelled)?;
        encode(&features).map_err(|error| Status::internal(error.to_string()))
    }
}
