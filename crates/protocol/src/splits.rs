//! The protocols: which genes each model learns from, is tested on, and scores.

use std::ops::Range;

use oncoprop_plugin::{Error, Result, Training};
use oncoprop_stats::derive_seed;
use rand::seq::{IndexedRandom, SliceRandom};
use serde::{Deserialize, Serialize};

use crate::sampling::{Rotation, Stream, around_fold, rng, stratified_folds};

/// Fewer would leave a tuning fold without a positive.
pub const FEWEST_POSITIVES: usize = 10;
const MOST_SPLITS: usize = 10_000;
/// Leaving out less of the unlabeled genes would take too many splits to predict them all.
const LEAST_LEFT_OUT: f64 = 0.2;

pub struct Population {
    /// For each gene, whether it is a known driver.
    pub known: Vec<bool>,
    /// The genes that may serve as negatives.
    pub pool: Vec<u32>,
    /// Whether the pool is known to be negative, rather than unlabeled.
    pub pool_is_negative: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Split {
    /// The hold-out rows of the splits in one round are measured together.
    pub round: usize,
    pub training: Training,
    /// The rows that this split's models score: the hold-out rows, then any that were left out altogether.
    pub scored: Vec<u32>,
    pub holdout: usize,
    /// Whether it is from one of the repeats, which come last. They only score genes, and have no hold-out rows.
    pub is_repeat: bool,
}

/// The splits whose models give the genes' scores: those of the repeats or, if there are none, all.
pub fn scoring(splits: &[Split]) -> Range<usize> {
    splits.iter().position(|split| split.is_repeat).unwrap_or(0)..splits.len()
}

/// The splits that models are measured on.
pub fn measured(splits: &[Split]) -> &[Split] {
    &splits[..splits.partition_point(|split| !split.is_repeat)]
}

pub struct Plan {
    pub splits: Vec<Split>,
    /// The share of the unlabeled genes that is drawn beside all the positives. None if the user gave the negatives,
    /// since nothing then says what they are a sample of.
    pub drawn: Option<f64>,
    /// Where the data forced a departure from the settings.
    pub notes: Vec<String>,
}

/// MoPro's protocol: all positives against a rotating sample of the unlabeled genes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PositiveUnlabeled {
    /// Unlabeled genes taken as negatives, for each positive.
    pub ratio: f64,
    /// The share of each class that is held out.
    pub holdout: f64,
    /// How many splits must leave each unlabeled gene out.
    pub predictions: usize,
    /// The number of splits, in place of the one that follows from `predictions`.
    pub splits: Option<usize>,
    /// Further cross-validations, which give the scores in place of the splits that are measured.
    pub repeats: usize,
}

impl Default for PositiveUnlabeled {
    fn default() -> Self {
        Self { ratio: 9.0, holdout: 0.2, predictions: 5, splits: None, repeats: 0 }
    }
}

/// The ensemble paper's protocol: repeated draws of as many negatives as positives, each cross-validated.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Balanced {
    pub draws: usize,
    pub folds: usize,
    /// Negatives for each positive.
    pub ratio: f64,
}

impl Default for Balanced {
    fn default() -> Self {
        Self { draws: 50, folds: 10, ratio: 1.0 }
    }
}

fn ensure(holds: bool, message: impl std::fmt::Display) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::bad_input(message)) }
}

impl Population {
    fn positives(&self) -> Result<Vec<u32>> {
        let positives: Vec<u32> = (0..).zip(&self.known).filter(|&(_, &known)| known).map(|(row, _)| row).collect();
        let (found, genes, pool) = (positives.len(), self.known.len(), self.pool.len());
        ensure(
            found >= FEWEST_POSITIVES,
            format_args!(
                "too few positives: {found} of the known drivers are among the {genes} genes to rank, and training needs \
                 {FEWEST_POSITIVES}; give a longer --labels list, or check that it names genes as the other inputs do"
            ),
        )?;
        ensure(
            pool >= 2 * FEWEST_POSITIVES,
            format_args!(
                "too few negatives: {pool} of the {genes} genes to rank may serve as one, and training needs {}; \
                 rank more genes, or check --labels, --negatives and --not-negative",
                2 * FEWEST_POSITIVES
            ),
        )?;
        Ok(positives)
    }

