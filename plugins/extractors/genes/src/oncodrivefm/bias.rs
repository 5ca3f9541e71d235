//! The chance of a gene's mean impact, when passengers too are more harmful in some genes than in others.
//!
//! The predictors are averaged, since they are too alike to count as separate evidence.

use std::f64::consts::TAU;

use oncoprop_plugin::{Host, Result};
use oncoprop_stats::mean_and_sd;

use crate::null;

/// The most that passengers' mean impact may vary between genes, as a variance.
const MOST_VARIANCE: f64 = 0.03;
/// What selection adds to a driver's mean impact, and the variance of that.
const SELECTION: (f64, f64) = (0.3, 0.03);
/// The mean of fewer impacts than this is too far from normal to guide the fit.
const FEWEST_FITTED: usize = 3;
/// Impacts are rounded to this many steps for the cohort's distribution.
const STEPS: usize = 1000;

pub struct Bias {
    /// Between the mean impacts of passenger genes.
    pub variance: f64,
    tilts: Vec<Tilt>,
}

/// The cohort's impacts, each weighted by exp(`slope` · impact).
struct Tilt {
    slope: f64,
    /// The logarithm of the mean weight.
    cumulant: f64,
    mean: f64,
    variance: f64,
}

impl Bias {
    /// `genes` has each gene's impacts, from 0 to 1 and one for each patient.
    pub fn fit(genes: &[Vec<f64>], host: &Host) -> Result<Self> {
        // Each gene has the same weight, since a few drivers can hold a good part of the mutations.
        let (mut shares, mutated) = ([0.0; STEPS + 1], genes.iter().filter(|own| !own.is_empty()).count());
        for own in genes {
            let weight = 1.0 / (mutated * own.len()) as f64;
            own.iter().for_each(|impact| shares[(impact * STEPS as f64).round() as usize] += weight);
        }
        let Tilt { mean: centre, variance: noise, .. } = Tilt::new(&shares, 0.0);
        let scored = genes.iter().filter(|impacts| impacts.len() >= FEWEST_FITTED);
        let gaps: Vec<(f64, f64)> = scored.map(|own| (mean_and_sd(own).0 - centre, noise / own.len() as f64)).collect();
        let density = |gap: f64, variance: f64| -0.5 * (gap * gap / variance + variance.ln());
        let drivers: Vec<f64> =
            gaps.iter().map(|(gap, noise)| density(gap - SELECTION.0, noise + SELECTION.1)).collect();
        let passenger = |gene: usize, variance: f64| density(gaps[gene].0, gaps[gene].1 + variance);
        let variance = null::variance(MOST_VARIANCE, &drivers, passenger, host)?;

        let slopes = std::iter::successors(Some(0.01), |slope| Some(slope * 1.1)).take_while(|&slope| slope < 200.0);
        Ok(Self { variance, tilts: [0.0].into_iter().chain(slopes).map(|slope| Tilt::new(&shares, slope)).collect() })
    }

    /// The chance of so high a mean: Chernoff's bound at the best slope, sharpened by Bahadur and Rao's factor.
    pub fn tail(&self, impacts: &[f64]) -> f64 {
        let (count, sum) = (impacts.len() as f64, impacts.iter().sum::<f64>());
        let shared = count * count * self.variance;
        let bound = |tilt: &Tilt| count * tilt.cumulant + tilt.slope * (shared * tilt.slope / 2.0 - sum);
        let best = self.tilts.iter().min_by(|a, b| bound(a).total_cmp(&bound(b)));
        let sharpened = |tilt: &Tilt| 1.0 + tilt.slope * (TAU * (count * tilt.variance + shared)).sqrt();
        best.map_or(1.0, |tilt| (bound(tilt).exp() / sharpened(tilt)).min(1.0))
    }
}

impl Tilt {
    fn new(shares: &[f64], slope: f64) -> Self {
        let impacts = || shares.iter().enumerate().map(|(step, share)| (step as f64 / STEPS as f64, share));
        let moment = |power| impacts().map(|(x, share)| share * (slope * x).exp() * x.powi(power)).sum::<f64>();
        let [weight, first, second] = [0, 1, 2].map(moment);
        let mean = first / weight;
        Self { slope, cumulant: weight.ln(), mean, variance: (second / weight - mean * mean).max(0.0) }
    }
}

#[cfg(test)]
mod tests {
    use oncoprop_stats::normal_tail;

    use super::*;

    #[test]
    fn many_impacts_have_the_normal_tail_of_both_variances() {
        let shares = [1.0 / (STEPS + 1) as f64; STEPS + 1];
        let tilts = (0..400).map(|step| Tilt::new(&shares, f64::from(step) / 200.0)).collect();
        let p = Bias { variance: 1e-4, tilts }.tail(&[0.57; 1000]);
        let exact = normal_tail(0.07 / (1.0 / 12.0 / 1000.0 + 1e-4_f64).sqrt());
        assert!((p / exact - 1.0).abs() < 0.1, "{p} is not {exact}");
    }
}
