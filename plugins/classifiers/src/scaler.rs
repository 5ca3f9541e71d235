//! Column scaling, learned from the training rows. It also makes every value finite.

use oncoprop_plugin::Matrix;
use serde::{Deserialize, Serialize};

/// Scaled values are held within this, so that sums of their squares fit an `f32`.
const LIMIT: f64 = 1e15;

#[derive(Clone, Copy, PartialEq)]
pub enum Scaling {
    /// Mean 0 and variance 1.
    Standard,
    /// From 0 to 1.
    Range,
    /// Mean 0, in the column's own unit.
    Centre,
}

impl Scaling {
    pub fn standard_if(scale: bool) -> Self {
        if scale { Self::Standard } else { Self::Centre }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Scaler(Vec<Scale>);

/// Maps x to (x − origin) / unit.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Scale {
    origin: f64,
    /// Zero for a constant column, which maps to 0.
    pub unit: f64,
    summary: Summary,
}

/// The finite values of a column. All zero if there are none.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Summary {
    pub min: f64,
    pub max: f64,
    pub mean: f64,
    /// With divisor n.
    pub sd: f64,
}

impl Summary {
    pub fn of(values: &[f64]) -> Self {
        let mut values: Vec<_> = values.iter().copied().filter(|x| x.is_finite()).collect();
        let Some(&first) = values.first() else { return Self::default() };
        let (min, max) = values.iter().fold((first, first), |(min, max), &x| (min.min(x), max.max(x)));
        if min == max {
            return Self { min, max, mean: min, sd: 0.0 };
        }
        // Squares of the values themselves could overflow or vanish.
        let size = max.max(-min);
        values.iter_mut().for_each(|x| *x /= size);
        let (mean, sd) = oncoprop_stats::mean_and_sd(&values);
        Self { min, max, mean: mean * size, sd: sd * size }
    }

    /// The mean stands in for a missing value, and the nearer extreme for an infinite one.
    pub fn finite(&self, x: f64) -> f64 {
        match x {
            _ if x.is_finite() => x,
            f64::INFINITY => self.max,
            f64::NEG_INFINITY => self.min,
            _ => self.mean,
        }
    }
}

impl Scale {
    pub fn learn(values: &[f64], scaling: Scaling) -> Self {
        let summary = Summary::of(values);
        let (origin, unit) = match scaling {
            Scaling::Standard => (summary.mean, summary.sd),
            Scaling::Range => (summary.min, (summary.max - summary.min).min(f64::MAX)),
            Scaling::Centre => (summary.mean, f64::from(summary.min < summary.max)),
        };
        Self { origin, unit, summary }
    }

    pub fn apply(&self, x: f64) -> f64 {
        if self.unit == 0.0 {
            return 0.0;
        }
        // The difference of two halves cannot overflow.
        ((0.5 * self.summary.finite(x) - 0.5 * self.origin) / self.unit * 2.0).clamp(-LIMIT, LIMIT)
    }
}

impl Scaler {
    pub fn learn(training: &Matrix, scaling: Scaling) -> Self {
        Self(training.columns().map(|column| Scale::learn(column, scaling)).collect())
    }

    pub fn scales(&self) -> &[Scale] {
        &self.0
    }

    /// The scaled columns, one at a time.
    pub fn apply(&self, features: &Matrix) -> impl Iterator<Item = Vec<f64>> {
        features.columns().zip(&self.0).map(|(column, scale)| column.iter().map(|&x| scale.apply(x)).collect())
    }
}
