use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, RecordBatch};
use arrow_buffer::ScalarBuffer;

use crate::{Error, Result, table};

/// Features by column, one row for each gene. NaN is a missing value. Clones share the data.
#[derive(Debug, Clone)]
pub struct Matrix {
    names: Arc<[String]>,
    columns: Vec<ScalarBuffer<f64>>,
}

impl Matrix {
    /// Takes one or more columns of equal length.
    pub fn new(names: impl Into<Arc<[String]>>, columns: Vec<impl Into<ScalarBuffer<f64>>>) -> Result<Self> {
        let (names, columns) = (names.into(), columns.into_iter().map(Into::into).collect::<Vec<_>>());
        if columns.is_empty() || names.len() != columns.len() || columns.iter().any(|c| c.len() != columns[0].len()) {
            return Err(Error::failed("a matrix needs one or more named columns of equal length"));
        }
        Ok(Self { names, columns })
    }

    /// Names the columns `x0`, `x1` and so on.
    pub fn unnamed(columns: Vec<Vec<f64>>) -> Result<Self> {
        Self::new((0..columns.len()).map(|j| format!("x{j}")).collect::<Vec<_>>(), columns)
    }

    pub fn rows(&self) -> usize {
        self.columns[0].len()
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn column(&self, index: usize) -> &[f64] {
        &self.columns[index]
    }

    pub fn columns(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.columns.iter().map(|column| &column[..])
    }

    /// A copy of these rows, in this order.
    pub fn take(&self, rows: &[u32]) -> Self {
        let columns = self.columns().map(|column| rows.iter().map(|&row| column[row as usize]).collect()).collect();
        Self { names: self.names.clone(), columns }
    }

    pub(crate) fn from_table(batch: &RecordBatch) -> Result<Self> {
        let names: Vec<_> = batch.schema().fields().iter().map(|field| field.name().clone()).collect();
        let columns =
            batch.columns().iter().map(|column| Ok(table::downcast::<Float64Array>(column)?.values().clone()));
        Self::new(names, columns.collect::<Result<Vec<_>>>()?)
    }

    pub(crate) fn to_table(&self) -> Result<RecordBatch> {
        let columns = self.columns.iter().map(|values| Arc::new(Float64Array::new(values.clone(), None)) as ArrayRef);
        table::new(self.names.iter().zip(columns))
    }
}
