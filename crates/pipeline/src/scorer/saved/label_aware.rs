//! The features that the run made from its labels. They stand in for columns that the user's table lacks.

use std::collections::HashMap;

use arrow_array::{Array, Int64Array};
use oncoprop_plugin::{RecordBatch, Result, table};

use crate::evidence::Evidence;

pub struct LabelAware {
    table: RecordBatch,
    /// For each fit, or under None for all alike: pairs of a row here and the row of that gene in the evidence.
    rows: HashMap<Option<i64>, Vec<(usize, usize)>>,
}

impl LabelAware {
    pub fn new(saved: RecordBatch, evidence: &Evidence) -> Result<Self> {
        let (mut rows, fits) = (HashMap::<_, Vec<_>>::new(), table::column::<Int64Array>(&saved, "fit").ok());
        for (from, gene) in table::texts(&saved, "gene")?.iter().enumerate() {
            let own = rows.entry(fits.map(|fits| fits.value(from))).or_default();
            own.extend(gene.and_then(|gene| Some((from, evidence.row(gene)?))));
        }
        Ok(Self { table: saved, rows })
    }

    pub fn column(&self, name: &str, fit: usize, genes: usize) -> Option<Vec<f64>> {
        let (saved, mut values) = (table::numbers(&self.table, name).ok()?, vec![f64::NAN; genes]);
        let rows = self.rows.get(&Some(fit as i64)).or_else(|| self.rows.get(&None))?;
        rows.iter().filter(|&&(from, _)| saved.is_valid(from)).for_each(|&(from, to)| values[to] = saved.value(from));
        Some(values)
    }
}
