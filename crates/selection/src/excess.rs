//! How many times more protein-altering mutations a gene has than expected.

use std::collections::HashMap;

use oncoprop_genome::ByClass;
use statrs::function::beta::inv_beta_reg;

/// Observed over expected, with its 95 % interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Excess {
    pub ratio: f64,
    pub low: f64,
    pub high: f64,
}

/// Shapes are rounded to steps of this much in their logarithm, so that few distinct intervals are needed.
const SHAPE_STEP: f64 = 0.05;

/// Intervals for the mean of a negative binomial count, which allow for how little the gene's own rate is known.
#[derive(Default)]
pub struct Intervals {
    /// The bounds of the mean, by the count and the step of the shape.
    bounds: HashMap<(u64, i64), (f64, f64)>,
}

impl Intervals {
    pub fn of(&mut self, observed: &ByClass, expected: &ByClass, shape: f64) -> Excess {
        let (count, due): (f64, f64) = (observed[1..].iter().sum(), expected[1..].iter().sum());
        let step = (shape.ln() / SHAPE_STEP).floor();
        let shape = (step * SHAPE_STEP).exp();
        let mean = |count: f64, tail: f64| {
            let share = inv_beta_reg(count, shape, tail);
            shape * share / (1.0 - share)
        };
        let bounds = || (if count > 0.0 { mean(count, 0.025) } else { 0.0 }, mean(count + 1.0, 0.975));
        let (low, high) = *self.bounds.entry((count as u64, step as i64)).or_insert_with(bounds);
        Excess { ratio: count / due, low: low / due, high: high / due }
    }
}

#[cfg(test)]
mod tests {
    use oncoprop_stats::negative_binomial_tail;

    use super::*;

    #[test]
    fn each_end_leaves_a_fortieth_in_its_tail() {
        let excess = Intervals::default().of(&[3.0, 10.0, 2.0, 0.0, 0.0, 0.0], &[1.0, 2.5, 0.5, 0.0, 0.0, 0.0], 9.03);
        assert_eq!(excess.ratio, 4.0);
        assert!((negative_binomial_tail(12, 3.0 * excess.low, 9.03) - 0.025).abs() < 1e-4);
        assert!((negative_binomial_tail(13, 3.0 * excess.high, 9.03) - 0.975).abs() < 1e-4);
    }
}
