use arrow_array::{BooleanArray, RecordBatch, StringArray};

use crate::{Description, Host, Result, Settings, Tables, table};

/// The name of an extractor's main output.
pub const FEATURES: &str = "features";

/// A way to turn input tables into feature columns. A value of the type holds its inputs, ready for use.
pub trait Extractor: Sized + Send + Sync + 'static {
    fn describe() -> Description;

    /// Called once for a run. An extractor that uses labels should do all its label-free work here.
    fn open(inputs: Tables, settings: &Settings, host: &Host) -> Result<Self>;

    /// Gives the table [`FEATURES`], with `gene` first, and any side tables.
    /// `labels` is present if the description asks for it; such an extractor is called many times.
    fn extract(&self, labels: Option<&Labels>, seed: u64, host: &Host) -> Result<Tables>;
}

/// The genes that need a value, with the labels that the extractor may know.
#[derive(Debug, Clone)]
pub struct Labels {
    genes: StringArray,
    labels: BooleanArray,
}

impl Labels {
    pub fn new<'a>(rows: impl IntoIterator<Item = (&'a str, Option<bool>)>) -> Self {
        let (genes, labels): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        Self { genes: genes.into(), labels: labels.into() }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<bool>)> {
        self.genes.iter().map(Option::unwrap_or_default).zip(&self.labels)
    }

    pub fn positives(&self) -> impl Iterator<Item = &str> {
        self.iter().filter(|&(_, label)| label == Some(true)).map(|(gene, _)| gene)
    }

    pub(crate) fn from_table(batch: &RecordBatch) -> Result<Self> {
        let labels = table::column::<BooleanArray>(batch, "label")?.clone();
        Ok(Self { genes: table::texts(batch, "gene")?.clone(), labels })
    }

    pub(crate) fn to_table(&self) -> Result<RecordBatch> {
        use std::sync::Arc;
        table::new([("gene", Arc::new(self.genes.clone()) as _), ("label", Arc::new(self.labels.clone()) as _)])
    }
}
