//! Tables and files as pieces that fit in a message.

use std::collections::VecDeque;

use arrow_array::RecordBatch;
use arrow_buffer::Buffer;
use arrow_ipc::reader::StreamDecoder;
use arrow_ipc::writer::{StreamEncoder, StreamWriter};
use arrow_schema::ArrowError;
use bytes::Bytes;

/// Well under gRPC's usual limit of 4 MiB for a message.
pub const PIECE_BYTES: usize = 1 << 20;

pub fn pieces(bytes: impl Into<Bytes>) -> impl Iterator<Item = Bytes> {
    let bytes = bytes.into();
    (0..bytes.len()).step_by(PIECE_BYTES).map(move |start| bytes.slice(start..bytes.len().min(start + PIECE_BYTES)))
}

/// The table as an Arrow IPC stream.
pub fn encode(table: &RecordBatch) -> Result<Vec<u8>, ArrowError> {
    let mut writer = StreamWriter::try_new(Vec::new(), &table.schema())?;
    writer.write(table)?;
    writer.into_inner()
}

/// The same stream in pieces, each copied from the table only when it is asked for.
pub fn table_pieces(table: &RecordBatch) -> Result<impl Iterator<Item = Bytes> + use<>, ArrowError> {
    let mut encoder = StreamEncoder::try_new(&table.schema())?;
    let mut buffers: VecDeque<Bytes> = encoder.encode(table)?.into_iter().map(Bytes::from).collect();
    buffers.extend(encoder.finish()?.into_iter().map(Bytes::from));
    Ok(std::iter::from_fn(move || {
        let mut piece = Vec::with_capacity(PIECE_BYTES);
        while let Some(buffer) = buffers.front_mut().filter(|_| piece.len() < PIECE_BYTES) {
            piece.extend_from_slice(&buffer.split_to(buffer.len().min(PIECE_BYTES - piece.len())));
            buffers.pop_front_if(|buffer| buffer.is_empty());
        }
        (!piece.is_empty()).then(|| piece.into())
    }))
}

/// A table that is decoded as its pieces arrive.
#[derive(Default)]
pub struct Arriving {
    decoder: StreamDecoder,
    batches: Vec<RecordBatch>,
}

impl Arriving {
    pub fn push(&mut self, piece: impl Into<Buffer>) -> Result<(), ArrowError> {
        let mut piece = piece.into();
        while let Some(batch) = self.decoder.decode(&mut piece)? {
            self.batches.push(batch);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<RecordBatch, ArrowError> {
        self.decoder.finish()?;
        let schema = self.decoder.schema().ok_or_else(|| ArrowError::IpcError("the stream is empty".into()))?;
        arrow_select::concat::concat_batches(&schema, &self.batches)
    }
}

pub fn decode(stream: &[u8]) -> Result<RecordBatch, ArrowError> {
    let mut table = Arriving::default();
    table.push(stream)?;
    table.finish()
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
        let pieces: Vec<Bytes> = table_pieces(&table).unwrap().collect();
        assert_eq!((pieces.len(), pieces[0].len()), (6, PIECE_BYTES));
        assert!(pieces.concat() == encode(&table).unwrap());
        let arrive = |pieces: &[Bytes]| {
            let mut table = Arriving::default();
            pieces.iter().try_for_each(|piece| table.push(piece.clone())).and_then(|()| table.finish())
        };
        assert_eq!(arrive(&pieces).unwrap(), table);
        assert!(arrive(&pieces[..5]).is_err() && arrive(&[]).is_err());
        assert_eq!(decode(&encode(&table.slice(0, 0)).unwrap()).unwrap(), table.slice(0, 0));
    }
}
