//! The rows of `metrics.tsv` that are measured against the training labels.

use oncoprop_protocol::bootstrap::Bootstrap;
use oncoprop_protocol::metrics::{Confusion, Curve, brier, calibration_error};
use oncoprop_protocol::{CallRule, Matching, measured};
use oncoprop_stats::mean_and_sd;
use oncoprop_tables::column::Origin;

use super::gaps::{self, Set};
use super::holdout::{Held, Holdout, Holdouts};
use crate::{Learned, Metric};

const MATCHED: &str = "auprc_degree_matched";

fn rows(held: &[Held]) -> impl Iterator<Item = (usize, bool, f64)> + Clone {
    held.iter().map(|held| (held.row, held.known, held.score))
}

/// The calls among all ranked genes, with every unlabeled one taken as a negative.
fn confusion(run: &Learned, calls: &[bool]) -> Confusion {
    Confusion::of(run.known.iter().copied().zip(calls.iter().copied()))
}

/// Matches the genes that have a label by their degree, if there is a network.
fn matching(run: &Learned, labels: &[Option<bool>]) -> Option<Matching> {
    let degree = run.evidence.columns.iter().find(|column| column.origin == Origin::Degree)?;
    Some(Matching::new(&degree.values, labels))
}

fn of_calls(counts: Confusion) -> [(&'static str, f64); 5] {
    [
        ("precision", counts.precision()),
        ("recall", counts.recall()),
        ("f1", counts.f1()),
        ("sensitivity", counts.recall()),
        ("specificity", counts.specificity()),
    ]
}

fn of_curve(curve: &Curve) -> [(&'static str, f64); 2] {
    [("auprc", curve.auprc()), ("auroc", curve.auroc())]
}

/// A measure that has one value for the whole ranking.
pub fn single(model: &str, metric: &str, value: f64) -> Metric {
    Metric { model: model.into(), metric: metric.into(), mean: value, sd: None }
}

/// The fitted models, on the hold-out rows of each round.
pub fn of_models(run: &Learned, holdouts: &Holdouts) -> Vec<Metric> {
    let mut labels = vec![None; run.known.len()];
    for &row in measured(&run.splits).iter().flat_map(|split| split.training.rows.iter().chain(split.holdout_rows())) {
        labels[row as usize] = Some(run.known[row as usize]);
    }
    let (matching, mut metrics) = (matching(run, &labels), Vec::new());
    for holdout in &holdouts.models {
        let verdict = holdout.verdict(run);
        let measure = |(round, curve): (&[Held], &Curve)| {
            let pairs = rows(round).map(|(_, label, score)| (label, score));
            let mut values = of_curve(curve).to_vec();
            values.extend(of_calls(Confusion::of(round.iter().map(|held| (held.known, held.called)))));
            if let CallRule::Recall(recall) = run.recipe.call {
                values.push(("precision_at_recall", curve.at_recall(recall).1.precision()));
            }
            values.extend(matching.as_ref().map(|matching| (MATCHED, matching.auprc(rows(round)))));
            // Only the joint score is sure to be a probability.
            if verdict.name == run.verdicts.consensus.name {
                values.extend([("brier", brier(pairs.clone())), ("calibration_error", calibration_error(pairs))]);
            }
            values
        };
        let rounds: Vec<_> = holdout.rounds().map(measure).collect();
        for (index, (metric, _)) in rounds.first().into_iter().flatten().enumerate() {
            let (mean, sd) = mean_and_sd(&rounds.iter().map(|round| round[index].1).collect::<Vec<_>>());
            metrics.push(Metric { sd: Some(sd), ..single(&verdict.name, metric, mean) });
        }
        metrics.push(single(&verdict.name, "novel", confusion(run, &verdict.calls).false_calls as f64));
    }
    metrics
}

/// Each baseline's column alone, given its curve over all genes.
pub fn of_baselines(run: &Learned, curves: &[Curve]) -> Vec<Metric> {
    let matching = matching(run, &run.known.iter().copied().map(Some).collect::<Vec<_>>());
    let mut metrics = Vec::new();
    for (baseline, curve) in run.verdicts.baselines.iter().zip(curves) {
        let rows = (0..run.known.len()).map(|row| (row, run.known[row], baseline.scores[row]));
        let matched = matching.as_ref().map(|matching| (MATCHED, matching.auprc(rows)));
        let own = baseline.calls.as_ref().map(|(name, calls)| (name, confusion(run, calls)));
        for (name, counts) in [(&baseline.name, curve.best_f1().1)].into_iter().chain(own) {
            let values =
                of_curve(curve).into_iter().chain(of_calls(counts)).chain([("novel", counts.false_calls as f64)]);
            metrics.extend(values.chain(matched).map(|(metric, value)| single(name, metric, value)));
        }
    }
    metrics
}

/// The main model against each other one on the same hold-out rows. An unfitted baseline is measured on them too.
pub fn of_gaps(run: &Learned, holdouts: &Holdouts, bootstrap: &Bootstrap) -> Vec<Metric> {
    let sets = |holdout: &Holdout| -> Vec<Set> {
        holdout.rounds().map(|(round, curve)| Set { rows: rows(round).collect(), auprc: curve.auprc() }).collect()
    };
    let Some(ours) = holdouts.named(run.main_model()) else { return Vec::new() };
    let others = holdouts.all().filter(|other| other.name != ours.name && other.held.len() == ours.held.len());
    gaps::all(bootstrap, "auprc", &sets(ours), others.map(|other| (&*other.name, sets(other))).collect())
}
