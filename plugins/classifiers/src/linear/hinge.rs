//! The linear support vector machine, by a predictor-corrector interior-point method.
//!
//! Each step solves one system as wide as the features, and a few dozen steps suffice for any C. Pairwise methods
//! slow down in proportion to C when the classes overlap.

use oncoprop_plugin::{Host, Result};

use super::Design;
use crate::labels;
use crate::vector::{add_scaled, dot, vectorised};

const MAX_STEPS: usize = 100;
/// The duality gap at which to stop, as a share of the objective.
const TOLERANCE: f64 = 1e-8;

/// The coefficients that minimise the penalty plus each row's cost times its hinge loss. Costs are positive.
pub fn minimise(design: &Design, labels: &[bool], costs: &[f64], host: &Host) -> Result<Vec<f64>> {
    let (mut coefficients, rows) = (vec![0.0; design.width()], labels.len());
    if labels::counts(labels).contains(&0) {
        coefficients[design.width() - 1] = labels::sign(labels[0]);
        return Ok(coefficients);
    }
    let signs: Vec<_> = labels.iter().map(|&label| labels::sign(label)).collect();
    let halves: Vec<_> = costs.iter().map(|cost| cost / 2.0).collect();
    // This start has sign × score + loss − surplus = 1 and alpha + room = cost, and every step keeps both.
    let mut at = Point { surplus: vec![1.0; rows], loss: vec![2.0; rows], alpha: halves.clone(), room: halves };
    for _ in 0..MAX_STEPS {
        let gap = at.gap();
        if gap <= TOLERANCE * (design.penalty(&coefficients) + dot(costs, &at.loss)) + 1e-14 {
            break;
        }
        let Point { surplus, loss, alpha, room } = &at;
        let weights = each(rows, |i| alpha[i] * room[i] / (loss[i] * alpha[i] + surplus[i] * room[i]));
        let factor = design.curvature(&weights, host)?;
        // The step that would move surplus × alpha and loss × room to these targets.
        let direction = |first: &[f64], second: &[f64]| {
            let push = each(rows, |i| weights[i] * (first[i] / alpha[i] - surplus[i] - second[i] / room[i] + loss[i]));
            let step = factor.solve(design.descent(&coefficients, &each(rows, |i| signs[i] * (alpha[i] + push[i]))));
            let scores = design.scores(&step);
            let change = each(rows, |i| push[i] - weights[i] * signs[i] * scores[i]);
            let point = Point {
                surplus: each(rows, |i| (first[i] - surplus[i] * change[i]) / alpha[i] - surplus[i]),
                loss: each(rows, |i| (second[i] + loss[i] * change[i]) / room[i] - loss[i]),
                room: each(rows, |i| -change[i]),
                alpha: change,
            };
            (step, point)
        };

        // A trial step straight at the optimum shows how far to aim, and what its linearisation misses.
        let zeros = vec![0.0; rows];
        let (_, trial) = direction(&zeros, &zeros);
        let reach = at.reach(&trial).min(1.0);
        let trial_gap = (1.0 - reach) * gap + reach * reach * trial.gap();
        let aim = (trial_gap / gap).powi(3) * gap / (2 * rows) as f64;
        let (step, change) = direction(
            &each(rows, |i| aim - reach * trial.surplus[i] * trial.alpha[i]),
            &each(rows, |i| aim - reach * trial.loss[i] * trial.room[i]),
        );
        if !step.iter().all(|x| x.is_finite()) {
            break;
        }
        let length = (0.995 * at.reach(&change)).min(1.0);
        add_scaled(&mut coefficients, length, &step);
        at.advance(length, &change);
    }
    coefficients[design.width() - 1] += centring_shift(&design.scores(&coefficients), &signs, costs);
    Ok(coefficients)
}

/// With no row on the margin, a range of intercepts is equally good. This is the shift to its middle.
fn centring_shift(scores: &[f64], signs: &[f64], costs: &[f64]) -> f64 {
    // The loss bends at the shift that puts a row on its margin, and its slope rises there by the row's cost.
    let mut bends: Vec<_> = (0..scores.len()).map(|i| (signs[i] - scores[i], costs[i])).collect();
    bends.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut slope = -signs.iter().zip(costs).map(|(sign, cost)| sign.max(0.0) * cost).sum::<f64>();
    let level = bends.windows(2).find(|pair| {
        slope += pair[0].1;
        slope.abs() < 1e-6 * pair[0].1
    });
    level.map_or(0.0, |pair| pair[0].0.midpoint(pair[1].0))
}

/// Four positive numbers for each row, or a change in them. At the optimum, surplus × alpha = loss × room = 0.
struct Point {
    /// How far the row lies beyond the margin.
    surplus: Vec<f64>,
    /// How far it falls short.
    loss: Vec<f64>,
    /// The row's multiplier.
    alpha: Vec<f64>,
    /// Its cost less its multiplier.
    room: Vec<f64>,
}

impl Point {
    fn parts(&self) -> [&[f64]; 4] {
        [&self.surplus, &self.loss, &self.alpha, &self.room]
    }

    fn gap(&self) -> f64 {
        dot(&self.surplus, &self.alpha) + dot(&self.loss, &self.room)
    }

    /// The multiple of `change` at which the first number reaches zero.
    fn reach(&self, change: &Self) -> f64 {
        // Positive floats sort as their bits do, and an integer maximum compiles to vector instructions.
        let fall = |(value, change): (&f64, &f64)| (-change / value).to_bits().cast_signed();
        let fastest =
            |(values, changes): (&[f64], &[f64])| vectorised!(values.iter().zip(changes).map(fall).fold(0, i64::max));
        1.0 / f64::from_bits(
            self.parts().into_iter().zip(change.parts()).map(fastest).fold(0, i64::max).cast_unsigned(),
        )
    }

    fn advance(&mut self, length: f64, change: &Self) {
        let parts = [&mut self.surplus, &mut self.loss, &mut self.alpha, &mut self.room];
        parts.into_iter().zip(change.parts()).for_each(|(values, changes)| add_scaled(values, length, changes));
    }
}

fn each(rows: usize, value: impl Fn(usize) -> f64) -> Vec<f64> {
    let mut values = vec![0.0; rows];
    vectorised!(for (i, out) in values.iter_mut().enumerate() {
        *out = value(i);
    });
    values
}
