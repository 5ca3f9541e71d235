//! Tail probabilities.

use statrs::function::{beta::checked_beta_reg, erf::erfc, gamma::checked_gamma_ur};

/// The chance of `hits` or more successes in `trials`.
pub fn binomial_tail(hits: usize, trials: usize, chance: f64) -> f64 {
    match hits {
        0 => 1.0,
        _ if hits > trials => 0.0,
        _ => checked_beta_reg(hits as f64, (trials - hits + 1) as f64, chance).unwrap_or(f64::NAN),
    }
}

/// The chance of `count` or more under a negative binomial distribution.
pub fn negative_binomial_tail(count: usize, mean: f64, shape: f64) -> f64 {
    if count == 0 { 1.0 } else { checked_beta_reg(count as f64, shape, mean / (mean + shape)).unwrap_or(f64::NAN) }
}

pub fn chi_square_tail(statistic: f64, degrees: usize) -> f64 {
    if statistic <= 0.0 { 1.0 } else { checked_gamma_ur(degrees as f64 / 2.0, statistic / 2.0).unwrap_or(f64::NAN) }
}

pub fn normal_tail(z: f64) -> f64 {
    0.5 * erfc(z / std::f64::consts::SQRT_2)
}

/// Fisher's combination of independent P-values. NaNs are passed over, and give NaN if there is nothing else.
pub fn fisher(p: &[f64]) -> f64 {
    let tested = || p.iter().filter(|p| !p.is_nan());
    match tested().count() {
        0 => f64::NAN,
        // Exact, so that a lone P-value comes back as it was.
        1 => tested().sum(),
        count => chi_square_tail(tested().map(|p| -2.0 * p.max(f64::MIN_POSITIVE).ln()).sum(), 2 * count),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_close(value: f64, expected: f64) {
        assert!((value / expected - 1.0).abs() < 1e-9, "{value} is not {expected}");
    }

    #[test]
    fn tails_match_closed_forms() {
        assert_close(binomial_tail(3, 4, 0.5), 5.0 / 16.0);
        assert_close(binomial_tail(40, 40, 0.01), 1e-80);
        // A shape of 1 is the geometric distribution.
        assert_close(negative_binomial_tail(200, 3.0, 1.0), 0.75_f64.powi(200));
        assert_close(chi_square_tail(100.0, 2), (-50.0_f64).exp());
        assert_close(normal_tail(1.959_963_984_540_054), 0.025);
        assert_close(fisher(&[1e-8, f64::NAN, 1e-8]), 1e-16 * (1.0 - 1e-16_f64.ln()));
        assert!(fisher(&[f64::NAN]).is_nan());
    }
}
