//! Penalised logistic regression by Newton's method.

use oncoprop_plugin::{Host, Result};

use super::Design;
use crate::vector::{add_scaled, dot};

/// Separable rows under almost no penalty need a few dozen.
const MAX_STEPS: usize = 100;

/// Minimises the penalty plus each row's cost times its log loss, starting from `coefficients`. A target is the
/// row's chance of being positive.
pub fn minimise(design: &Design, targets: &[f64], costs: &[f64], coefficients: &mut [f64], host: &Host) -> Result<()> {
    let mut here = Point::new(design, targets, costs, coefficients);
    for _ in 0..MAX_STEPS {
        let descent = design.descent(coefficients, &here.pulls);
        let step = design.curvature(&here.curvatures, host)?.solve(descent.clone());
        let slope = dot(&descent, &step);
        // Convergence is quadratic, so this last step leaves about the square of the error.
        if slope <= 1e-9 * here.objective {
            add_scaled(coefficients, 1.0, &step);
            break;
        }
        let attempt = |halvings: i32| {
            let (length, mut moved) = (0.5_f64.powi(halvings), coefficients.to_vec());
            add_scaled(&mut moved, length, &step);
            let there = Point::new(design, targets, costs, &moved);
            (there.objective <= here.objective - 1e-4 * length * slope).then_some((moved, there))
        };
        let Some((moved, there)) = (0..50).find_map(attempt) else { break };
        coefficients.copy_from_slice(&moved);
        here = there;
    }
    Ok(())
}

/// The objective at some coefficients, and its derivatives in each row's score.
struct Point {
    objective: f64,
    pulls: Vec<f64>,
    curvatures: Vec<f64>,
}

impl Point {
    fn new(design: &Design, targets: &[f64], costs: &[f64], coefficients: &[f64]) -> Self {
        let mut objective = design.penalty(coefficients);
        let rows = design.scores(coefficients).into_iter().zip(targets).zip(costs).map(|((score, &target), cost)| {
            // Working from the less likely class keeps precision far from the boundary.
            let odds = (-score.abs()).exp();
            let (chance, wanted) = (odds / (1.0 + odds), if score < 0.0 { target } else { 1.0 - target });
            objective += cost * (odds.ln_1p() + wanted * score.abs());
            let pull = if score < 0.0 { wanted - chance } else { chance - wanted };
            (cost * pull, cost * chance * (1.0 - chance))
        });
        let (pulls, curvatures) = rows.unzip();
        Self { objective, pulls, curvatures }
    }
}
