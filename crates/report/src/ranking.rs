//! The ranked genes. A gene's place is its rank less one.

use arrow_array::BooleanArray;
use foldhash::HashMap;
use oncoprop_base::{RecordBatch, Result, table};

pub struct Ranking<'a> {
    pub genes: Vec<&'a str>,
    pub scores: &'a [f64],
    pub known: Vec<bool>,
    pub called: Vec<bool>,
    places: HashMap<&'a str, usize>,
}

impl<'a> Ranking<'a> {
    pub fn new(ranking: &'a RecordBatch) -> Result<Self> {
        let flags = |name| table::column::<BooleanArray>(ranking, name).map(|flags| flags.values().iter().collect());
        let genes: Vec<&str> = table::texts(ranking, "gene")?.iter().map(Option::unwrap_or_default).collect();
        Ok(Self {
            places: genes.iter().copied().zip(0..).collect(),
            genes,
            scores: table::numbers(ranking, "score")?.values(),
            known: flags("known")?,
            called: flags("called")?,
        })
    }

    pub fn place(&self, gene: &str) -> Option<usize> {
        self.places.get(gene).copied()
    }
}
