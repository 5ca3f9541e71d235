//! The features that each fit made from its own training labels. They stand in for columns that the user's table lacks.

use std::collections::HashMap;

use arrow_array::{Array, Int64Array};
use oncoprop_plugin::{RecordBatch, Result, table};

use crate::evidence::Evidence;

pub struct LabelAware {
    table: RecordBatch,
    /// For each fit, pairs of a row here and the row of that gene in the evidence.
    rows: HashMap<i64, Vec<(usize, usize)>>,
}

impl LabelAware {
    pub fn new(saved: RecordBatch, evidence: &Evidence) -> Result<Self> {
        let mut rows: HashMap<_, Vec<_>> = HashMap::new();
        let keys = table::column::<Int64Array>(&saved, "fit")?.values().iter().zip(table::texts(&saved, "gene")?);
        for (from, (&fit, gene)) in keys.enumerate() {
            rows.entry(fit).or_default().extend(gene.and_then(|gene| Some((from, evidence.row(gene)?))));
        }
        Ok(Self { table: saved, rows })
    }

    pub fn column(&self, name: &str, fit: usize, genes: usize) -> Option<Vec<f64>> {
        let (saved, mut values) = (table::numbers(&self.table, name).ok()?, vec![f64::NAN; genes]);
        let rows = self.rows.get(&(fit as i64))?.iter().filter(|&&(from, _)| saved.is_valid(from));
        rows.for_each(|&(from, to)| values[to] = saved.value(from));
        Some(values)
    }
}
