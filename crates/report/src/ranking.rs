//! The ranked genes. A gene's place is its rank less one.

use arrow_array::BooleanArray;
use foldhash::HashMap;
use oncoprop_base::{RecordBatch, Result, table};

pub struct Ranking<'a> {
    pub genes: Vec<&'a str>,
    pub scores: &'a [f64],
    pub known: Vec<bool>,
    pub called: Vec<bool>,
    /// Whether a test of its own mutations calls it. All are false if the ranking does not say.
    pub supported: Vec<bool>,
    places: HashMap<&'a str, usize>,
}

impl<'a> Ranking<'a> {
    pub fn new(ranking: &'a RecordBatch) -> Result<Self> {
        let flags = |name| table::column::<BooleanArray>(ranking, name).map(|flags| flags.values().iter().collect());
        let genes: Vec<&str> = table::texts(ranking, "gene")?.iter().map(Option::unwrap_or_default).collect();
        Ok(Self {
            places: genes.iter().copied().zip(0..).collect(),
            supported: flags("supported").unwrap_or_else(|_| vec![false; genes.len()]),
            genes,
            scores: table::numbers(ranking, "score")?.values(),
            known: flags("known")?,
            called: flags("called")?,
        })
    }

    pub fn place(&self, gene: &str) -> Option<usize> {
        self.places.get(gene).copied()
    }

    /// A column of a table of genes, in the order of the ranking. None if there is no such column of numbers.
    pub fn numbers(&self, table: &RecordBatch, column: &str) -> Option<Vec<Option<f64>>> {
        let mut values = vec![None; self.genes.len()];
        for (gene, value) in table::texts(table, "gene").ok()?.iter().zip(table::numbers(table, column).ok()?) {
            if let Some(place) = gene.and_then(|gene| self.place(gene)) {
                values[place] = value;
            }
        }
        Some(values)
    }
}
