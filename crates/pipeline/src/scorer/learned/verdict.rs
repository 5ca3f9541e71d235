//! What each model and baseline says of each gene, gathered over the splits that did not train on it.

use oncoprop_protocol::{Split, measured, scoring};
use oncoprop_recipe::{Significance, WITHOUT_DATA};
use oncoprop_stats::{benjamini_hochberg, quantile};
use oncoprop_tables::column::Kind;

use super::fitting::Fitted;
use super::joint::{Joiner, Joint, Vote};
use super::learner::Role;
use crate::evidence::{Column, Evidence};

/// No interval is given from fewer values than this.
pub const FEWEST_FOR_INTERVAL: usize = 10;
/// The share of a gene's scores that lies beyond each end of its interval.
const TAIL: f64 = 0.05;

pub struct Verdict {
    pub name: String,
    /// Higher is more like a driver.
    pub scores: Vec<f64>,
    pub calls: Vec<bool>,
}

/// One column of evidence, on its own.
pub struct Baseline {
    pub column: usize,
    pub name: String,
    pub scores: Vec<f64>,
    /// The method's own calls, or the significant genes, with the name that they are measured under.
    pub calls: Option<(String, Vec<bool>)>,
}

pub struct Verdicts {
    /// Beside the fitted learners.
    pub models: Vec<Verdict>,
    /// The voters together, over the splits and in each.
    pub consensus: Verdict,
    pub votes: Vec<Vote>,
    /// The same without the user's mutations and scores, on the measured splits. None if the voters use neither.
    pub without_data: Option<Joint>,
    /// The rows by their joint scores, best first. Ties keep the order of the genes' names.
    pub order: Vec<usize>,
    /// For each gene, its joint score in each split that scored it.
    pub split_scores: Vec<Vec<f64>>,
    /// For each gene, the range that holds nine tenths of those, and their mean. None if they are too few.
    pub intervals: Vec<Option<[f64; 2]>>,
    pub baselines: Vec<Baseline>,
}

/// Each gene's mean over the splits, given values for their scored rows. NaN if it has none.
pub fn mean_by_gene<'a, T: Copy + Into<f64> + 'a>(
    genes: usize,
    splits: impl IntoIterator<Item = (&'a Split, &'a [T])>,
) -> Vec<f64> {
    let values = splits.into_iter().flat_map(|(split, values)| split.scored.iter().zip(values));
    mean_by_row(genes, values.map(|(&row, &value)| (row, value.into())))
}

/// Each gene's mean, from pairs of row and value. NaN if it has none.
pub fn mean_by_row(genes: usize, values: impl Iterator<Item = (u32, f64)>) -> Vec<f64> {
    let mut sums = vec![(0.0, 0.0); genes];
    for (row, value) in values {
        let (sum, count) = &mut sums[row as usize];
        if !value.is_nan() {
            (*sum, *count) = (*sum + value, *count + 1.0);
        }
    }
    sums.into_iter().map(|(sum, count)| sum / count).collect()
}

/// The genes that more than half of their splits call.
pub fn majority<'a>(genes: usize, splits: impl IntoIterator<Item = (&'a Split, &'a [bool])>) -> Vec<bool> {
    mean_by_gene(genes, splits).into_iter().map(|share| share > 0.5).collect()
}

pub fn voters(fitted: &[Fitted]) -> impl Iterator<Item = &Fitted> + Clone {
    fitted.iter().filter(|model| model.learner.role == Role::Votes)
}

impl Verdict {
    pub fn of(model: &Fitted, genes: usize, splits: &[Split]) -> Self {
        let fits = || scoring(&splits[..model.fits.len()]).map(|index| (&splits[index], &model.fits[index]));
        let means = mean_by_gene(genes, fits().map(|(split, fit)| (split, &fit.probabilities[..])));
        Self {
            name: model.learner.name.clone(),
            // Only a model that is limited to the first few splits can miss a gene.
            scores: means.into_iter().map(|mean| if mean.is_nan() { 0.0 } else { mean }).collect(),
            calls: majority(genes, fits().map(|(split, fit)| (split, &fit.calls[..]))),
        }
    }
}

