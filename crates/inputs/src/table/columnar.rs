//! Parquet and Arrow IPC as rows of text. A float's shortest spelling reads back exactly, so nothing is lost.

use std::collections::VecDeque;
use std::io::{BufReader, Read, Seek, SeekFrom};

use arrow_array::{RecordBatch, RecordBatchIterator, RecordBatchReader};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::ArrowError;
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::metadata::ParquetStatisticsPolicy;
use parquet::file::reader::{ChunkReader, Length};

use super::container::Container;
use super::guard::guarded;
use super::ipc::Sizes;
use super::record::{Record, Records};
use crate::source::Reader;
use crate::{Error, Result, Source, limits};

/// About how many cells are turned into text at once.
const CELLS_AT_ONCE: usize = 4096;
/// Few rows of Parquet at once, since a dictionary can make each of them as long as the limit.
const ROWS_AT_ONCE: usize = 128;
/// Each column of Parquet that is being read has a decoder and buffers of its own, of up to 100 kB.
const COLUMNS_AT_ONCE: usize = 256;

pub(super) fn parquet(source: &Source) -> Result<Container> {
    let damaged = |error| Error::damaged(source.name(), error);
    let file = ParquetFile { source: source.clone(), size: source.size()? };
    let options = ArrowReaderOptions::new()
        .with_column_stats_policy(ParquetStatisticsPolicy::SkipAll)
        .with_size_stats_policy(ParquetStatisticsPolicy::SkipAll);
    let footer = ArrowReaderMetadata::load(&file, options).map_err(damaged)?;
    let rows = footer.metadata().file_metadata().num_rows();
    if rows > limits::MUTATIONS as i64 {
        return Err(limits::exceeded(source.name(), limits::MUTATIONS, "rows"));
    }
    let chunks = footer.metadata().row_groups().iter().flat_map(|group| group.columns());
    if chunks.clone().any(|chunk| matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO)) {
        return Err(Error::new(source.name(), "it is compressed with Brotli or LZO", "Write it with Snappy or zstd"));
    }
    let unpacked = chunks.fold(0_u64, |sum, chunk| sum.saturating_add(chunk.uncompressed_size() as u64));
    limits::check_unpacked(source.name(), source.size()?, unpacked)?;
    let reader = |columns: ProjectionMask| {
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(file.clone(), footer.clone());
        builder.with_projection(columns).with_batch_size(ROWS_AT_ONCE).build()
    };
    let width = footer.schema().fields().len();
    if !(1..=ROWS_AT_ONCE as i64).contains(&rows) || !(COLUMNS_AT_ONCE..=limits::COLUMNS).contains(&width) {
        return container(source, "Parquet", reader(ProjectionMask::all()).map_err(damaged)?);
    }
    // A short and wide table is far smaller than the decoders of all its columns.
    let whole = || {
        let mut columns = Vec::with_capacity(width);
        for start in (0..width).step_by(COLUMNS_AT_ONCE) {
            let some = ProjectionMask::roots(footer.parquet_schema(), start..width.min(start + COLUMNS_AT_ONCE));
            columns.extend(reader(some)?.next().transpose()?.iter().flat_map(RecordBatch::columns).cloned());
        }
        RecordBatch::try_new(footer.schema().clone(), columns)
    };
    let whole = whole().map_err(|error: ArrowError| Error::damaged(source.name(), error))?;
    container(source, "Parquet", RecordBatchIterator::new([Ok(whole)], footer.schema().clone()))
}

pub(super) fn arrow_file(source: &Source) -> Result<Container> {
    Sizes::new(source)?.check_file()?;
    let reader = FileReader::try_new_buffered(source.reader()?, None);
    container(source, "Arrow", reader.map_err(|error| Error::damaged(source.name(), error))?)
}

pub(super) fn arrow_stream(source: &Source) -> Result<Container> {
    Sizes::new(source)?.check_stream()?;
    let reader = StreamReader::try_new_buffered(source.reader()?, None);
    container(source, "Arrow", reader.map_err(|error| Error::damaged(source.name(), error))?)
}

