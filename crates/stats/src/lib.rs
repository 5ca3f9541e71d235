//! Statistics that several parts share.

mod linear;
mod regression;
mod search;
mod swaps;
mod tails;
mod tilted;

pub use linear::{Cholesky, orthonormalise};
pub use regression::{Fit, Regression};
pub use search::{maximise, root};
pub use swaps::{EventMatrix, below};
pub use tails::{binomial_tail, chi_square_tail, fisher, negative_binomial_tail, normal_tail};
pub use tilted::Tilted;

/// P-values below this are no better known than this, and 0 would have no logarithm.
pub const P_FLOOR: f64 = 1e-16;

/// −log10 of a P-value. NaN stays NaN.
pub fn significance(p: f64) -> f64 {
    // Subtracting from zero avoids -0 at P = 1.
    0.0 - p.clamp(P_FLOOR, 1.0).log10()
}

/// Benjamini-Hochberg q-values. NaN means not tested: it stays NaN and is not counted.
pub fn benjamini_hochberg(p: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p.len()).filter(|&i| !p[i].is_nan()).collect();
    order.sort_by(|&a, &b| p[a].total_cmp(&p[b]));
    let mut q = vec![f64::NAN; p.len()];
    let mut least = 1.0_f64;
    for (rank, &i) in order.iter().enumerate().rev() {
        least = least.min(p[i] * order.len() as f64 / (rank + 1) as f64);
        q[i] = least;
    }
    q
}

/// The chance of each number of marked items, from 0, among `drawn` of `total`.
///
/// Ratios of neighbouring terms keep 14 digits, where logarithms of factorials of a whole network keep about 10.
pub fn hypergeometric(drawn: usize, marked: usize, total: usize) -> Vec<f64> {
    let (least, most) = ((drawn + marked).saturating_sub(total), drawn.min(marked));
    let mode = ((drawn + 1) * (marked + 1) / (total + 2)).clamp(least, most);
    let step = |x: usize| hypergeometric_step(x, drawn, marked, total);
    let mut chances = vec![0.0; most + 1];
    chances[mode] = 1.0;
    (mode..most).for_each(|x| chances[x + 1] = chances[x] * step(x));
    (least..mode).rev().for_each(|x| chances[x] = chances[x + 1] / step(x));
    let sum: f64 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= sum);
    chances
}

/// The chance of `x + 1` marked items over that of `x`.
fn hypergeometric_step(x: usize, drawn: usize, marked: usize, total: usize) -> f64 {
    ((drawn - x) * (marked - x)) as f64 / ((x + 1) * (total + x + 1 - drawn - marked)) as f64
}

/// The chance of `hits` or more marked items among `drawn` of `total`, of which `marked` are marked.
/// This is the one-sided P-value of Fisher's exact test.
pub fn hypergeometric_tail(hits: usize, drawn: usize, marked: usize, total: usize) -> f64 {
    hypergeometric(drawn, marked, total).iter().skip(hits).rev().fold(0.0, |sum, chance| sum + chance).min(1.0)
}

/// The seed of stream number `index` under `seed`, so that parallel work does not depend on its order.
pub fn derive_seed(seed: u64, index: u64) -> u64 {
    // SplitMix64's finaliser, twice, so that neither argument's structure shows.
    let mix = |mut z: u64| {
        z = z.wrapping_add(0x9e37_79b9_7f4a_7c15);
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    };
    mix(mix(seed) ^ index)
}

/// The mean and the population standard deviation.
pub fn mean_and_sd(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (mean, (values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / count).sqrt())
}

/// For each value, the share of the values that lie below it, ties counting half. NaN stays NaN and is not counted.
pub fn rank_shares(values: &[f64]) -> Vec<f64> {
    let mut sorted: Vec<f64> = values.iter().copied().filter(|x| !x.is_nan()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let twice = |value: f64| sorted.partition_point(|&x| x < value) + sorted.partition_point(|&x| x <= value);
    values.iter().map(|&x| if x.is_nan() { x } else { twice(x) as f64 / (2 * sorted.len()) as f64 }).collect()
}

/// The value at this share of the way through `sorted`, between two of them if need be. NaN if there are none.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * sorted.len().saturating_sub(1) as f64;
    let [below, above] = [place.floor(), place.ceil()].map(|i| sorted.get(i as usize).copied().unwrap_or(f64::NAN));
    below + (above - below) * place.fract()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_their_ranks_and_quantiles_interpolate() {
        let shares = rank_shares(&[5.0, 1.0, f64::NAN, 5.0, 9.0]);
        assert!(shares[2].is_nan() && [shares[0], shares[1], shares[4]] == [0.5, 0.125, 0.875]);
        assert_eq!([0.0, 0.25, 0.75, 1.0].map(|share| quantile(&[1.0, 2.0, 6.0], share)), [1.0, 1.5, 4.0, 6.0]);
    }

    #[test]
    fn q_values_are_monotone_and_skip_untested_genes() {
        let q = benjamini_hochberg(&[0.04, f64::NAN, 0.01, 0.03, 0.5]);
        assert!(q[1].is_nan());
        for (i, expected) in [(0, 0.16 / 3.0), (2, 0.04), (3, 0.16 / 3.0), (4, 0.5)] {
            assert!((q[i] - expected).abs() < 1e-15, "{q:?}");
        }
    }

    #[test]
    fn the_tail_matches_the_tea_tasting_experiment() {
        assert!((hypergeometric_tail(4, 4, 4, 8) - 1.0 / 70.0).abs() < 1e-15);
        assert!((hypergeometric_tail(3, 4, 4, 8) - 17.0 / 70.0).abs() < 1e-14);
        assert!((hypergeometric_tail(0, 6, 4, 8) - 1.0).abs() < 1e-14);
        assert_eq!(hypergeometric_tail(5, 6, 4, 8), 0.0);
    }

    #[test]
    fn significance_is_floored() {
        assert_eq!([significance(0.0), significance(0.01), significance(1.0)], [16.0, 2.0, 0.0]);
        assert!(significance(f64::NAN).is_nan());
    }
}
