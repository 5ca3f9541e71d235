//! Chooses settings and a calling threshold inside a split's training rows, then fits and scores.

use oncoprop_plugin::{Error, Host, Matrix, Model, Predictions, Prepared, Result, Settings, Training};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Split;
use crate::metrics::Curve;
use crate::sampling::{Stream, around_fold, rng, stratified_folds};

/// When a model calls a gene a driver.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallRule {
    /// At the score that finds this share of the training positives in cross-validation.
    Recall(f64),
    /// Above this probability.
    Probability(f64),
}

/// One choice of feature columns, as one split sees it.
pub struct Features<'a> {
    pub matrix: &'a Matrix,
    pub prepared: &'a Prepared,
    /// Whether the matrix holds just the split's training rows and then its scored rows, rather than every gene.
    pub split_only: bool,
}

pub struct Tuner<'a> {
    pub grid: &'a [Settings],
    pub folds: usize,
    pub call: CallRule,
    /// Learn from only this many of the training rows.
    pub training_size: Option<usize>,
    pub host: &'a Host<'a>,
    /// Called after each of [`Self::steps`].
    pub step: &'a (dyn Fn() + Sync),
}

pub struct Fit {
    pub model: Model,
    /// The chosen features and settings, by position.
    pub choice: (usize, usize),
    /// The score from which genes are called, under [`CallRule::Recall`].
    pub threshold: Option<f64>,
    /// For the split's scored rows.
    pub predictions: Predictions,
    pub calls: Vec<bool>,
}

struct Trial {
    choice: (usize, usize),
    auprc: f64,
    /// Label and out-of-fold score of each training row.
    scores: Vec<(bool, f64)>,
}

impl Features<'_> {
    fn rows(&self, split: &Split, positions: &[usize]) -> Training {
        let Training { rows, labels, seed } = &split.training;
        let rows = positions.iter().map(|&i| if self.split_only { i as u32 } else { rows[i] }).collect();
        Training { rows, labels: positions.iter().map(|&i| labels[i]).collect(), seed: *seed }
    }

    fn scored(&self, split: &Split) -> Matrix {
        if self.split_only {
            self.matrix.take(&(split.training.rows.len() as u32..self.matrix.rows() as u32).collect::<Vec<_>>())
        } else {
            self.matrix.take(&split.scored)
        }
    }
}

impl Tuner<'_> {
    /// How many steps one split takes with this many choices of features.
    pub fn steps(&self, choices: usize) -> usize {
        1 + if self.searches(choices) { choices * self.folds } else { 0 }
    }

    fn searches(&self, choices: usize) -> bool {
        choices * self.grid.len() > 1 || matches!(self.call, CallRule::Recall(_))
    }

    /// Sees no label but those of `split.training`.
    pub fn fit(&self, choices: &[Features], split: &Split) -> Result<Fit> {
        let positions = split.subsample(self.training_size.unwrap_or(usize::MAX));
        let best = self.searches(choices.len()).then(|| self.search(choices, split, &positions)).transpose()?;
        let choice = best.as_ref().map_or((0, 0), |best| best.choice);

        self.host.check_cancelled()?;
        let features = &choices[choice.0];
        let model = features.prepared.fit(&features.rows(split, &positions), &self.grid[choice.1], self.host)?;
        let predictions = model.predict(&features.scored(split), self.host)?;
        let (threshold, calls) = match self.call {
            CallRule::Probability(level) => (None, predictions.probabilities.iter().map(|&p| p > level).collect()),
            CallRule::Recall(recall) => {
                let (threshold, _) = Curve::of(best.into_iter().flat_map(|best| best.scores)).at_recall(recall);
                (Some(threshold), predictions.scores.iter().map(|&score| score >= threshold).collect())
            }
        };
        (self.step)();
        Ok(Fit { model, choice, threshold, predictions, calls })
    }

    /// The choice with the best mean AUPRC over the folds; the first of equals.
    fn search(&self, choices: &[Features], split: &Split, positions: &[usize]) -> Result<Trial> {
        let labels: Vec<bool> = positions.iter().map(|&i| split.training.labels[i]).collect();
        let folds = self.folds.min(labels.len());
        let fold_of = stratified_folds(&labels, folds, &mut rng(split.training.seed, Stream::TuningFolds));
        let mut best: Option<Trial> = None;
        for (index, features) in choices.iter().enumerate() {
            let try_fold = |fold| {
                self.host.check_cancelled()?;
                let (seen, unseen) = around_fold(positions, &fold_of, fold);
                let (seen, unseen) = (features.rows(split, &seen), features.rows(split, &unseen));
                let scores =
                    features.prepared.search(&seen, self.grid, &features.matrix.take(&unseen.rows), self.host)?;
                (self.step)();
                Ok((unseen.labels, scores))
            };
            let results = (0..folds).into_par_iter().map(try_fold).collect::<Result<Vec<_>>>()?;
            for point in 0..self.grid.len() {
                let by_fold =
                    results.iter().map(|(labels, scores)| labels.iter().copied().zip(scores[point].iter().copied()));
                let auprc = by_fold.clone().map(|rows| Curve::of(rows).auprc()).sum::<f64>() / folds as f64;
                if best.as_ref().is_none_or(|best| auprc > best.auprc) {
                    best = Some(Trial { choice: (index, point), auprc, scores: by_fold.flatten().collect() });
                }
            }
        }
        best.ok_or_else(|| Error::bad_input("a grid has no settings to try"))
    }
}
