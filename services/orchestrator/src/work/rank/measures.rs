//! The rows of `metrics.tsv` that are measured against the training labels, and the hold-out predictions behind them.

use oncoprop_proto::Metric;
use oncoprop_protocol::CallRule;
use oncoprop_protocol::metrics::{Confusion, Curve};
use oncoprop_stats::mean_and_sd;

use super::fitting::Fitted;
use super::learner::Role;
use super::verdict::Verdict;
use super::{Run, comparison};

/// One model's prediction for one held-out gene.
pub struct Held {
    pub round: usize,
    pub row: usize,
    pub score: f64,
    called: bool,
}

impl Run<'_> {
    pub fn voters(&self) -> impl Iterator<Item = &Fitted<'_>> + Clone {
        self.fitted.iter().filter(|model| model.learner.role == Role::Votes)
    }

    /// Each fitted model with its hold-out predictions. The consensus comes first, unless it is only one classifier.
    pub fn holdouts(&self) -> Vec<(&Verdict, Vec<Held>)> {
        let collect = |splits: usize, predict: &dyn Fn(usize, usize) -> (f64, bool)| {
            let mut held = Vec::new();
            for (index, split) in self.splits[..splits].iter().enumerate() {
                held.extend(split.holdout_rows().iter().enumerate().map(|(place, &row)| {
                    let (score, called) = predict(index, place);
                    Held { round: split.round, row: row as usize, score, called }
                }));
            }
            held
        };
        let together = |split: usize, place: usize| {
            let fits = self.voters().map(|model| &model.fits[split]);
            let sum: f64 = fits.clone().map(|fit| fit.probabilities[place]).sum();
            (sum / fits.clone().count() as f64, fits.clone().all(|fit| fit.calls[place]))
        };
        let consensus =
            (self.voters().count() > 1).then(|| (&self.verdicts.consensus, collect(self.splits.len(), &together)));
        let models = self.verdicts.models.iter().zip(self.fitted).map(|(verdict, Fitted { fits, .. })| {
            (verdict, collect(fits.len(), &|split, place| (fits[split].scores[place], fits[split].calls[place])))
        });
        consensus.into_iter().chain(models).collect()
    }

    /// The calls among all ranked genes, with every unlabeled one taken as a negative.
    fn confusion(&self, calls: &[bool]) -> Confusion {
        Confusion::of(self.known.iter().copied().zip(calls.iter().copied()))
    }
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

pub fn all(run: &Run) -> Vec<Metric> {
    let (mut metrics, mut rankings) = (Vec::new(), Vec::new());
    for (verdict, held) in run.holdouts() {
        let measure = |round: &[Held]| {
            let curve = Curve::of(round.iter().map(|held| (run.known[held.row], held.score)));
            let calls = of_calls(Confusion::of(round.iter().map(|held| (run.known[held.row], held.called))));
            let fixed = match run.recipe.call {
                CallRule::Recall(recall) => Some(("precision_at_recall", curve.at_recall(recall).1.precision())),
                CallRule::Probability(_) => None,
            };
            of_curve(&curve).into_iter().chain(calls).chain(fixed).collect::<Vec<_>>()
        };
        let rounds: Vec<_> = held.chunk_by(|a, b| a.round == b.round).map(measure).collect();
        for (index, (metric, _)) in rounds.first().into_iter().flatten().enumerate() {
            let (mean, sd) = mean_and_sd(&rounds.iter().map(|round| round[index].1).collect::<Vec<_>>());
            metrics.push(Metric { sd: Some(sd), ..single(&verdict.name, metric, mean) });
        }
        metrics.push(single(&verdict.name, "novel", run.confusion(&verdict.calls).false_calls as f64));
        rankings.push((verdict.name.as_str(), &verdict.scores[..]));
    }

    for baseline in &run.verdicts.baselines {
        let curve = Curve::of(run.known.iter().copied().zip(baseline.scores.iter().copied()));
        let own = baseline.calls.as_ref().map(|(name, calls)| (name, run.confusion(calls)));
        for (name, counts) in [(&baseline.name, curve.best_f1().1)].into_iter().chain(own) {
            let values =
                of_curve(&curve).into_iter().chain(of_calls(counts)).chain([("novel", counts.false_calls as f64)]);
            metrics.extend(values.map(|(metric, value)| single(name, metric, value)));
        }
        rankings.push((&baseline.name, &baseline.scores));
    }

    metrics.extend(comparison::of_top_genes(run, &rankings));
    let models: Vec<String> = metrics.iter().map(|metric| metric.model.clone()).collect();
    metrics.sort_by_cached_key(|metric| models.iter().position(|model| *model == metric.model));
    metrics
}