    fn add(&self, splits: &mut Vec<Split>, round: usize, rows: [Vec<u32>; 2], scores_rest: bool, seed: u64) {
        let [mut train, mut scored] = rows;
        train.sort_unstable();
        scored.sort_unstable();
        let holdout = scored.len();
        if scores_rest {
            let mut free = vec![true; self.known.len()];
            train.iter().chain(&scored).for_each(|&row| free[row as usize] = false);
            scored.extend((0..).zip(free).filter(|&(_, free)| free).map(|(row, _)| row));
        }
        let labels = train.iter().map(|&row| self.known[row as usize]).collect();
        let training = Training { rows: train, labels, seed: derive_seed(seed, splits.len() as u64) };
        splits.push(Split { round, training, scored, holdout, is_repeat: false });
    }

    fn drawn(&self, negatives: usize) -> Option<f64> {
        (!self.pool_is_negative).then(|| (negatives as f64 / self.pool.len() as f64).min(1.0))
    }
}

impl PositiveUnlabeled {
    pub fn check(&self) -> Result<()> {
        ensure(self.ratio >= 1.0, "the protocol's `ratio` must be 1 or more")?;
        ensure((0.05..=0.5).contains(&self.holdout), "the protocol's `holdout` must be from 0.05 to 0.5")?;
        ensure((1..=1000).contains(&self.predictions), "the protocol's `predictions` must be from 1 to 1000")?;
        ensure(self.repeats <= 200, "the protocol's `repeats` must be at most 200")?;
        ensure(self.splits.is_none_or(|r| r <= MOST_SPLITS), format_args!("a run has at most {MOST_SPLITS} splits"))
    }

    pub fn plan(&self, population: &Population, seed: u64) -> Result<Plan> {
        self.check()?;
        let (positives, pool) = (population.positives()?, &population.pool);
        let held = |rows: usize| (rows as f64 * self.holdout).ceil() as usize;
        let mut notes = Vec::new();

        // Negatives that are given all take part in every split, so their turn is to be held out rather than left out.
        let (per_turn, turns) = if population.pool_is_negative {
            (held(pool.len()), 1)
        } else {
            let wanted = (self.ratio * positives.len() as f64).round() as usize;
            let taken = wanted.min((pool.len() as f64 * (1.0 - LEAST_LEFT_OUT)) as usize);
            if taken < wanted {
                let (asked, ratio) = (self.ratio, taken as f64 / positives.len() as f64);
                notes.push(format!(
                    "There are too few unlabeled genes to take {asked} for each positive and still leave some out, so \
                     the ratio is lowered to {ratio:.2}. Chance AUPRC is then {:.2}.",
                    1.0 / (1.0 + ratio)
                ));
            }
            (pool.len() - taken, self.predictions)
        };
        let splits_for =
            |turns: usize| (turns * pool.len()).div_ceil(per_turn).max(positives.len().div_ceil(held(positives.len())));
        let count = self.splits.unwrap_or(splits_for(turns));
        let fewest = splits_for(1);
        ensure(count >= fewest, format_args!("{count} splits leave genes without a score; ask for {fewest} or more"))?;

        let (mut rng, mut splits) = (rng(seed, Stream::Splits), Vec::new());
        let (mut positive_turns, mut pool_turns) = (Rotation::new(&positives), Rotation::new(pool));
        for round in 0..count {
            let (mut holdout, mut train) = positive_turns.turn(held(positives.len()), &mut rng);
            let (picked, mut negatives) = pool_turns.turn(per_turn, &mut rng);
            let kept = negatives.len() - held(negatives.len());
            holdout.extend(if population.pool_is_negative { picked } else { negatives.split_off(kept) });
            train.extend(negatives);
            population.add(&mut splits, round, [train, holdout], true, seed);
        }
        let taken = if population.pool_is_negative { pool.len() } else { pool.len() - per_turn };
        self.repeat(population, &positives, taken, &mut splits, seed);
        Ok(Plan { splits, drawn: population.drawn(taken), notes })
    }

    /// A repeat cross-validates all positives and one sample of `taken` negatives, and the samples take turns. Each
    /// gene's models thus meet every other gene about equally often, so that much of the luck of the draw cancels.
    fn repeat(&self, population: &Population, positives: &[u32], taken: usize, splits: &mut Vec<Split>, seed: u64) {
        let (mut rng, mut turns) = (rng(seed, Stream::Repeats), Rotation::new(&population.pool));
        let folds = (self.holdout.recip().round() as usize).min(positives.len());
        for round in (splits.len()..).take(self.repeats) {
            let rows = [positives, &turns.turn(taken, &mut rng).0].concat();
            let labels: Vec<bool> = (0..rows.len()).map(|i| i < positives.len()).collect();
            let (fold_of, first) = (stratified_folds(&labels, folds, &mut rng), splits.len());
            for fold in 0..folds {
                population.add(splits, round, [around_fold(&rows, &fold_of, fold).0, Vec::new()], true, seed);
            }
            splits[first..].iter_mut().for_each(|split| split.is_repeat = true);
        }
    }
}

