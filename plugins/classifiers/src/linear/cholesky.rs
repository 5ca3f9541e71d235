//! Solves symmetric positive semi-definite systems.

use oncoprop_plugin::{Host, Result};

use crate::vector::{add_scaled, dot};

/// The rows of the lower factor.
pub struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    /// Takes the rows of the matrix's lower triangle.
    pub fn new(mut lower: Vec<Vec<f64>>, host: &Host) -> Result<Self> {
        for j in 0..lower.len() {
            host.check_cancelled()?;
            let (done, rest) = lower.split_at_mut(j);
            let row = &mut rest[0];
            substitute(done, row);
            let pivot = row[j] - dot(&row[..j], &row[..j]);
            // A column that depends on earlier ones gets an infinite pivot, which leaves its unknown at zero.
            row[j] = if pivot > 1e-14 * row[j] { pivot.sqrt() } else { f64::INFINITY };
        }
        Ok(Self(lower))
    }

    pub fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        substitute(&self.0, &mut values);
        for (j, row) in self.0.iter().enumerate().rev() {
            let unknown = values[j] / row[j];
            values[j] = unknown;
            add_scaled(&mut values[..j], -unknown, row);
        }
        values
    }
}

/// Forward substitution.
fn substitute(lower: &[Vec<f64>], values: &mut [f64]) {
    for (j, row) in lower.iter().enumerate() {
        values[j] = (values[j] - dot(&row[..j], &values[..j])) / row[j];
    }
}
