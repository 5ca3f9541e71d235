//! Linear models: the design matrix that their solvers share, and the fitted form.

mod gram;
pub mod hinge;
pub mod newton;

use oncoprop_plugin::{Host, Matrix, Result};
use oncoprop_stats::Cholesky;
use serde::{Deserialize, Serialize};

use crate::scaler::{Scaler, Scaling};
use crate::vector::{add_scaled, dots, vectorised};

/// Scaled training columns, then a column of ones for the intercept.
pub struct Design {
    scaler: Scaler,
    columns: Vec<Vec<f64>>,
    /// The objective has half of this times each squared coefficient.
    penalties: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Linear {
    scaler: Scaler,
    /// One for each scaled column, then the intercept.
    coefficients: Vec<f64>,
}

impl Design {
    pub fn new(training: &Matrix, scaling: Scaling) -> Self {
        // Unscaled columns are standardised too, and their units move into the penalties. The optimum is the same,
        // and the solvers stay well conditioned.
        let unscaled = scaling == Scaling::Centre;
        let scaler = Scaler::learn(training, if unscaled { Scaling::Standard } else { scaling });
        let penalty = |unit: f64| if unscaled { unit.powi(-2).clamp(1e-12, 1e100) } else { 1.0 };
        let penalties = scaler.scales().iter().map(|scale| penalty(scale.unit)).chain([0.0]).collect();
        let columns = scaler.apply(training).chain([vec![1.0; training.rows()]]).collect();
        Self { scaler, columns, penalties }
    }

    pub fn model(&self, coefficients: Vec<f64>) -> Linear {
        Linear { scaler: self.scaler.clone(), coefficients }
    }

    /// The number of coefficients.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    fn rows(&self) -> usize {
        self.columns[0].len()
    }

    pub fn scores(&self, coefficients: &[f64]) -> Vec<f64> {
        let mut scores = vec![0.0; self.rows()];
        // Four columns share each pass over the scores, and stream from memory together.
        for (index, some) in coefficients.chunks(4).enumerate() {
            let [a, b, c, d] = group(&self.columns, 4 * index);
            let w: [f64; 4] = std::array::from_fn(|k| some.get(k).copied().unwrap_or(0.0));
            let rows = scores.iter_mut().zip(a).zip(b).zip(c).zip(d);
            vectorised!(
                rows.for_each(move |((((sum, a), b), c), d)| *sum += w[0] * a + w[1] * b + w[2] * c + w[3] * d)
            );
        }
        scores
    }

    fn penalty(&self, coefficients: &[f64]) -> f64 {
        self.penalties.iter().zip(coefficients).map(|(penalty, w)| 0.5 * penalty * w * w).sum()
    }

    /// The downhill direction of the objective, given how hard the loss pulls each row's score upwards.
    fn descent(&self, coefficients: &[f64], pulls: &[f64]) -> Vec<f64> {
        let products =
            (0..self.width()).step_by(4).flat_map(|first| dots([pulls], group::<4, _>(&self.columns, first))[0]);
        products.zip(&self.penalties).zip(coefficients).map(|((product, penalty), w)| product - penalty * w).collect()
    }

    /// Factors XᵀWX plus the penalties, where W holds the loss's curvature in each row's score.
    fn curvature(&self, weights: &[f64], host: &Host) -> Result<Cholesky> {
        let mut lower = gram::lower(&self.columns, weights, host)?;
        (0..self.width()).for_each(|j| lower[j][j] += self.penalties[j]);
        Ok(Cholesky::new(&lower, 1e-14))
    }
}

/// `N` columns from `first` on. The last column stands in for any beyond it.
fn group<const N: usize, C: AsRef<[f64]>>(columns: &[C], first: usize) -> [&[f64]; N] {
    std::array::from_fn(|k| columns[(first + k).min(columns.len() - 1)].as_ref())
}

impl Linear {
    pub fn scores(&self, features: &Matrix) -> Vec<f64> {
        let mut scores = vec![self.coefficients[features.width()]; features.rows()];
        for (column, &factor) in self.scaler.apply(features).zip(&self.coefficients) {
            add_scaled(&mut scores, factor, &column);
        }
        scores
    }
}