impl Balanced {
    pub fn check(&self) -> Result<()> {
        ensure(self.ratio >= 1.0, "the protocol's `ratio` must be 1 or more")?;
        ensure(self.draws >= 1 && self.folds >= 2, "the protocol needs 1 or more `draws` and 2 or more `folds`")?;
        let splits = self.draws.saturating_mul(self.folds.saturating_add(1));
        ensure(splits <= MOST_SPLITS, format_args!("a run has at most {MOST_SPLITS} splits"))
    }

    /// In each draw, the folds score the drawn genes and one more split, trained on all of them, scores the rest.
    pub fn plan(&self, population: &Population, seed: u64) -> Result<Plan> {
        self.check()?;
        let (positives, pool) = (population.positives()?, &population.pool);
        let wanted = (self.ratio * positives.len() as f64).round() as usize;
        let short =
            format!("Only {} genes may serve as negatives, so each draw takes them all, not {wanted}.", pool.len());
        let (mut rng, mut splits) = (rng(seed, Stream::Splits), Vec::new());
        for round in 0..self.draws {
            let rows: Vec<u32> = positives.iter().chain(pool.sample(&mut rng, wanted)).copied().collect();
            let labels: Vec<bool> = (0..rows.len()).map(|i| i < positives.len()).collect();
            let folds = self.folds.min(rows.len());
            let fold_of = stratified_folds(&labels, folds, &mut rng);
            for fold in 0..folds {
                population.add(&mut splits, round, around_fold(&rows, &fold_of, fold).into(), false, seed);
            }
            if rows.len() < population.known.len() {
                population.add(&mut splits, round, [rows, Vec::new()], true, seed);
            }
        }
        Ok(Plan {
            splits,
            drawn: population.drawn(wanted),
            notes: Vec::from_iter((pool.len() < wanted).then_some(short)),
        })
    }
}

/// Splits from the user's folds: for each repetition, each row with the fold in which it is tested.
pub fn given_folds(population: &Population, repetitions: &[Vec<(u32, usize)>], seed: u64) -> Result<Plan> {
    population.positives()?;
    let mut splits = Vec::new();
    for (repetition, assigned) in (1..).zip(repetitions) {
        let (rows, fold_of): (Vec<u32>, Vec<usize>) = assigned.iter().copied().unzip();
        for fold in fold_of.iter().copied().collect::<std::collections::BTreeSet<_>>() {
            let sides: [Vec<u32>; 2] = around_fold(&rows, &fold_of, fold).into();
            let has = |side: &[u32], label| side.iter().any(|&row| population.known[row as usize] == label);
            ensure(
                sides.iter().all(|side| has(side, true) && has(side, false)),
                format_args!("--folds: in repetition {repetition}, fold {fold} and the rest each need both classes"),
            )?;
            ensure(splits.len() < MOST_SPLITS, format_args!("--folds: a run has at most {MOST_SPLITS} splits"))?;
            let round = splits.len();
            population.add(&mut splits, round, sides, true, seed);
        }
    }
    ensure(!splits.is_empty(), "--folds names none of the genes to rank")?;
    Ok(Plan { splits, drawn: None, notes: Vec::new() })
}

impl Split {
    /// The training rows, and then the scored rows.
    pub fn rows(&self) -> impl Iterator<Item = u32> + Clone {
        self.training.rows.iter().chain(&self.scored).copied()
    }

    pub fn holdout_rows(&self) -> &[u32] {
        &self.scored[..self.holdout]
    }

    /// The positions of about `size` training rows, with the classes in proportion and neither missing.
    pub(crate) fn subsample(&self, size: usize) -> Vec<usize> {
        let labels = &self.training.labels;
        let share = (size as f64 / labels.len() as f64).min(1.0);
        let mut rng = rng(self.training.seed, Stream::Subsample);
        let mut kept = Vec::new();
        for class in [true, false] {
            let mut members: Vec<usize> = (0..labels.len()).filter(|&i| labels[i] == class).collect();
            members.shuffle(&mut rng);
            kept.extend(members.iter().take(((members.len() as f64 * share).round() as usize).max(1)));
        }
        kept.sort_unstable();
        kept
    }
}

#[cfg(test)]
mod tests;
