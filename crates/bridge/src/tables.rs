//! Tables as Arrow streams, in the plain types that both sides understand.

use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, RecordBatch};
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::DataType;
use oncoprop_plugin::{Error, Result, table};

pub fn encode(table: &RecordBatch) -> Result<Vec<u8>> {
    // With some to spare for the headers, since growing would copy it all.
    let room = Vec::with_capacity(table.get_array_memory_size() * 9 / 8);
    let mut writer = StreamWriter::try_new(room, table.schema_ref())?;
    writer.write(table)?;
    Ok(writer.into_inner()?)
}

pub fn decode(stream: &[u8]) -> Result<RecordBatch> {
    let read = || {
        let reader = StreamReader::try_new(stream, None)?;
        arrow_select::concat::concat_batches(&reader.schema(), &reader.collect::<Result<Vec<_>, _>>()?)
    };
    read().map_err(|error| Error::failed(format!("it gave a table that is not an Arrow stream ({error})")))
}

/// Every kind of text becomes utf8, and every number int64 or float64. NaN becomes null, since neither pandas nor R
/// keeps the two well apart.
pub fn plain(column: &ArrayRef) -> Result<ArrayRef> {
    match column.data_type() {
        DataType::Dictionary(_, values) => plain(&arrow_cast::cast(column, values)?),
        DataType::LargeUtf8 | DataType::Utf8View | DataType::Null => Ok(arrow_cast::cast(column, &DataType::Utf8)?),
        own if own.is_integer() => Ok(arrow_cast::cast(column, &DataType::Int64)?),
        own if own.is_floating() => numbers(column),
        _ => Ok(column.clone()),
    }
}

/// As float64, with null for NaN.
pub fn numbers(column: &ArrayRef) -> Result<ArrayRef> {
    let own = column.data_type();
    // An empty or wholly missing column has whatever type its language guessed.
    if !own.is_numeric() && *own != DataType::Boolean && column.logical_null_count() < column.len() {
        return Err(Error::failed(format!("it holds {own} and not numbers")));
    }
    let cast = arrow_cast::cast(column, &DataType::Float64)?;
    let values = table::downcast::<Float64Array>(&cast)?.iter().map(|value| value.filter(|x| !x.is_nan()));
    Ok(Arc::new(Float64Array::from_iter(values)))
}
