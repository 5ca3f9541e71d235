//! What the user's data added, how the ranking did against its best baseline, and what its calls are.

use std::sync::Arc;

use arrow_array::Int64Array;
use oncoprop_inputs::Study;
use oncoprop_plugin::table::{self, of_counts, of_numbers, of_texts};
use oncoprop_plugin::{RecordBatch, Result, Value, json};
use oncoprop_recipe::WITHOUT_DATA;
use serde::Serialize;

use super::accuracy::Line;
use super::calls::Calls;
use super::{Accuracy, Evaluation, Support};
use crate::evidence::lineage::Lineage;
use crate::{Learned, Metric};

/// On the hold-out rows, unless a field says otherwise.
#[derive(Serialize)]
pub struct Verdict<'a> {
    /// What the user's data added, in a sentence, and the figures behind it in another.
    headline: [String; 2],
    without_data: Option<Baseline<'a>>,
    /// Over all genes.
    calls: Calls,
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
    pub fn of(run: &Learned, study: &Study, evaluation: &'a Evaluation, support: Option<&Support>) -> Self {
        let Evaluation { accuracy: Accuracy { holdout, genome }, metrics, .. } = evaluation;
        let compare = |other: &'a Line| {
            let [low, high] = ["auprc_gap_low", "auprc_gap_high"].map(|end| measured(metrics, &other.model, end));
            Some(Baseline { name: &other.name, auprc: other.auprc, gap_low: low?, gap_high: high? })
        };
        let baseline = holdout.baselines.first().and_then(compare);
        let rival = genome.baselines.first().filter(|best| best.auprc > genome.own.auprc + 0.01);
        Self {
            headline: headline(run, metrics),
            without_data: holdout.without_data.as_ref().and_then(compare),
            calls: Calls::of(run, support),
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
        let (best, twin, calls) = (self.baseline.as_ref(), self.without_data.as_ref(), &self.calls);
        table::new([
            ("auprc", of_numbers([self.auprc])),
            ("chance", of_numbers([self.chance])),
            ("auprc_degree_matched", of_numbers([self.degree_matched])),
            ("baseline", of_texts([best.map_or("", |best| best.name)])),
            ("gap", of_numbers([best.map(|best| self.auprc - best.auprc)])),
            ("gap_low", of_numbers([best.map(|best| best.gap_low)])),
            ("gap_high", of_numbers([best.map(|best| best.gap_high)])),
            ("headline", of_texts([self.headline.join(" ")])),
            ("auprc_without_data", of_numbers([twin.map(|twin| twin.auprc)])),
            ("data_gap", of_numbers([twin.map(|twin| self.auprc - twin.auprc)])),
            ("data_gap_low", of_numbers([twin.map(|twin| twin.gap_low)])),
            ("data_gap_high", of_numbers([twin.map(|twin| twin.gap_high)])),
            ("calls", of_texts([&calls.text])),
            ("called", of_counts([calls.called])),
            ("new_called", of_counts([calls.new])),
            ("new_supported", Arc::new(Int64Array::from(vec![calls.supported.map(|count| count as i64)]))),
            ("estimated_precision", of_numbers([calls.precision])),
        ])
    }
}

fn headline(run: &Learned, metrics: &[Metric]) -> [String; 2] {
    let twin = |metric| measured(metrics, WITHOUT_DATA, metric);
    let (Some(without), Some(gap)) = (twin("auprc"), twin("auprc_gap")) else {
        let meaning = "It shows which genes resemble the known drivers, and says nothing of any cohort.";
        return ["This ranking uses no mutations or scores of yours.".into(), meaning.into()];
    };
    let voters = run.voters().flat_map(|voter| &voter.views).flat_map(|view| &view.columns);
    let columns = voters.map(|&i| &run.evidence.columns[i]).filter(|column| !column.is_empty());
    let data = match columns.fold(Lineage::default(), |all, column| all | column.lineage) {
        Lineage { mutations: true, scores: true, .. } => "Your mutations and scores",
        Lineage { mutations: true, .. } => "Your mutations",
        _ => "Your scores",
    };
    let figures = format!(
        "On held-out known drivers its AUPRC is {:.3} with them and {without:.3} without, a gap of {gap:+.3}",
        without + gap
    );
    let Some((low, high)) = twin("auprc_gap_low").zip(twin("auprc_gap_high")) else {
        return [format!("{data} cannot be judged, since too few known drivers were held out."), figures + "."];
    };
    let figures = format!("{figures} (95 % interval {low:+.3} to {high:+.3}).");
    let prior = "Read it as a prediction from prior knowledge, and not as a finding about your data.";
    match (low > 0.0, high < 0.0) {
        (true, _) => [format!("{data} improved this ranking."), figures],
        (_, true) => [format!("{data} made this ranking worse."), format!("{figures} {prior}")],
        _ => [format!("{data} added nothing measurable to this ranking."), format!("{figures} {prior}")],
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
