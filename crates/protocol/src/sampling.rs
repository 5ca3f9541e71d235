//! Seeded ways to deal out rows.

use oncoprop_stats::derive_seed;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

/// Each use of a seed has its own stream, so that none echoes another.
#[derive(Clone, Copy)]
pub enum Stream {
    Splits,
    TuningFolds,
    FeatureFolds,
    Subsample,
    Bootstrap,
    Repeats,
}

pub fn rng(seed: u64, stream: Stream) -> Pcg64 {
    Pcg64::seed_from_u64(derive_seed(seed, u64::MAX - stream as u64))
}

/// A fold for each label. Folds differ in size, and in their number of positives, by one at most.
pub fn stratified_folds(labels: &[bool], folds: usize, rng: &mut Pcg64) -> Vec<usize> {
    let mut order: Vec<usize> = (0..labels.len()).collect();
    order.shuffle(rng);
    order.sort_by_key(|&i| !labels[i]);
    let mut fold_of = vec![0; labels.len()];
    order.into_iter().enumerate().for_each(|(turn, i)| fold_of[i] = turn % folds);
    fold_of
}

/// The items outside `fold`, and those inside it.
pub fn around_fold<T: Copy>(items: &[T], fold_of: &[usize], fold: usize) -> (Vec<T>, Vec<T>) {
    let side =
        |inside| items.iter().zip(fold_of).filter(|&(_, &f)| (f == fold) == inside).map(|(&item, _)| item).collect();
    (side(false), side(true))
}

/// Picks rows at random, but always those picked least so far, so that all get their turn.
pub struct Rotation(Vec<(usize, u32)>);

impl Rotation {
    pub fn new(rows: &[u32]) -> Self {
        Self(rows.iter().map(|&row| (0, row)).collect())
    }

    /// The `count` picked rows, and the others in random order.
    pub fn turn(&mut self, count: usize, rng: &mut Pcg64) -> (Vec<u32>, Vec<u32>) {
        self.0.shuffle(rng);
        self.0.sort_by_key(|&(turns, _)| turns);
        let (picked, others) = self.0.split_at_mut(count);
        picked.iter_mut().for_each(|(turns, _)| *turns += 1);
        others.shuffle(rng);
        let rows = |part: &[(usize, u32)]| part.iter().map(|&(_, row)| row).collect();
        (rows(picked), rows(others))
    }
}