fn container(source: &Source, format: &str, batches: impl RecordBatchReader + Send + 'static) -> Result<Container> {
    let schema = batches.schema();
    if !(1..=limits::COLUMNS).contains(&schema.fields().len()) {
        let cause = format!("it has {} columns, and 1 to {} are accepted", schema.fields().len(), limits::COLUMNS);
        return Err(Error::new(source.name(), cause, "Check that this is the right file"));
    }
    let columns = schema.fields().iter().map(|field| field.name().clone()).collect();
    let records = Batches {
        name: source.name().to_owned(),
        batch: RecordBatch::new_empty(schema),
        batches: Box::new(batches),
        next_row: 0,
        rows_read: 0,
        bytes_read: 0,
        ready: VecDeque::new(),
    };
    Ok(Container { records: Box::new(records), format: format.to_owned(), columns: Some(columns) })
}

struct Batches {
    name: String,
    batches: Box<dyn RecordBatchReader + Send>,
    batch: RecordBatch,
    next_row: usize,
    rows_read: u32,
    bytes_read: u64,
    ready: VecDeque<Record>,
}

impl Batches {
    /// Leaves `ready` empty only at the end.
    fn fill(&mut self) -> Result<()> {
        let damaged = |error| Error::damaged(&self.name, error);
        while self.next_row == self.batch.num_rows() {
            let Some(batch) = self.batches.next() else { return Ok(()) };
            self.batch = batch.map_err(damaged)?;
            self.next_row = 0;
        }
        let options = FormatOptions::new();
        // A column that cannot be written as text, such as a time in a named zone, holds no gene or score.
        let columns: Vec<_> =
            self.batch.columns().iter().map(|column| ArrayFormatter::try_new(column, &options).ok()).collect();
        let end = self.batch.num_rows().min(self.next_row + CELLS_AT_ONCE.div_ceil(columns.len()));
        for row in self.next_row..end {
            self.rows_read += 1;
            let mut record = Record { line: self.rows_read, ..Record::default() };
            for column in &columns {
                let start = record.text.len() as u32;
                if let Some(column) = column {
                    column.value(row).write(&mut record.text).map_err(damaged)?;
                }
                if record.text.len() > limits::LINE_BYTES {
                    return Err(limits::too_large(&self.name, limits::LINE_BYTES as u64, "the row").at(record.line));
                }
                record.cells.push((start, record.text.len() as u32));
            }
            self.bytes_read += (record.text.len() + columns.len()) as u64;
            self.ready.push_back(record);
        }
        self.next_row = end;
        // Nulls and dictionaries let a small file hold any amount.
        if self.rows_read as usize > limits::MUTATIONS {
            return Err(limits::exceeded(&self.name, limits::MUTATIONS, "rows"));
        }
        limits::check_unpacked(&self.name, u64::MAX, self.bytes_read)
    }
}

impl Records for Batches {
    fn read(&mut self, record: &mut Record) -> Result<bool> {
        if self.ready.is_empty() {
            guarded(&self.name.clone(), || self.fill())?;
        }
        Ok(self.ready.pop_front().map(|next| *record = next).is_some())
    }
}

#[derive(Clone)]
struct ParquetFile {
    source: Source,
    size: u64,
}

impl Length for ParquetFile {
    fn len(&self) -> u64 {
        self.size
    }
}

impl ChunkReader for ParquetFile {
    type T = BufReader<Box<dyn Reader>>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        let mut reader = self.source.reader().map_err(|error| ParquetError::External(error.into()))?;
        reader.seek(SeekFrom::Start(start))?;
        Ok(BufReader::new(reader))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        if start.saturating_add(length as u64) > self.size {
            return Err(ParquetError::EOF("a page ends past the end of the file".to_owned()));
        }
        let mut bytes = vec![0; length];
        self.get_read(start)?.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
