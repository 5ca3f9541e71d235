//! The fitted model of a cohort's passengers, and each gene's evidence against it.

mod backgrounds;
mod drivers;
mod rates;
mod recurrence;

use backgrounds::{BACKGROUNDS, Backgrounds, ByBackground, MAIN};
use drivers::Drivers;
pub use drivers::{MODES, Modes, Role, USUAL_MODES};
use oncoprop_base::Result;
use oncoprop_genome::ByClass;
use rates::{Rates, Start};
use recurrence::Recurrence;

use crate::tally::{SILENT, Tallies, Tally};
use crate::{Gene, Threads, each, log_sum, probability};

/// A driver is also tried on each odd background that explains the gene this well as a passenger.
const LEAST_BACKGROUND: f64 = 0.1;
/// A role is given from this Bayes factor up.
const LEAST_FOR_ROLE: f64 = 10.0;

pub struct Model {
    rates: Rates,
    recurrence: Recurrence,
    backgrounds: Backgrounds,
    drivers: Drivers,
}

#[derive(Debug, Clone)]
pub struct Evidence {
    pub log_factor: f64,
    pub modes: Modes,
    /// The probability that, as a passenger, it is an ordinary one.
    ordinary: f64,
}

impl Evidence {
    pub fn role(&self) -> Option<Role> {
        Role::of(&self.modes).filter(|_| self.log_factor > LEAST_FOR_ROLE.ln())
    }
}

/// How much each gene counts as a passenger while the model is fitted.
pub struct Neutral {
    /// For the totals of each class.
    totals: Vec<f64>,
    /// For how often sites recur.
    sites: Vec<f64>,
    /// Whether it is in the regression of rates.
    is_ordinary: Vec<bool>,
}

/// The chance that a gene drives this cohort. It only keeps drivers from passing for background.
fn chance(gene: &Gene) -> f64 {
    0.001 + 0.15 * gene.elsewhere.selected
}

/// A panel's genes were chosen because they drive.
fn chance_on_panel(gene: &Gene) -> f64 {
    0.03 + 0.3 * gene.elsewhere.selected
}

impl Model {
    /// A first fit finds the drivers and the odd genes, and a second one leaves them out.
    pub fn fit(
        genes: &[Gene],
        tallies: &Tallies,
        background: Option<Vec<ByClass>>,
        threads: &impl Threads,
    ) -> Result<(Self, Vec<Evidence>)> {
        let start = Start::new(genes, tallies, background);
        let is_tame = |i: usize| substitutions(&tallies.genes[i].counts) < 4.0 * substitutions(&start.sites[i]) + 8.0;
        let totals: Vec<f64> =
            (0..genes.len()).map(|i| if is_tame(i) { 1.0 - 5.0 * chance(&genes[i]) } else { 0.0 }).collect();
        let guess = Neutral {
            sites: genes.iter().map(|gene| (1.0 - 20.0 * chance(gene)).max(0.05)).collect(),
            is_ordinary: totals.iter().map(|&weight| weight > 0.5).collect(),
            totals,
        };
        let mut fitted =
            Self::round(genes, tallies, Rates::fit(genes, tallies, &start, &guess, false), &guess, true, threads)?;
        // On a panel, each fit lowers the rates enough to show more drivers.
        let (chance, rounds): (fn(&Gene) -> f64, _) =
            if tallies.has_panels { (chance_on_panel, 3) } else { (chance, 1) };
        let passenger = |(gene, own): (&Gene, &Evidence)| probability(-own.log_factor - chance(gene).ln());
        for _ in 0..rounds {
            let totals: Vec<f64> = genes.iter().zip(&fitted.1).map(passenger).collect();
            let neutral = Neutral {
                sites: totals.clone(),
                is_ordinary: totals.iter().zip(&fitted.1).map(|(weight, own)| weight * own.ordinary > 0.5).collect(),
                totals,
            };
            let rates = Rates::fit(genes, tallies, &start, &neutral, true);
            fitted = Self::round(genes, tallies, rates, &neutral, false, threads)?;
        }
        Ok(fitted)
    }

    /// With `is_rough`, a gene that has no more sites than expected, and none that recurs, is taken for a passenger.
    fn round(
        genes: &[Gene],
        tallies: &Tallies,
        rates: Rates,
        neutral: &Neutral,
        is_rough: bool,
        threads: &impl Threads,
    ) -> Result<(Self, Vec<Evidence>)> {
        let mut model = Self {
            recurrence: Recurrence::fit(tallies, &neutral.sites),
            backgrounds: Backgrounds::new(rates.shapes),
            drivers: Drivers::new(tallies),
            rates,
        };
        let parts = each(threads, genes.len(), |i| {
            let (tally, expected) = (&tallies.genes[i], &model.expected(i, &tallies.genes[i]));
            let is_plain = tally.sites.iter().all(|site| site.patients == 1)
                && (1..expected.len()).all(|class| tally.counts[class] <= expected[class] + expected[class].sqrt());
            let driver = match is_rough && is_plain {
                true => (f64::NEG_INFINITY, USUAL_MODES),
                false => model.as_driver(tally, expected, &genes[i].elsewhere.modes, MAIN),
            };
            (model.backgrounds.likelihoods(tally, expected, &model.recurrence), driver)
        })?;
        model.backgrounds.fit(genes.iter().zip(&parts).map(|(gene, (passenger, driver))| {
            let as_driver = chance(gene) * (passenger[MAIN].ln() + driver.0).min(600.0).exp();
            (gene.protein.is_repetitive, passenger, as_driver)
        }));
        let evidence = each(threads, genes.len(), |i| {
            let (Gene { protein, elsewhere, .. }, (passenger, driver)) = (&genes[i], &parts[i]);
            let shares = model.backgrounds.shares(protein.is_repetitive, passenger);
            model.evidence(&tallies.genes[i], &model.expected(i, &tallies.genes[i]), &elsewhere.modes, &shares, *driver)
        })?;
        Ok((model, evidence))
    }

