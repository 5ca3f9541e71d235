//! What each model and baseline says of each gene, gathered over the splits that did not train on it.

use oncoprop_protocol::Split;
use oncoprop_protocol::stacking::{Blend, Member};
use oncoprop_recipe::{Combine, Recipe, Significance};
use oncoprop_stats::{benjamini_hochberg, quantile};
use oncoprop_tables::column::Kind;
use rayon::prelude::*;

use super::fitting::Fitted;
use super::learner::Role;
use crate::evidence::{Column, Evidence};
use crate::scorer::vote::{self, Ballot, Rule};

/// The share of a gene's scores that lies beyond each end of its interval.
const TAIL: f64 = 0.05;

pub struct Verdict {
    pub name: String,
    /// Higher is more like a driver.
    pub scores: Vec<f64>,
    pub calls: Vec<bool>,
}

/// The voters' joint prediction for one split's scored rows.
pub struct Vote {
    pub rule: Rule,
    pub probabilities: Vec<f64>,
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
    /// The rows by their joint scores, best first. Ties keep the order of the genes' names.
    pub order: Vec<usize>,
    /// For each gene, its joint score in each split that scored it.
    pub split_scores: Vec<Vec<f64>>,
    /// For each gene, the range that holds nine tenths of those, and their mean.
    pub intervals: Vec<[f64; 2]>,
    pub baselines: Vec<Baseline>,
}

/// Each gene's mean over the splits, given values for their scored rows. NaN if it has none.
pub fn mean_by_gene<'a, T: Copy + Into<f64> + 'a>(
    genes: usize,
    splits: impl IntoIterator<Item = (&'a Split, &'a [T])>,
) -> Vec<f64> {
    let mut sums = vec![(0.0, 0.0); genes];
    for (&row, &value) in splits.into_iter().flat_map(|(split, values)| split.scored.iter().zip(values)) {
        let ((sum, count), value) = (&mut sums[row as usize], value.into());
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

impl Vote {
    fn new(recipe: &Recipe, index: usize, split: &Split, fitted: &[Fitted]) -> Self {
        let members = voters(fitted).map(|model| Member {
            scores: &model.fits[index].trial.out_of_fold,
            least_share: model.learner.least_share,
        });
        let rule = match recipe.combine {
            Combine::Mean => Rule::Mean,
            Combine::Stack => Rule::Stack(Blend::fit(&Vec::from_iter(members), &split.training.labels, recipe.call)),
        };
        let fits = voters(fitted).map(|model| &model.fits[index]);
        let ballots = fits.clone().map(|fit| Ballot { scores: &fit.scores, probabilities: &fit.probabilities });
        let probabilities = rule.probabilities(&Vec::from_iter(ballots));
        let is_called = |place: usize| match &rule {
            Rule::Mean => fits.clone().all(|fit| fit.calls[place]),
            Rule::Stack(blend) => probabilities[place] >= blend.threshold,
        };
        Self { calls: (0..split.scored.len()).map(is_called).collect(), probabilities, rule }
    }
}

impl Verdicts {
    pub fn new(recipe: &Recipe, evidence: &Evidence, splits: &[Split], fitted: &[Fitted]) -> Self {
        let genes = evidence.genes.len();
        let verdict = |model: &Fitted| {
            let means = mean_by_gene(genes, splits.iter().zip(model.fits.iter().map(|fit| &fit.probabilities[..])));
            Verdict {
                name: model.learner.name.clone(),
                // Only a model that is limited to the first few splits can miss a gene.
                scores: means.into_iter().map(|mean| if mean.is_nan() { 0.0 } else { mean }).collect(),
                calls: majority(genes, splits.iter().zip(model.fits.iter().map(|fit| &fit.calls[..]))),
            }
        };
        let models: Vec<Verdict> = fitted.iter().map(verdict).collect();
        let voters: Vec<&Verdict> =
            models.iter().zip(fitted).filter(|(_, m)| m.learner.role == Role::Votes).map(|(v, _)| v).collect();
        let vote = |(index, split)| Vote::new(recipe, index, split, fitted);
        let (votes, name): (Vec<_>, _) =
            (splits.par_iter().enumerate().map(vote).collect(), recipe.combine.model().into());
        let consensus = match recipe.combine {
            Combine::Mean => Verdict {
                name,
                scores: vote::of_means(voters.iter().map(|voter| &voter.scores[..])),
                calls: (0..genes).map(|row| voters.iter().all(|voter| voter.calls[row])).collect(),
            },
            Combine::Stack => Verdict {
                name,
                scores: mean_by_gene(genes, splits.iter().zip(votes.iter().map(|vote| &vote.probabilities[..]))),
                calls: majority(genes, splits.iter().zip(votes.iter().map(|vote| &vote.calls[..]))),
            },
        };
        let columns =
            evidence.select(&recipe.baselines.features).into_iter().map(|index| (index, &evidence.columns[index]));
        let baselines = columns.filter(|(_, column)| !column.is_empty()).map(|(index, column)| Baseline {
            column: index,
            name: format!("{}-ranking", column.name),
            scores: column.strength(),
            calls: calls(column, recipe.baselines.call).map(|(kind, calls)| (format!("{}-{kind}", column.name), calls)),
        });
        let mut split_scores = vec![Vec::new(); genes];
        for (&row, &p) in splits.iter().zip(&votes).flat_map(|(split, v)| split.scored.iter().zip(&v.probabilities)) {
            split_scores[row as usize].push(p);
        }
        let intervals =
            split_scores.iter().cloned().zip(&consensus.scores).map(|(own, &mean)| interval(own, mean)).collect();
        let mut order: Vec<usize> = (0..genes).collect();
        order.sort_by(|&a, &b| consensus.scores[b].total_cmp(&consensus.scores[a]));
        Self { models, consensus, votes, order, split_scores, intervals, baselines: baselines.collect() }
    }

    /// For each gene, how many of the baselines call it.
    pub fn methods_calling(&self) -> Vec<usize> {
        let calls: Vec<_> = self.baselines.iter().filter_map(|baseline| baseline.calls.as_ref()).collect();
        (0..self.consensus.calls.len()).map(|row| calls.iter().filter(|(_, calls)| calls[row]).count()).collect()
    }
}

fn interval(mut scores: Vec<f64>, mean: f64) -> [f64; 2] {
    scores.sort_by(f64::total_cmp);
    [quantile(&scores, TAIL).min(mean), quantile(&scores, 1.0 - TAIL).max(mean)]
}

fn calls(column: &Column, rule: Significance) -> Option<(&'static str, Vec<bool>)> {
    match (column.kind, rule) {
        (Kind::Score, _) => Some(("calls", column.called.clone()?)),
        (Kind::PValue, Significance::P(level)) => Some(("calls", column.values.iter().map(|&p| p < level).collect())),
        (Kind::PValue, Significance::Q(level)) => {
            Some(("bh", benjamini_hochberg(&column.values).into_iter().map(|q| q <= level).collect()))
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
        };
        let splits = [split(&[0, 1]), split(&[1, 0]), split(&[1])];
        let calls: [&[bool]; 3] = [&[true, true], &[false, false], &[true]];
        assert_eq!(majority(3, splits.iter().zip(calls)), [false, true, false]);
    }
}
