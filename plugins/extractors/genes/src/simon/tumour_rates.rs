//! Each tumour's mutation rate, measured as its expected number of background mutations.

use oncoprop_plugin::{Host, Result};
use oncoprop_stats::maximise;

/// A posterior, held as the gamma distribution of the same mean and variance.
pub struct Rate {
    pub mean: f64,
    scale: f64,
}

impl Rate {
    /// The chance of at least one mutation among changes whose relative rates add up to `weight`.
    pub fn chance(&self, weight: f64) -> f64 {
        -(-self.mean / self.scale * (self.scale * weight).ln_1p()).exp_m1()
    }
}

/// Tumours with equal counts share a posterior.
pub struct TumourRates {
    /// The bounds of the uniform prior.
    pub prior: (f64, f64),
    /// Each distinct posterior, and how many tumours have it.
    groups: Vec<(Rate, f64)>,
    group_of: Vec<usize>,
}

impl TumourRates {
    /// `counts` has each tumour's background mutations, and at least one is not zero.
    pub fn fit(counts: &[usize], host: &Host) -> Result<Self> {
        let mut sorted = counts.to_vec();
        sorted.sort_unstable();
        let distinct: Vec<_> = sorted.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f64)).collect();
        let likelihood = |low: f64, high: f64| -> f64 {
            let each = |&(count, tumours): &(usize, f64)| tumours * Posterior::new(count, low, high).log_evidence;
            distinct.iter().map(each).sum()
        };
        let mean = counts.iter().sum::<usize>() as f64 / counts.len() as f64;
        let most = 2.0 * sorted.last().map_or(0.0, |&count| count as f64) + 10.0;
        let (mut low, mut high) = (0.0, most);
        for _ in 0..4 {
            host.check_cancelled()?;
            high = maximise(mean.ln(), most.ln(), |log| likelihood(low, log.exp())).exp();
            low = maximise(0.0, mean, |low| likelihood(low, high));
        }
        let rate = |count| Posterior::new(count, low, high).rate;
        Ok(Self {
            prior: (low, high),
            groups: distinct.iter().map(|&(count, tumours)| (rate(count), tumours)).collect(),
            group_of: counts.iter().map(|count| distinct.partition_point(|(other, _)| other < count)).collect(),
        })
    }

    pub fn of(&self, patient: usize) -> &Rate {
        &self.groups[self.group_of[patient]].0
    }

    pub fn groups(&self) -> impl Iterator<Item = (&Rate, f64)> {
        self.groups.iter().map(|(rate, tumours)| (rate, *tumours))
    }
}

/// A Poisson rate after `count` events, under a uniform prior.
struct Posterior {
    /// The log of the mean of rateᶜᵒᵘⁿᵗ·exp(−rate) over the prior.
    log_evidence: f64,
    rate: Rate,
}

impl Posterior {
    /// By Simpson's rule around the mode, since incomplete gamma functions underflow for a hypermutated tumour.
    fn new(count: usize, low: f64, high: f64) -> Self {
        const INTERVALS: usize = 96;
        let count = count as f64;
        let log_density = |x: f64| if count > 0.0 { count * x.ln() - x } else { -x };
        let mode = count.clamp(low, high);
        let slope = if count > 0.0 { (count / mode - 1.0).abs() } else { 1.0 };
        let reach = (6.0 * mode.sqrt() + 16.0).min(20.0 / slope);
        let (from, to) = (low.max(mode - reach), high.min(mode + reach));
        let (step, peak) = ((to - from) / INTERVALS as f64, log_density(mode));

        let (mut mass, mut first, mut second) = (0.0, 0.0, 0.0);
        for i in 0..=INTERVALS {
            let x = from + step * i as f64;
            let simpson = if i == 0 || i == INTERVALS { 1.0 } else { [2.0, 4.0][i % 2] };
            let weight = simpson * (log_density(x) - peak).exp();
            mass += weight;
            first += weight * (x - mode);
            second += weight * (x - mode).powi(2);
        }
        let (mean, variance) = (mode + first / mass, second / mass - (first / mass).powi(2));
        Self {
            log_evidence: peak + (mass * step / 3.0 / (high - low)).ln(),
            rate: Rate { mean, scale: (variance / mean).max(1e-12) },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_prior_gives_the_gamma_posterior() {
        for count in [0, 1, 7, 3000] {
            let (Posterior { log_evidence, rate }, shape) = (Posterior::new(count, 0.0, 1e4), count as f64 + 1.0);
            let exact = statrs::function::gamma::ln_gamma(shape) - 1e4_f64.ln();
            assert!((log_evidence - exact).abs() < 1e-3, "{count}: {log_evidence} is not {exact}");
            assert!((rate.chance(0.01) / (1.0 - 1.01_f64.powf(-shape)) - 1.0).abs() < 1e-3);
        }
    }

    #[test]
    fn a_count_far_beyond_the_prior_piles_up_at_its_bound() {
        // The density falls by a factor of e for each ninth of a unit below the bound.
        let mean = Posterior::new(10_000, 0.0, 1000.0).rate.mean;
        assert!((mean - (1000.0 - 1.0 / 9.0)).abs() < 1e-3, "{mean}");
    }
}
