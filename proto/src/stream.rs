//! Tables and files as pieces that fit in a message.

use arrow_array::RecordBatch;
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::ArrowError;
use bytes::Bytes;
use tonic::{Status, Streaming};

/// Well under gRPC's usual limit of 4 MiB for a message.
pub const PIECE_BYTES: usize = 1 << 20;

pub fn pieces(bytes: impl Into<Bytes>) -> impl Iterator<Item = Bytes> {
    let bytes = bytes.into();
    (0..bytes.len()).step_by(PIECE_BYTES).map(move |start| bytes.slice(start..bytes.len().min(start + PIECE_BYTES)))
}

/// A client's next message. One that stalls may not keep its place on the server for ever.
pub async fn next<T>(requests: &mut Streaming<T>) -> Result<Option<T>, Status> {
    let stalled = |_| Status::deadline_exceeded("nothing was sent for a minute");
    tokio::time::timeout(std::time::Duration::from_secs(60), requests.message()).await.map_err(stalled)?
}

/// The table as an Arrow IPC stream.
pub fn encode(table: &RecordBatch) -> Result<Vec<u8>, ArrowError> {
    let mut writer = StreamWriter::try_new(Vec::new(), &table.schema())?;
    writer.write(table)?;
    writer.into_inner()
}

pub fn decode(stream: &[u8]) -> Result<RecordBatch, ArrowError> {
    let reader = StreamReader::try_new(stream, None)?;
    let schema = reader.schema();
    arrow_select::concat::concat_batches(&schema, &reader.collect::<Result<Vec<_>, _>>()?)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow_array::Float64Array;

    use super::*;

    #[test]
    fn a_table_larger_than_a_message_survives_the_trip() {
        let column = Arc::new(Float64Array::from_iter_values((0..700_000).map(f64::from)));
        let table = RecordBatch::try_from_iter([("x", column as _)]).unwrap();
        let pieces: Vec<Bytes> = pieces(encode(&table).unwrap()).collect();
        assert_eq!((pieces.len(), pieces[0].len()), (6, PIECE_BYTES));
        assert_eq!(decode(&pieces.concat()).unwrap(), table);
    }
}
