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

#[derive(Clone, Serialize)]
pub struct Tuner {
    pub grid: Vec<Settings>,
    pub folds: usize,
    pub call: CallRule,
    /// Learn from only this many of the training rows.
    pub training_size: Option<usize>,
    /// Whether the out-of-fold scores are kept, for stacking.
    pub stacks: bool,
}

/// The best settings for one choice of features. The default stands for no search: the grid's first point.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Trial {
    /// The position in the grid.
    pub point: usize,
    /// The mean over the tuning folds.
    pub auprc: f64,
    /// The score from which genes are called, under [`CallRule::Recall`].
    pub threshold: Option<f64>,
    /// If the tuner stacks: each training row's score from the tuning fold that left it out.
    pub out_of_fold: Vec<f64>,
}

pub struct Fit {
    pub model: Model,
    /// For the split's scored rows.
    pub predictions: Predictions,
    pub calls: Vec<bool>,
}

impl Trial {
    /// The one with the best AUPRC, and its position; the first of equals.
    pub fn best(trials: impl IntoIterator<Item = Self>) -> Option<(usize, Self)> {
        trials.into_iter().enumerate().reduce(|best, next| if next.1.auprc > best.1.auprc { next } else { best })
    }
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

/// Neither step sees any label but those of `split.training`.
impl Tuner {
    /// Whether there is anything to find out by cross-validation, with this many choices of features.
    pub fn searches(&self, choices: usize) -> bool {
        self.stacks || choices * self.grid.len() > 1 || matches!(self.call, CallRule::Recall(_))
    }

    pub fn search(&self, features: &Features, split: &Split, host: &Host) -> Result<Trial> {
        let positions = self.positions(split);
        let labels: Vec<bool> = positions.iter().map(|&i| split.training.labels[i]).collect();
        let folds = self.folds.min(labels.len());
        let fold_of = stratified_folds(&labels, folds, &mut rng(split.training.seed, Stream::TuningFolds));
        let try_fold = |fold| {
            host.check_cancelled()?;
            let (seen, unseen) = around_fold(&positions, &fold_of, fold);
            let (seen, unseen) = (features.rows(split, &seen), features.rows(split, &unseen));
            Ok((features.prepared.search(&seen, &self.grid, &features.matrix.take(&unseen.rows), host)?, unseen.labels))
        };
        let results = (0..folds).into_par_iter().map(try_fold).collect::<Result<Vec<_>>>()?;
        let trial = |point: usize| {
            let by_fold =
                results.iter().map(|(scores, labels)| labels.iter().copied().zip(scores[point].iter().copied()));
            let auprc = by_fold.clone().map(|rows| Curve::of(rows).auprc()).sum::<f64>() / folds as f64;
            let threshold = match self.call {
                CallRule::Recall(recall) => Some(Curve::of(by_fold.flatten()).at_recall(recall).0),
                CallRule::Probability(_) => None,
            };
            Trial { point, auprc, threshold, out_of_fold: Vec::new() }
        };
        let best = Trial::best((0..self.grid.len()).map(trial));
        let (point, mut best) = best.ok_or_else(|| Error::bad_input("a grid has no settings to try"))?;
        if self.stacks {
            let mut by_fold: Vec<_> = results.iter().map(|(scores, _)| scores[point].iter()).collect();
            best.out_of_fold = fold_of.iter().filter_map(|&fold| by_fold[fold].next().copied()).collect();
        }
        Ok(best)
    }

    pub fn fit(&self, features: &Features, split: &Split, trial: &Trial, host: &Host) -> Result<Fit> {
        host.check_cancelled()?;
        let model =
            features.prepared.fit(&features.rows(split, &self.positions(split)), &self.grid[trial.point], host)?;
        let predictions = model.predict(&features.scored(split), host)?;
        let calls = match self.call {
            CallRule::Probability(level) => predictions.probabilities.iter().map(|&p| p > level).collect(),
            CallRule::Recall(_) => {
                predictions.scores.iter().map(|&score| trial.threshold.is_some_and(|at| score >= at)).collect()
            }
        };
        Ok(Fit { model, predictions, calls })
    }

    fn positions(&self, split: &Split) -> Vec<usize> {
        split.subsample(self.training_size.unwrap_or(usize::MAX))
    }
}