    /// A gene's expected sites, with no more silent ones than it could have missed by chance. Where an annotation has
    /// lost them, its rate would otherwise seem low, and its other mutations selected.
    fn expected(&self, gene: usize, tally: &Tally) -> ByClass {
        let (mut expected, seen) = (self.rates.expected[gene], tally.counts[SILENT] + 1.0);
        expected[SILENT] = expected[SILENT].min(seen + 2.0 * seen.sqrt());
        expected
    }

    fn as_driver(&self, tally: &Tally, expected: &ByClass, modes: &Modes, background: usize) -> (f64, Modes) {
        self.drivers.factor(tally, expected, modes, &self.backgrounds.all[background], &self.recurrence)
    }

    /// A driver may be badly mapped or highly mutable too, so its factor is the mean over the backgrounds.
    fn evidence(
        &self,
        tally: &Tally,
        expected: &ByClass,
        modes: &Modes,
        shares: &ByBackground,
        main: (f64, Modes),
    ) -> Evidence {
        let odd = (0..BACKGROUNDS).filter(|&kind| kind != MAIN && shares[kind] > LEAST_BACKGROUND);
        let terms = odd.map(|kind| shares[kind].ln() + self.as_driver(tally, expected, modes, kind).0);
        Evidence { log_factor: terms.fold(shares[MAIN].ln() + main.0, log_sum), modes: main.1, ordinary: shares[MAIN] }
    }

    /// The log Bayes factor of a made-up gene of which nothing is known elsewhere.
    pub fn factor_of(&self, tally: &Tally, expected: &ByClass) -> f64 {
        let shares = self.backgrounds.shares(false, &self.backgrounds.likelihoods(tally, expected, &self.recurrence));
        self.evidence(tally, expected, &USUAL_MODES, &shares, self.as_driver(tally, expected, &USUAL_MODES, MAIN))
            .log_factor
    }

    /// How well a gene's rate of protein-altering passengers is known, as a gamma shape. Its silent sites tell more of
    /// its substitutions, and nothing of its indels.
    pub fn shape_of_altering(&self, tally: &Tally, expected: &ByClass) -> f64 {
        let ([substitutions, indels], shapes) = (by_group(expected), self.rates.shapes);
        let substitutions = substitutions - expected[SILENT];
        let variance = substitutions.powi(2) / (shapes[0] + tally.counts[SILENT]) + indels.powi(2) / shapes[1];
        (substitutions + indels).powi(2) / variance
    }

    /// The expected sites of the median gene.
    pub fn typical(&self) -> ByClass {
        std::array::from_fn(|class| {
            let mut all: Vec<f64> = self.rates.expected.iter().map(|gene| gene[class]).collect();
            let middle = all.len() / 2;
            *all.select_nth_unstable_by(middle, f64::total_cmp).1
        })
    }

    /// A gene's expected mutations, not sites.
    pub fn background(&self, gene: usize) -> ByClass {
        std::array::from_fn(|class| self.rates.expected[gene][class] * self.rates.mutations_per_site[class])
    }

    /// As [`Self::background`], with what the gene's own silent mutations say of its rate.
    pub fn expected_mutations(&self, gene: usize, tally: &Tally) -> ByClass {
        let (background, shape) = (self.background(gene), self.rates.shapes[0]);
        let own_rate = (shape + tally.counts[SILENT]) / (shape + self.expected(gene, tally)[SILENT]);
        let rate = |class| if class == SILENT || group(class) > 0 { 1.0 } else { own_rate };
        std::array::from_fn(|class| background[class] * rate(class))
    }
}

/// Substitutions are group 0, and insertions and deletions group 1. A gene has a rate of its own for each.
fn group(class: usize) -> usize {
    usize::from(oncoprop_genome::Effect::CLASSES[class].is_indel())
}

fn by_group(counts: &ByClass) -> [f64; 2] {
    let mut sums = [0.0; 2];
    counts.iter().enumerate().for_each(|(class, count)| sums[group(class)] += count);
    sums
}

fn substitutions(counts: &ByClass) -> f64 {
    by_group(counts)[0]
}
