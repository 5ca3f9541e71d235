//! How the ranking did against its best baseline. The page puts it in words, and so does `explain`.

use oncoprop_inputs::Study;
use oncoprop_plugin::table::{self, of_numbers, of_texts};
use oncoprop_plugin::{RecordBatch, Result, Value, json};
use serde::Serialize;

use super::{Accuracy, Evaluation};
use crate::{Learned, Metric};

/// On the hold-out rows, unless a field says otherwise.
#[derive(Serialize)]
pub struct Verdict<'a> {
    auprc: f64,
    chance: f64,
    degree_matched: Option<f64>,
    baseline: Option<Baseline<'a>>,
    /// A method that, over all genes, does better alone.
    rival: Option<Value>,
    later: Option<Value>,
}

#[derive(Serialize)]
struct Baseline<'a> {
    name: &'a str,
    auprc: f64,
    /// The 95 % interval of the ranking's AUPRC less this one.
    gap_low: f64,
    gap_high: f64,
}

fn measured(metrics: &[Metric], model: &str, metric: &str) -> Option<f64> {
    Some(metrics.iter().find(|row| row.model == model && row.metric == metric)?.mean)
}

impl<'a> Verdict<'a> {
    pub fn of(run: &Learned, study: &Study, evaluation: &'a Evaluation) -> Self {
        let Evaluation { accuracy: Accuracy { holdout, genome }, metrics, .. } = evaluation;
        let baseline = holdout.baselines.first().and_then(|best| {
            let [low, high] = ["auprc_gap_low", "auprc_gap_high"].map(|end| measured(metrics, &best.model, end));
            Some(Baseline { name: &best.name, auprc: best.auprc, gap_low: low?, gap_high: high? })
        });
        let rival = genome.baselines.first().filter(|best| best.auprc > genome.own.auprc + 0.01);
        Self {
            auprc: holdout.own.auprc,
            chance: holdout.chance,
            degree_matched: measured(metrics, run.main_model(), "auprc_degree_matched"),
            baseline,
            rival: rival.map(|best| json!({ "name": best.name, "auprc": best.auprc, "own": genome.own.auprc })),
            later: later(run, study, metrics),
        }
    }

    /// One row.
    pub fn table(&self) -> Result<RecordBatch> {
        let best = self.baseline.as_ref();
        table::new([
            ("auprc", of_numbers([self.auprc])),
            ("chance", of_numbers([self.chance])),
            ("auprc_degree_matched", of_numbers([self.degree_matched])),
            ("baseline", of_texts([best.map_or("", |best| best.name)])),
            ("gap", of_numbers([best.map(|best| self.auprc - best.auprc)])),
            ("gap_low", of_numbers([best.map(|best| best.gap_low)])),
            ("gap_high", of_numbers([best.map(|best| best.gap_high)])),
        ])
    }
}

/// How many of the top new genes are in the first of `--later-labels`.
fn later(run: &Learned, study: &Study, metrics: &[Metric]) -> Option<Value> {
    let ((list, _), metric) = (study.later_labels.first()?, format!("later_top{}_hits", run.recipe.top));
    let hits = |model: &str| measured(metrics, model, &metric);
    let baselines = run.verdicts.baselines.iter().filter_map(|method| Some((method.column, hits(&method.name)?)));
    let best = baselines.max_by(|a, b| a.1.total_cmp(&b.1));
    let best = best.map(|(column, hits)| json!({ "name": run.evidence.columns[column].name, "hits": hits }));
    Some(json!({ "list": list, "hits": hits(run.main_model())?, "baseline": best }))
}
