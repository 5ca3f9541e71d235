//! Regression of counts with a log link: Poisson, or negative binomial.

use statrs::function::gamma::ln_gamma;

use crate::{Cholesky, maximise};

pub struct Regression<'a> {
    /// The predictors, a column each.
    pub columns: Vec<&'a [f64]>,
    pub offsets: &'a [f64],
    pub counts: &'a [f64],
    /// The precision of a normal prior on each coefficient but the first, which is the intercept.
    pub ridge: f64,
}

#[derive(Clone)]
pub struct Fit {
    pub coefficients: Vec<f64>,
    pub means: Vec<f64>,
    /// The penalised log-likelihood, less the terms that the coefficients do not change.
    pub likelihood: f64,
}

impl Regression<'_> {
    /// Starts from `start`, padded with zeros.
    pub fn poisson(&self, start: &[f64]) -> Fit {
        self.fit(start, 0.0)
    }

    /// Also gives the shape, whose inverse is the variance of the rate around the fit.
    pub fn negative_binomial(&self) -> (Fit, f64) {
        let exposure: f64 = self.offsets.iter().map(|offset| offset.exp()).sum();
        let mut fit = self.fit(&[(self.counts.iter().sum::<f64>() / exposure).ln()], 0.2);
        let mut shape = 0.0;
        // The shape and the coefficients are orthogonal, so alternating between them settles at once.
        for _ in 0..3 {
            shape = maximise(-4.0, 7.0, |log| self.shape_likelihood(&fit.means, log.exp())).exp();
            fit = self.fit(&fit.coefficients, 1.0 / shape);
        }
        (fit, shape)
    }

    /// A negative binomial fit whose shape is given. Starts from `start`, padded with zeros.
    pub fn with_shape(&self, start: &[f64], shape: f64) -> Fit {
        self.fit(start, 1.0 / shape)
    }

    /// Whether no column is a combination of the others.
    pub fn has_full_rank(&self) -> bool {
        let gram = self.gram(&vec![1.0; self.counts.len()]);
        Cholesky::new(&gram, 1e-9).has_full_rank()
    }

    /// The log-likelihood of a shape, less the terms that it does not change.
    pub fn shape_likelihood(&self, means: &[f64], shape: f64) -> f64 {
        let base = ln_gamma(shape);
        let term = |(&count, &mean): (&f64, &f64)| {
            let ways = if count > 0.0 { ln_gamma(count + shape) - base - count * (mean + shape).ln() } else { 0.0 };
            ways - shape * (mean / shape).ln_1p()
        };
        self.counts.iter().zip(means).map(term).sum()
    }

    /// Newton's method with step halving. A coefficient may run off towards −∞; the likelihood still settles.
    fn fit(&self, start: &[f64], dispersion: f64) -> Fit {
        let padded = (0..self.columns.len()).map(|i| start.get(i).copied().unwrap_or(0.0));
        let mut fit = self.evaluate(padded.collect(), dispersion);
        for _ in 0..100 {
            let Some(step) = self.step(&fit, dispersion) else { break };
            let moved = |halvings| {
                let scale = 0.5_f64.powi(halvings);
                self.evaluate(fit.coefficients.iter().zip(&step).map(|(b, d)| b + scale * d).collect(), dispersion)
            };
            let Some(next) = (0..30).map(moved).find(|next| next.likelihood >= fit.likelihood) else { break };
            let gain = next.likelihood - fit.likelihood;
            fit = next;
            if gain < 1e-7 {
                break;
            }
        }
        fit
    }

    fn evaluate(&self, coefficients: Vec<f64>, dispersion: f64) -> Fit {
        let mut likelihood = -0.5 * self.ridge * coefficients[1..].iter().map(|b| b * b).sum::<f64>();
        let mean_of = |(row, &count): (usize, &f64)| {
            let log = self.offsets[row] + self.columns.iter().zip(&coefficients).map(|(x, b)| x[row] * b).sum::<f64>();
            let mean = log.exp();
            let cost = if dispersion > 0.0 { (count + 1.0 / dispersion) * (dispersion * mean).ln_1p() } else { mean };
            likelihood += count * log - cost;
            mean
        };
        let means = self.counts.iter().enumerate().map(mean_of).collect();
        Fit { coefficients, means, likelihood }
    }

    fn step(&self, fit: &Fit, dispersion: f64) -> Option<Vec<f64>> {
        let slope_and_weight = |(count, mean): (&f64, &f64)| {
            let spread = 1.0 + dispersion * mean;
            ((count - mean) / spread, mean * (1.0 + dispersion * count) / (spread * spread))
        };
        let (slopes, weights): (Vec<f64>, Vec<f64>) = self.counts.iter().zip(&fit.means).map(slope_and_weight).unzip();
        let mut gradient: Vec<f64> =
            self.columns.iter().map(|x| x.iter().zip(&slopes).map(|(x, slope)| x * slope).sum()).collect();
        let mut curvature = self.gram(&weights);
        for i in 1..gradient.len() {
            gradient[i] -= self.ridge * fit.coefficients[i];
            // The small addition keeps the system solvable while means fall to zero.
            curvature[i][i] += self.ridge + 1e-10;
        }
        let factor = Cholesky::new(&curvature, 0.0);
        factor.has_full_rank().then(|| factor.solve(gradient))
    }

    /// The lower triangle of XᵀWX.
    fn gram(&self, weights: &[f64]) -> Vec<Vec<f64>> {
        let product = |a: &[f64], b: &[f64]| a.iter().zip(b).zip(weights).map(|((a, b), w)| a * b * w).sum();
        let row = |(i, a): (usize, &&[f64])| self.columns[..=i].iter().map(|b| product(a, b)).collect();
        self.columns.iter().enumerate().map(row).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONES: &[f64] = &[1.0; 6];
    const GROUP: &[f64] = &[0.0, 0.0, 0.0, 1.0, 1.0, 1.0];

    fn two_groups(counts: &[f64]) -> Regression<'_> {
        Regression { columns: vec![ONES, GROUP], offsets: &[0.0; 6], counts, ridge: 0.0 }
    }

    #[test]
    fn groups_are_fitted_with_their_means_even_when_one_is_empty() {
        let means = two_groups(&[1.0, 2.0, 6.0, 0.0, 0.0, 0.0]).poisson(&[]).means;
        assert!((means[0] - 3.0).abs() < 1e-6 && means[5] < 1e-6, "{means:?}");
        let means = two_groups(&[0.0, 1.0, 8.0, 2.0, 10.0, 48.0]).negative_binomial().0.means;
        assert!((means[0] - 3.0).abs() < 1e-4 && (means[5] - 20.0).abs() < 1e-4, "{means:?}");
    }

    #[test]
    fn a_redundant_column_is_noticed() {
        let mut regression = two_groups(ONES);
        assert!(regression.has_full_rank());
        regression.columns.push(&[3.0, 3.0, 3.0, 1.0, 1.0, 1.0]);
        assert!(!regression.has_full_rank());
    }
}
