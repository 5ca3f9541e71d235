//! Arrow and Parquet as they are, for tables whose layout a program has fixed.

use std::io::Read;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_ipc::reader::StreamReader;
use parquet::arrow::arrow_reader::ParquetRecordBatchReader;

use super::guard::guarded;
use super::ipc::Sizes;
use crate::{Error, Result, Source, limits};

pub fn arrow_stream(source: &Source) -> Result<RecordBatch> {
    guarded(source.name(), || {
        Sizes::new(source)?.check_stream()?;
        join(source, StreamReader::try_new_buffered(source.reader()?, None))
    })
}

pub fn parquet(source: &Source) -> Result<RecordBatch> {
    let mut bytes = Vec::new();
    source.reader()?.read_to_end(&mut bytes).map_err(|error| Error::unreadable(source.name(), error))?;
    guarded(source.name(), || join(source, ParquetRecordBatchReader::try_new(bytes::Bytes::from(bytes), 1024)))
}

fn join(source: &Source, reader: Result<impl RecordBatchReader, impl std::fmt::Display>) -> Result<RecordBatch> {
    let damaged = |error| Error::damaged(source.name(), error);
    let reader = reader.map_err(|error| Error::damaged(source.name(), error))?;
    let (schema, mut batches, mut rows) = (reader.schema(), Vec::new(), 0_usize);
    for batch in reader {
        let batch = batch.map_err(damaged)?;
        // A column of nulls takes no bytes, however long it is.
        rows = rows.saturating_add(batch.num_rows());
        if rows.saturating_mul(schema.fields().len().max(1)) > limits::CELLS {
            return Err(limits::exceeded(source.name(), limits::CELLS, "values"));
        }
        batches.push(batch);
    }
    arrow_select::concat::concat_batches(&schema, &batches).map_err(damaged)
}
