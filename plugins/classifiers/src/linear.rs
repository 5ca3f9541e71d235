//! Linear models: the design matrix that their solvers share, and the fitted form.

mod cholesky;
pub mod hinge;
pub mod newton;

use oncoprop_plugin::{Host, Matrix, Result};
use serde::{Deserialize, Serialize};

use crate::scaler::{Scaler, Scaling};
use crate::vector::{Aligned, add_scaled, dot, dots, vectorised};
use cholesky::Cholesky;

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
        self.columns.iter().zip(coefficients).for_each(|(column, &factor)| add_scaled(&mut scores, factor, column));
        scores
    }

    fn penalty(&self, coefficients: &[f64]) -> f64 {
        self.penalties.iter().zip(coefficients).map(|(penalty, w)| 0.5 * penalty * w * w).sum()
    }

    /// The downhill direction of the objective, given how hard the loss pulls each row's score upwards.
    fn descent(&self, coefficients: &[f64], pulls: &[f64]) -> Vec<f64> {
        (0..self.width()).map(|j| dot(&self.columns[j], pulls) - self.penalties[j] * coefficients[j]).collect()
    }

    /// Factors XᵀWX plus the penalties, where W holds the loss's curvature in each row's score.
    fn curvature(&self, weights: &[f64], host: &Host) -> Result<Cholesky> {
        // Four weighted columns of this many rows stay in the fastest cache while the others stream past.
        const TILE: usize = 768;
        let width = self.width();
        let mut lower: Vec<_> = (0..width).map(|j| vec![0.0; j + 1]).collect();
        let mut weighted = [Aligned([0.0; TILE]); 4];
        for (tile, weights) in weights.chunks(TILE).enumerate() {
            host.check_cancelled()?;
            let part = |j: usize| &self.columns[j.min(width - 1)][tile * TILE..][..weights.len()];
            for first in (0..width).step_by(4) {
                for (j, Aligned(column)) in (first..).zip(&mut weighted) {
                    let products = column.iter_mut().zip(part(j)).zip(weights);
                    vectorised!(products.for_each(|((product, x), weight)| *product = x * weight));
                }
                for k in 0..width.min(first + 4) {
                    let sums = dots(weighted.each_ref().map(|column| &column.0[..]), part(k));
                    for (row, sum) in lower[first..].iter_mut().zip(sums).filter(|(row, _)| k < row.len()) {
                        row[k] += sum;
                    }
                }
            }
        }
        (0..width).for_each(|j| lower[j][j] += self.penalties[j]);
        Cholesky::new(lower, host)
    }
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
