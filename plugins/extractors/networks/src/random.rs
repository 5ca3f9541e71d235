//! What the permutation tests share.

use oncoprop_stats::derive_seed;
use rand::SeedableRng;

pub type Random = rand_pcg::Pcg64Mcg;

/// The generator of one task, so that results do not depend on the order in which tasks run.
pub fn stream(seed: u64, task: usize) -> Random {
    Random::seed_from_u64(derive_seed(seed, task as u64))
}

/// Counts the observed value as one of the draws, so that the result is never 0.
pub fn p_value(reached: usize, draws: usize) -> f64 {
    (reached + 1) as f64 / (draws + 1) as f64
}
