//! The third stage: measures a learned ranking against its baselines. No score depends on it.

mod accuracy;
mod calls;
mod comparison;
mod enrichment;
mod gaps;
mod holdout;
mod measures;
mod support;
mod verdict;

use oncoprop_inputs::Study;
use oncoprop_plugin::{RecordBatch, Result};
use oncoprop_protocol::bootstrap::Bootstrap;
use oncoprop_protocol::metrics::Curve;
use rayon::prelude::*;

use crate::Learned;
pub use accuracy::Accuracy;
pub use holdout::Holdouts;
pub use support::Support;
pub use verdict::Verdict;

/// One measure of one model: a row of `metrics.tsv`.
#[derive(Debug, Clone, PartialEq)]
pub struct Metric {
    pub model: String,
    pub metric: String,
    /// Over the splits.
    pub mean: f64,
    /// None if there is one value for the whole ranking.
    pub sd: Option<f64>,
}

pub struct Evaluation {
    pub holdouts: Holdouts,
    pub metrics: Vec<Metric>,
    pub accuracy: Accuracy,
    /// The new candidates against the other methods' calls, and against the study's gene sets.
    pub overlap: RecordBatch,
    pub pathways: Option<RecordBatch>,
}

impl Evaluation {
    pub fn of(run: &Learned, study: &Study, seed: u64) -> Result<Self> {
        let (holdouts, bootstrap) = (Holdouts::of(run), Bootstrap::new(run.known.len(), seed));
        let alone: Vec<Curve> = run.verdicts.baselines.par_iter().map(|method| curve(run, &method.scores)).collect();
        let models =
            holdouts.models.iter().map(|holdout| holdout.verdict(run)).map(|own| (&*own.name, &own.scores[..]));
        let rankings: Vec<_> = models.chain(run.verdicts.baselines.iter().map(|b| (&*b.name, &b.scores[..]))).collect();

        let mut metrics = measures::of_models(run, &holdouts);
        metrics.extend(measures::of_baselines(run, &alone));
        metrics.extend(measures::of_gaps(run, &holdouts, &bootstrap));
        metrics.extend(comparison::of_top_genes(run, &study.later_labels, &rankings, &bootstrap));
        let models: Vec<String> = metrics.iter().map(|metric| metric.model.clone()).collect();
        metrics.sort_by_cached_key(|metric| models.iter().position(|model| *model == metric.model));
        Ok(Self {
            accuracy: Accuracy::of(run, &holdouts, &alone)?,
            overlap: enrichment::of_methods(run)?,
            pathways: study.gene_sets.as_ref().map(|sets| enrichment::of_pathways(run, sets)).transpose()?,
            holdouts,
            metrics,
        })
    }
}

/// Over all genes, with every unlabeled one taken as a negative.
fn curve(run: &Learned, scores: &[f64]) -> Curve {
    Curve::of(run.known.iter().copied().zip(scores.iter().copied()))
}
