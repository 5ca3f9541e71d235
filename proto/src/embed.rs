use arrow_array::RecordBatch;
use arrow_schema::ArrowError;
use tonic::Status;
use tonic::transport::Channel;

use crate::embed_request::Part;
use crate::embedding_service_client::EmbeddingServiceClient;
use crate::stream::{decode, encode, pieces};
use crate::{EmbedOptions, EmbedRequest};

/// Calls the embedding service with whole tables.
pub async fn embed(
    channel: Channel,
    options: EmbedOptions,
    network: &RecordBatch,
    scores: &RecordBatch,
    p_value_columns: Vec<String>,
) -> Result<RecordBatch, Status> {
    let broken = |error: ArrowError| Status::internal(error.to_string());
    let mut parts = vec![Part::Options(options)];
    parts.extend(p_value_columns.into_iter().map(Part::PValueColumn));
    parts.extend(pieces(encode(scores).map_err(broken)?).map(Part::Scores));
    parts.extend(pieces(encode(network).map_err(broken)?).map(Part::Network));
    let requests = tokio_stream::iter(parts.into_iter().map(|part| EmbedRequest { part: Some(part) }));

    let mut responses = EmbeddingServiceClient::new(channel).embed(requests).await?.into_inner();
    let mut features = Vec::new();
    while let Some(response) = responses.message().await? {
        features.extend_from_slice(&response.features);
    }
    decode(&features).map_err(broken)
}
