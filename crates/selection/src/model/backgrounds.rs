//! The kinds of passenger. Most genes are ordinary, but a few are mutable, repetitive or badly mapped.

use oncoprop_genome::ByClass;
use statrs::function::gamma::ln_gamma;

use super::by_group;
use super::recurrence::Recurrence;
use crate::tally::Tally;

pub const BACKGROUNDS: usize = 8;
pub const MAIN: usize = 0;

pub type ByBackground = [f64; BACKGROUNDS];

/// Each kind's usual share of the genes, for those of unique sequence and for repetitive ones.
const USUAL: [ByBackground; 2] =
    [[0.97, 0.015, 0.001, 0.01, 0.001, 0.001, 0.0002, 0.00005], [0.93, 0.03, 0.01, 0.01, 0.002, 0.01, 0.01, 0.002]];
/// The usual shares count for as much as this many of the cohort's genes.
const USUAL_GENES: [f64; 2] = [3000.0, 300.0];

/// The spread of a gene's rate, against what was predicted for it.
#[derive(Clone, Copy)]
pub struct Gamma {
    pub mean: f64,
    pub shape: f64,
}

impl Gamma {
    /// The log-likelihood of `count` events, less the terms that no gamma changes.
    fn likelihood(self, count: f64, expected: f64) -> f64 {
        let rate = self.shape / self.mean;
        let ways = if count > 0.0 {
            ln_gamma(count + self.shape) - ln_gamma(self.shape) - count * (rate + expected).ln()
        } else {
            0.0
        };
        ways - self.shape * (1.0 + expected / rate).ln()
    }

    /// The change in that likelihood when `more` events are expected.
    pub fn cost(self, count: f64, expected: f64, more: f64) -> f64 {
        (self.shape + count) * (1.0 + more / (self.shape + self.mean * expected)).ln()
    }
}

pub struct Background {
    /// Of substitutions and of indels.
    pub rates: [Gamma; 2],
    /// The share of its sites that recur as artefacts do.
    pub noise: f64,
}

pub struct Backgrounds {
    pub all: [Background; BACKGROUNDS],
    shares: [ByBackground; 2],
}

impl Backgrounds {
    pub fn new([substitutions, indels]: [f64; 2]) -> Self {
        let kind = |rates: [(f64, f64); 2], noise| Background {
            rates: rates.map(|(mean, shape)| Gamma { mean, shape }),
            noise,
        };
        let all = [
            kind([(1.0, substitutions), (1.0, indels)], 0.0),
            // Mutable, and very mutable.
            kind([(2.0, 2.0), (2.0, 1.5)], 0.0),
            kind([(6.0, 1.0), (4.0, 1.0)], 0.0),
            // With microsatellites, and with a repeat that slips often.
            kind([(1.0, substitutions), (5.0, 1.0)], 0.0),
            kind([(1.0, substitutions), (30.0, 0.5)], 0.0),
            // With some sites that are called wrongly, and badly mapped.
            kind([(1.3, 4.0), (1.3, 2.0)], 0.1),
            kind([(3.0, 1.5), (3.0, 1.0)], 0.35),
            // A target of somatic hypermutation, as antibody genes are.
            kind([(40.0, 0.7), (10.0, 0.7)], 0.3),
        ];
        Self { all, shares: USUAL }
    }

    /// A gene's likelihood as each kind of passenger, against the likeliest.
    pub fn likelihoods(&self, tally: &Tally, expected: &ByClass, recurrence: &Recurrence) -> ByBackground {
        let (counts, expected) = (by_group(&tally.counts), by_group(expected));
        let logs = self.all.each_ref().map(|Background { rates, noise }| {
            let noisy = tally.sites.iter().filter(|_| *noise > 0.0).map(|site| match site.patients {
                1 => (-noise).ln_1p(),
                _ => (recurrence.of(site, *noise) / recurrence.of(site, 0.0)).ln(),
            });
            noisy.sum::<f64>()
                + (0..2).map(|group| rates[group].likelihood(counts[group], expected[group])).sum::<f64>()
        });
        let best = logs.into_iter().fold(f64::NEG_INFINITY, f64::max);
        logs.map(|log| (log - best).max(-600.0).exp())
    }

    /// Learns each kind's share. A gene comes with whether it is repetitive, its likelihoods, and its weight as a driver.
    pub fn fit<'a>(&mut self, genes: impl Iterator<Item = (bool, &'a ByBackground, f64)>) {
        let genes: Vec<_> = genes.collect();
        for _ in 0..12 {
            let mut counts = [0, 1].map(|set| USUAL[set].map(|share| share * USUAL_GENES[set]));
            for &(is_repetitive, likelihoods, as_driver) in &genes {
                let parts = self.parts(is_repetitive, likelihoods);
                let scale = 1.0 / (parts.iter().sum::<f64>() + as_driver);
                counts[usize::from(is_repetitive)]
                    .iter_mut()
                    .zip(parts)
                    .for_each(|(count, part)| *count += part * scale);
            }
            self.shares = counts.map(normalised);
        }
    }

    /// The probability of each kind, if the gene is a passenger.
    pub fn shares(&self, is_repetitive: bool, likelihoods: &ByBackground) -> ByBackground {
        normalised(self.parts(is_repetitive, likelihoods))
    }

    fn parts(&self, is_repetitive: bool, likelihoods: &ByBackground) -> ByBackground {
        std::array::from_fn(|kind| self.shares[usize::from(is_repetitive)][kind] * likelihoods[kind])
    }
}

fn normalised(parts: ByBackground) -> ByBackground {
    let sum: f64 = parts.iter().sum();
    parts.map(|part| part / sum)
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Discrete, NegativeBinomial};

    use super::*;

    #[test]
    fn likelihoods_and_costs_are_those_of_the_negative_binomial() {
        let exact = |gamma: Gamma, mean: f64| {
            NegativeBinomial::new(gamma.shape, gamma.shape / (gamma.shape + mean)).unwrap().ln_pmf(7)
        };
        let (a, b) = (Gamma { mean: 1.0, shape: 9.0 }, Gamma { mean: 6.0, shape: 0.7 });
        assert!((a.likelihood(7.0, 2.0) - b.likelihood(7.0, 2.0) - (exact(a, 2.0) - exact(b, 12.0))).abs() < 1e-9);
        assert!(
            (7.0 * (15.0_f64 / 12.0).ln() - b.cost(7.0, 2.0, 3.0) - (exact(b, 15.0) - exact(b, 12.0))).abs() < 1e-9
        );
    }
}
