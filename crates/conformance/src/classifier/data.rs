//! Small tables with an easy signal.

use oncoprop_plugin::{Matrix, Result, Training};
use oncoprop_protocol::metrics::Curve;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

pub struct Data {
    pub features: Matrix,
    pub labels: Vec<bool>,
}

impl Data {
    /// Standard normal columns. Every third row is positive, and is higher by 2 in its first three columns.
    pub fn simulated(rows: usize, width: usize, seed: u64) -> Result<Self> {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let labels: Vec<_> = (0..rows).map(|row| row % 3 == 1).collect();
        let mut value = |shifted: bool| 2.0 * f64::from(shifted) + random.sample::<f64, _>(StandardNormal);
        let columns = (0..width).map(|column| labels.iter().map(|&label| value(label && column < 3)).collect());
        Ok(Self { features: Matrix::unnamed(columns.collect())?, labels })
    }

    /// The usual table to learn from, and one to test on.
    pub fn pair() -> Result<(Self, Self)> {
        Ok((Self::simulated(150, 6, 1)?, Self::simulated(300, 6, 2)?))
    }

    /// Changes each value, given its row and column.
    pub fn map(&self, change: impl Fn(usize, usize, f64) -> f64) -> Result<Self> {
        let column = |(j, values): (usize, &[f64])| values.iter().enumerate().map(|(i, &x)| change(i, j, x)).collect();
        let features = Matrix::unnamed(self.features.columns().enumerate().map(column).collect())?;
        Ok(Self { features, labels: self.labels.clone() })
    }

    pub fn rows(&self) -> std::ops::Range<u32> {
        0..self.labels.len() as u32
    }

    pub fn training(&self, rows: impl IntoIterator<Item = u32>, seed: u64) -> Training {
        let rows: Vec<_> = rows.into_iter().collect();
        Training { labels: rows.iter().map(|&row| self.labels[row as usize]).collect(), rows, seed }
    }

    pub fn auroc(&self, scores: &[f64]) -> f64 {
        Curve::of(self.labels.iter().copied().zip(scores.iter().copied())).auroc()
    }
}

/// The absolute differences of two lists.
pub fn gaps<'a>(a: &'a [f64], b: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
    a.iter().zip(b).map(|(a, b)| (a - b).abs())
}

pub fn largest_gap(a: &[f64], b: &[f64]) -> f64 {
    gaps(a, b).fold(0.0, f64::max)
}