impl Verdicts {
    /// The `twins` are the voters without the user's data, if they have any.
    pub fn new(
        joiner @ &Joiner { recipe, genes, .. }: &Joiner,
        evidence: &Evidence,
        splits: &[Split],
        fitted: &[Fitted],
        twins: Option<&[Fitted]>,
    ) -> Self {
        let models = fitted.iter().map(|model| Verdict::of(model, genes, splits)).collect();
        let Joint { verdict: consensus, votes } =
            joiner.join(recipe.combine.model(), splits, &Vec::from_iter(voters(fitted)));
        let without_data = twins.map(|twins| joiner.join(WITHOUT_DATA, measured(splits), &Vec::from_iter(twins)));
        let columns =
            evidence.select(&recipe.baselines.features).into_iter().map(|index| (index, &evidence.columns[index]));
        let baselines = columns.filter(|(_, column)| !column.is_empty()).map(|(index, column)| Baseline {
            column: index,
            name: format!("{}-ranking", column.name),
            scores: column.strength(),
            calls: calls(column, recipe.baselines.call).map(|(kind, calls)| (format!("{}-{kind}", column.name), calls)),
        });
        let mut split_scores = vec![Vec::new(); genes];
        for (&row, &p) in scoring(splits).flat_map(|i| splits[i].scored.iter().zip(&votes[i].probabilities)) {
            split_scores[row as usize].push(p);
        }
        let intervals =
            split_scores.iter().cloned().zip(&consensus.scores).map(|(own, &mean)| interval(own, mean)).collect();
        let mut order: Vec<usize> = (0..genes).collect();
        order.sort_by(|&a, &b| consensus.scores[b].total_cmp(&consensus.scores[a]));
        Self { models, consensus, votes, without_data, order, split_scores, intervals, baselines: baselines.collect() }
    }

    /// For each gene, how many of the baselines call it.
    pub fn methods_calling(&self) -> Vec<usize> {
        let calls: Vec<_> = self.baselines.iter().filter_map(|baseline| baseline.calls.as_ref()).collect();
        (0..self.consensus.calls.len()).map(|row| calls.iter().filter(|(_, calls)| calls[row]).count()).collect()
    }
}

fn interval(mut scores: Vec<f64>, mean: f64) -> Option<[f64; 2]> {
    scores.sort_by(f64::total_cmp);
    let ends = [quantile(&scores, TAIL).min(mean), quantile(&scores, 1.0 - TAIL).max(mean)];
    (scores.len() >= FEWEST_FOR_INTERVAL).then_some(ends)
}

fn calls(column: &Column, rule: Significance) -> Option<(&'static str, Vec<bool>)> {
    match (column.kind, rule) {
        (Kind::Score, _) => Some(("calls", column.called.clone()?)),
        (Kind::PValue, Significance::P(level)) => Some(("calls", column.values.iter().map(|&p| p < level).collect())),
        (Kind::PValue, Significance::Q(level)) => {
            Some(("bh", benjamini_hochberg(column.trusted()).into_iter().map(|q| q <= level).collect()))
        }
    }
}

#[cfg(test)]
mod tests {
    use oncoprop_plugin::Training;

    use super::*;

    #[test]
    fn a_tied_vote_calls_nothing() {
        let split = |scored: &[u32]| Split {
            round: 0,
            training: Training { rows: vec![], labels: vec![], seed: 0 },
            scored: scored.into(),
            holdout: 0,
            is_repeat: false,
        };
        let splits = [split(&[0, 1]), split(&[1, 0]), split(&[1])];
        let calls: [&[bool]; 3] = [&[true, true], &[false, false], &[true]];
        assert_eq!(majority(3, splits.iter().zip(calls)), [false, true, false]);
    }
}
