//! How passengers fall along a protein, some of whose residues are far more mutable than others.
//!
//! Each residue's mutability is drawn from one gamma distribution. Given a gene's number of mutations, those in a
//! stretch of it are then beta-binomial.

use std::ops::RangeInclusive;

use oncoprop_genome::{Cohort, Effect, Mutation, by_patient};
use oncoprop_plugin::{Host, Result};
use oncoprop_selection::log_sum;

/// A patient's mutations within this many residues may come from one event, and count once.
const ONE_EVENT: usize = 10;
/// The most that residues' mutability may vary, as a variance.
const MOST_VARIANCE: f64 = 30.0;
/// A driver's mutations fall as if its whole protein had one of these weights: on one hotspot, a few, or many.
const DRIVER_WEIGHTS: [f64; 3] = [1.0, 6.0, 36.0];
/// So many genes may have a surprising silent hotspot, by chance or because it alters splicing.
const MOST_SURPRISES: usize = 2;
/// No cohort is taken to be more even than this.
const LEAST_VARIANCE: f64 = 1.0;

/// A gene's mutated residues, once for each event.
pub struct Places {
    /// From 1, in rising order.
    positions: Vec<usize>,
    length: f64,
}

impl Places {
    /// `position` is that of a mutation that counts.
    pub fn new(mutations: &[Mutation], length: f64, position: impl Fn(&Mutation) -> Option<usize>) -> Self {
        let events = |own: &[Mutation]| {
            let mut positions: Vec<usize> = own.iter().filter_map(&position).collect();
            positions.sort_unstable();
            positions.dedup_by(|next, first| *next - *first <= ONE_EVENT);
            positions
        };
        let mut positions: Vec<usize> = by_patient(mutations).flat_map(events).collect();
        positions.sort_unstable();
        // The MAF's transcript may be longer than the reference's.
        Self { length: length.max(positions.last().map_or(1.0, |&last| last as f64)), positions }
    }

    pub fn of_effect(mutations: &[Mutation], length: f64, effect: Effect) -> Self {
        Self::new(mutations, length, |one| one.protein_position.filter(|_| one.effect == effect))
    }

    pub fn within(&self, span: RangeInclusive<usize>) -> usize {
        self.positions.partition_point(|at| at <= span.end()) - self.positions.partition_point(|at| at < span.start())
    }

    /// The most events on one residue of this stretch.
    pub fn hottest(&self, span: RangeInclusive<usize>) -> usize {
        span.map(|position| self.within(position..=position)).max().unwrap_or(0)
    }

    /// The events on each mutated residue.
    fn counts(&self) -> impl Iterator<Item = usize> {
        self.positions.chunk_by(|a, b| a == b).map(<[usize]>::len)
    }

    /// Dirichlet-multinomial, less the terms that the shape does not change.
    fn log_likelihood(&self, shape: f64) -> f64 {
        let rising = |from: f64, terms: usize| (0..terms).map(|term| (from + term as f64).ln()).sum::<f64>();
        let residues = self.counts().map(|count| rising(shape, count));
        residues.sum::<f64>() - rising(shape * self.length, self.positions.len())
    }
}

/// The gamma distribution of residues' mutability, whose mean is 1.
#[derive(Debug, Clone, Copy)]
pub struct Mutability {
    pub shape: f64,
}

impl Mutability {
    /// From how often two patients' silent mutations, or their missense ones, fall on one residue.
    pub fn fit(cohort: &Cohort, length_of: impl Fn(&str) -> Option<f64>, host: &Host) -> Result<Self> {
        let [silent, missense] = [Effect::Silent, Effect::Missense].map(|effect| {
            let all = cohort.by_gene().filter_map(|(gene, own)| Some(Places::of_effect(own, length_of(gene)?, effect)));
            Vec::from_iter(all.filter(|places| places.positions.len() > 1))
        });
        let genes: Vec<&Places> = silent.iter().chain(&missense).collect();
        let as_driver = |places: &&Places| {
            let ways = DRIVER_WEIGHTS.map(|weight| places.log_likelihood(weight / places.length));
            ways.into_iter().fold(f64::NEG_INFINITY, log_sum) - (ways.len() as f64).ln()
        };
        let drivers: Vec<f64> = genes.iter().map(as_driver).collect();
        let passenger = |gene: usize, variance: f64| genes[gene].log_likelihood(1.0 / variance);
        let variance = super::variance(MOST_VARIANCE, &drivers, passenger, host)?;
        let mut fitted = Self { shape: 1.0 / variance.max(LEAST_VARIANCE) };
        // A few sites can be far hotter than the rest suggest, as APOBEC's hairpins are. Silent hotspots reveal them.
        while fitted.shape > 1.0 / MOST_VARIANCE && fitted.surprises(&silent) > MOST_SURPRISES {
            fitted.shape /= 1.25;
        }
        Ok(fitted)
    }

    /// The genes with a residue so hot that at most one of them all should have one.
    fn surprises(self, genes: &[Places]) -> usize {
        genes.iter().filter(|places| self.hotspot(places) * (genes.len() as f64) < 1.0).count()
    }

    /// A bound on the chance that any residue is hit as often as the hottest.
    pub fn hotspot(self, places: &Places) -> f64 {
        self.anywhere(places, places.counts().max().unwrap_or(0), 1)
    }

    /// The chance of `hits` or more in a stretch that was named beforehand, and is due this share of the mutations.
    pub fn tail(self, places: &Places, hits: usize, share: f64) -> f64 {
        if hits == 0 || share >= 1.0 {
            return 1.0;
        }
        let (all, weight) = (places.positions.len(), self.shape * places.length);
        let (inside, outside) = (weight * share, weight * (1.0 - share));
        // From all of them inside, down to `hits`.
        let mut log: f64 = (0..all).map(|before| ((inside + before as f64) / (weight + before as f64)).ln()).sum();
        let mut tail = log;
        for count in (hits..all).rev() {
            let (count, rest) = (count as f64, (all - count) as f64);
            log += ((count + 1.0) * (outside + rest - 1.0) / (rest * (inside + count))).ln();
            tail = log_sum(tail, log);
        }
        tail.exp().min(1.0)
    }

    /// A bound on the chance of `hits` or more in any stretch of `width` residues.
    pub fn anywhere(self, places: &Places, hits: usize, width: usize) -> f64 {
        (places.length * self.tail(places, hits, width as f64 / places.length)).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use statrs::function::{beta::ln_beta, factorial::ln_binomial};

    use super::*;

    #[test]
    fn the_tail_is_the_beta_binomial_one() {
        let places = Places { positions: vec![1; 40], length: 200.0 };
        for (hits, share) in [(1, 0.005), (12, 0.005), (40, 0.005), (25, 0.3)] {
            let (a, b) = (100.0 * share, 100.0 * (1.0 - share));
            let log = |k: u64| ln_binomial(40, k) + ln_beta(a + k as f64, b + (40 - k) as f64) - ln_beta(a, b);
            let exact: f64 = (hits..=40).map(|k| log(k).exp()).sum();
            let p = Mutability { shape: 0.5 }.tail(&places, hits as usize, share);
            assert!((p / exact - 1.0).abs() < 1e-9, "{hits}: {p} is not {exact}");
        }
    }
}
