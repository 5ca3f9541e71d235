//! How many passengers a gene can have, when its own mutation rate is known only roughly.
//!
//! Rates are log-normal. A gamma distribution has too thin a tail, and takes the fastest genes for drivers.

use oncoprop_plugin::{Host, Result};
use oncoprop_stats::normal_tail;

/// The most that the log rates of one kind of mutation may vary beyond what is already known of them.
const MOST_VARIANCE: f64 = 2.0;
/// The least. A few genes, as those with repeats, stray far more than the rest, which shows once each has many mutations.
const LEAST_VARIANCE: f64 = 0.08;
/// What selection adds to the mean and to the variance of a driver's log rate. It spans the greatest drivers too.
const SELECTION: Rate = Rate { log: 3.0, variance: 5.0 };
/// A gene stands far out if, with this much more variance, its P-value is still below this.
const OUTLIER: (f64, f64) = (0.5, 1e-5);
/// Gauss and Hermite's five points for the mean over a standard normal distribution, with their weights.
const POINTS: [(f64, f64); 5] = [
    (-2.856_970, 0.011_257),
    (-1.355_626, 0.222_076),
    (0.0, 0.533_334),
    (1.355_626, 0.222_076),
    (2.856_970, 0.011_257),
];

/// What is believed of a gene's mutations per unit of exposure: the mean and the variance of their logarithm.
#[derive(Debug, Clone, Copy)]
pub struct Rate {
    log: f64,
    variance: f64,
}

/// A gene's mutations of one kind, and its exposure to them.
#[derive(Debug, Clone, Copy)]
pub struct Count {
    pub observed: f64,
    pub exposure: f64,
}

/// The P-values of a kind of mutation, and how much its log rates vary beyond what was known of them.
pub struct Excess {
    pub p: Vec<f64>,
    pub variance: f64,
}

/// Tests each gene's count against its rate, and then updates the rate by it. Successive tests are thus independent.
///
/// The rates and the exposures matter only up to a common factor.
pub fn test(rates: &mut [Rate], counts: &[Count], host: &Host) -> Result<Excess> {
    let widened = |rate: Rate, variance| rate.times(Rate::new(1.0, variance));
    let scale_of = |is_kept: &dyn Fn(&Rate, &Count) -> bool| {
        let kept = || rates.iter().zip(counts).filter(|(rate, count)| is_kept(rate, count));
        kept().map(|(_, count)| count.observed).sum::<f64>()
            / kept().map(|(rate, count)| rate.mean() * count.exposure).sum::<f64>()
    };
    // In a quiet cohort a few drivers have half of the truncations, so those that stand far out do not set the scale.
    let rough = scale_of(&|_, _| true);
    let is_usual = |rate: &Rate, count: &Count| widened(*rate, OUTLIER.0).tail(count.scaled(rough)) > OUTLIER.1;
    let scale = Some(scale_of(&is_usual)).filter(|scale| scale.is_normal()).unwrap_or(rough);
    if !scale.is_normal() {
        return Ok(Excess { p: vec![1.0; counts.len()], variance: f64::NAN });
    }
    let counts: Vec<Count> = counts.iter().map(|count| count.scaled(scale)).collect();
    let as_driver = |(rate, &count): (&Rate, &Count)| rate.times(SELECTION).log_likelihood(count);
    let drivers: Vec<f64> = rates.iter().zip(&counts).map(as_driver).collect();
    let passenger = |gene: usize, variance| widened(rates[gene], variance).log_likelihood(counts[gene]);
    let variance = super::variance(MOST_VARIANCE, &drivers, passenger, host)?.max(LEAST_VARIANCE);
    let test = |(rate, count): (&mut Rate, Count)| {
        let before = widened(*rate, variance);
        *rate = before.given(count);
        before.tail(count)
    };
    Ok(Excess { p: rates.iter_mut().zip(counts).map(test).collect(), variance })
}

/// One count's part of the Poisson or multinomial deviance.
pub fn deviance(observed: f64, expected: f64) -> f64 {
    let gain = if observed > 0.0 { observed * (observed / expected).ln() } else { 0.0 };
    (2.0 * (gain - observed + expected)).max(0.0)
}

impl Count {
    fn scaled(self, scale: f64) -> Self {
        Self { exposure: scale * self.exposure, ..self }
    }
}

impl Rate {
    /// `variance` is that of the logarithm.
    pub fn new(mean: f64, variance: f64) -> Self {
        Self { log: mean.ln() - variance / 2.0, variance }
    }

    /// The belief once a count is seen, by Laplace's approximation.
    pub fn given(self, Count { observed, exposure }: Count) -> Self {
        // From above the mode, Newton's method cannot overshoot it.
        let mut log = self.log.max((observed / exposure).ln());
        let mut precision = 1.0 / self.variance;
        for _ in 0..50 {
            let expected = exposure * log.exp();
            precision = 1.0 / self.variance + expected;
            let step = ((log - self.log) / self.variance + expected - observed) / precision;
            log -= step;
            if step < 1e-6 {
                break;
            }
        }
        Self { log, variance: 1.0 / precision }
    }

    fn mean(self) -> f64 {
        (self.log + self.variance / 2.0).exp()
    }

    fn times(self, factor: Self) -> Self {
        Self { log: self.log + factor.log, variance: self.variance + factor.variance }
    }

    /// Less the terms that depend on the count alone. Laplace's approximation would err alike for thousands of genes
    /// without a mutation, and so mislead the fit of the variance.
    fn log_likelihood(self, count: Count) -> f64 {
        let Self { log: mode, variance } = self.given(count);
        let joint = |log: f64| {
            count.observed * log - count.exposure * log.exp() - (log - self.log).powi(2) / (2.0 * self.variance)
        };
        let (peak, sd) = (joint(mode), variance.sqrt());
        let mass: f64 =
            POINTS.iter().map(|(z, weight)| weight * (joint(mode + z * sd) - peak + z * z / 2.0).exp()).sum();
        peak + (mass * sd / self.variance.sqrt()).ln()
    }

    /// The chance of so many or more, by Barndorff-Nielsen's correction to the signed root of the deviance.
    fn tail(self, count: Count) -> f64 {
        if count.observed <= 0.0 {
            return 1.0;
        }
        let log = self.given(count).log;
        let expected = count.exposure * log.exp();
        let deviance = (log - self.log).powi(2) / self.variance + deviance(count.observed, expected);
        let score = (count.observed - expected) * ((1.0 + self.variance * expected) / count.observed).sqrt();
        let root = deviance.sqrt().copysign(score);
        normal_tail(if root.abs() < 0.01 { root } else { root + (score / root).ln() / root })
    }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Continuous, DiscreteCDF, Normal, Poisson};

    use super::*;

    #[test]
    fn the_tail_is_near_the_integral_over_the_rate() {
        for (mean, variance) in [(0.01, 0.5), (0.5, 1e-3), (0.5, 1.0), (5.0, 0.3), (200.0, 0.05)] {
            let rate = Rate::new(mean, variance);
            for observed in [1, 3, 8, 30, 300, 600] {
                let at = |step: i32| {
                    let z = f64::from(step) / 200.0;
                    let counts = Poisson::new((rate.log + z * variance.sqrt()).exp()).unwrap();
                    Normal::standard().pdf(z) * counts.sf(observed - 1) / 200.0
                };
                let exact: f64 = (-1600..2400).map(at).sum();
                let p = rate.tail(Count { observed: observed as f64, exposure: 1.0 });
                assert!(exact < 1e-20 || (0.7..1.4).contains(&(p / exact)), "{observed} of {mean}: {p}, not {exact}");
            }
        }
    }
}
