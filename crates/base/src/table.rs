//! Short ways to read and build Arrow tables.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, BooleanArray, Float64Array, Int64Array, RecordBatch, StringArray};

use crate::{Error, Result};

/// A table of these named columns.
pub fn new(columns: impl IntoIterator<Item = (impl AsRef<str>, ArrayRef)>) -> Result<RecordBatch> {
    Ok(RecordBatch::try_from_iter_with_nullable(columns.into_iter().map(|(name, column)| (name, column, true)))?)
}

pub fn of_texts(values: impl IntoIterator<Item = impl AsRef<str>>) -> ArrayRef {
    let mut column = arrow_array::builder::StringBuilder::new();
    values.into_iter().for_each(|value| column.append_value(value));
    Arc::new(column.finish())
}

/// Takes `f64` or `Option<f64>`. NaN becomes null.
pub fn of_numbers(values: impl IntoIterator<Item = impl Into<Option<f64>>>) -> ArrayRef {
    Arc::new(values.into_iter().map(|value| value.into().filter(|x| !x.is_nan())).collect::<Float64Array>())
}

pub fn of_counts(values: impl IntoIterator<Item = usize>) -> ArrayRef {
    Arc::new(Int64Array::from_iter_values(values.into_iter().map(|value| value as i64)))
}

pub fn of_flags(values: impl IntoIterator<Item = impl Into<Option<bool>>>) -> ArrayRef {
    Arc::new(values.into_iter().map(Into::into).collect::<BooleanArray>())
}

/// The column of this name, as an array of type `A`.
pub fn column<'a, A: Array + 'static>(table: &'a RecordBatch, name: &str) -> Result<&'a A> {
    let column = table.column_by_name(name).ok_or_else(|| Error::bad_input(format!("no column `{name}`")))?;
    downcast(column).map_err(|error| error.within(format!("column `{name}`")))
}

pub fn texts<'a>(table: &'a RecordBatch, name: &str) -> Result<&'a StringArray> {
    column(table, name)
}

pub fn numbers<'a>(table: &'a RecordBatch, name: &str) -> Result<&'a Float64Array> {
    column(table, name)
}

pub fn downcast<A: Array + 'static>(column: &ArrayRef) -> Result<&A> {
    column.as_any().downcast_ref().ok_or_else(|| Error::bad_input(format!("unexpected type {}", column.data_type())))
}
