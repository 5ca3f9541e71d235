//! The ways in which a gene can drive, and how much better they explain its sites than passengers alone do.
//!
//! Driver mutations come on top of the passengers. They fall on sites as a gamma process, so that a site that is hit
//! once is likelier to be hit again.

use oncoprop_genome::ByClass;
use statrs::function::gamma::ln_gamma;

use super::backgrounds::Background;
use super::by_group;
use super::recurrence::Recurrence;
use crate::log_sum;
use crate::tally::{MISSENSE, SILENT, Site, Tallies, Tally};

pub const MODES: usize = 8;

/// A probability for each way of driving.
pub type Modes = [f64; MODES];

struct Mode {
    /// How its driver mutations divide among the classes in a usual cohort.
    shares: ByClass,
    /// The Dirichlet concentration of each class's mutations: low for one hotspot, high for a whole domain.
    spreads: ByClass,
    role: Option<Role>,
}

/// With these shares of truncations and of in-frame indels. The rest are missense, and have this spread.
const fn mode(truncating: f64, inframe: f64, spread: f64, role: Option<Role>) -> Mode {
    let shares = [0.0, 1.0 - truncating - inframe, 0.43 * truncating, 0.14 * truncating, 0.43 * truncating, inframe];
    Mode { shares, spreads: [1.0, spread, 60.0, 25.0, 60.0, 3.0], role }
}

/// As in APC, PTEN, FBXW7, KEAP1, PIK3CA, BRAF, KIT and CALR.
const WAYS: [Mode; MODES] = [
    mode(0.87, 0.02, 60.0, Some(Role::Suppressor)),
    mode(0.5, 0.04, 40.0, Some(Role::Suppressor)),
    mode(0.3, 0.03, 4.0, Some(Role::Suppressor)),
    mode(0.1, 0.04, 30.0, None),
    mode(0.01, 0.03, 5.0, Some(Role::Oncogene)),
    mode(0.005, 0.005, 0.7, Some(Role::Oncogene)),
    mode(0.05, 0.5, 8.0, Some(Role::Oncogene)),
    // Frameshifts in one place, which give the protein a new end.
    Mode { shares: [0.0, 0.04, 0.02, 0.01, 0.92, 0.01], spreads: [1.0, 5.0, 60.0, 25.0, 1.0, 3.0], role: None },
];
/// The way of KEAP1: missense mutations all over, and a few truncations.
const UNDECIDED: usize = 3;
pub const USUAL_MODES: Modes = [0.27, 0.21, 0.07, 0.14, 0.17, 0.1, 0.02, 0.02];

/// Without hotspots, a driver has at least this much more than its passengers. A long gene's rate is no better known.
const LEAST_EXCESS: f64 = 0.5;
const DIFFUSE: f64 = 10.0;

/// A driver's share of the patients is one of these many, each twice the last.
const FREQUENCIES: usize = 9;
const RAREST: f64 = 0.0025;
/// Rarer drivers than this are given little weight, so they are called only on strong evidence.
const COMMONEST: f64 = 0.02;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Oncogene,
    Suppressor,
}

impl Role {
    pub const ALL: [Self; 2] = [Self::Oncogene, Self::Suppressor];

    pub fn name(self) -> &'static str {
        ["oncogene", "suppressor"][self as usize]
    }

    /// The role that has four fifths of the probability, if one has.
    pub fn of(modes: &Modes) -> Option<Self> {
        let share = |role| WAYS.iter().zip(modes).filter(|(way, _)| way.role == Some(role)).map(|it| it.1).sum::<f64>();
        Self::ALL.into_iter().find(|&role| share(role) > 0.8)
    }

    /// As [`Self::of`], but among the ways other than [`UNDECIDED`]. That one fits many a gene of either role, when
    /// no other cohort says how the gene drives.
    pub fn leaning(modes: &Modes) -> Option<Self> {
        let mut others = *modes;
        others[UNDECIDED] = 0.0;
        Self::of(&others.map(|share| share / others.iter().sum::<f64>()))
    }
}

pub struct Drivers {
    /// For each mode, how its driver mutations divide among the classes in this cohort.
    shares: [ByClass; MODES],
    /// Each frequency, and its log prior.
    strengths: [(f64, f64); FREQUENCIES],
}

impl Drivers {
    pub fn new(tallies: &Tallies) -> Self {
        let shares = WAYS.each_ref().map(|way| {
            let here: ByClass = std::array::from_fn(|class| way.shares[class] * tallies.supply[class]);
            here.map(|share| share / here.iter().sum::<f64>())
        });
        let frequencies: [f64; FREQUENCIES] = std::array::from_fn(|step| RAREST * f64::from(1 << step));
        let weight = |frequency: f64| 1.0 / ((frequency / COMMONEST).powi(-3) + (frequency / COMMONEST).powf(0.7));
        let all: f64 = frequencies.map(weight).iter().sum();
        Self { shares, strengths: frequencies.map(|it| (it, (weight(it) / all).ln())) }
    }

    /// The log Bayes factor on one background, and the probability of each mode if the gene is a driver.
    pub fn factor(
        &self,
        tally: &Tally,
        expected: &ByClass,
        modes: &Modes,
        background: &Background,
        recurrence: &Recurrence,
    ) -> (f64, Modes) {
        let passenger = |site: &Site| {
            let rate = expected[site.class] * background.rates[super::group(site.class)].mean;
            rate * site.place.passenger * recurrence.of(site, background.noise)
        };
        let altering = tally.sites.iter().filter(|site| site.class != SILENT);
        let sites: Vec<_> = altering.map(|site| (site, site.weight * site.variety() / passenger(site))).collect();
        let (counts, due) = (by_group(&tally.counts), by_group(expected));
        let mut terms = Vec::with_capacity(sites.len());
        let logs: Modes = std::array::from_fn(|mode| {
            let (shares, mut spreads) = (&self.shares[mode], WAYS[mode].spreads);
            terms.clear();
            terms.extend(sites.iter().map(|&(site, scale)| Term::new(site, scale, spreads[site.class])));
            let least = if spreads[MISSENSE] > DIFFUSE {
                LEAST_EXCESS / shares.iter().copied().fold(0.0, f64::max)
            } else {
                0.0
            };
            spreads[MISSENSE] += tally.hotspots;

            let (mut sum, mut last) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
            for (frequency, prior) in self.strengths {
                let mutations = frequency * tally.reach.patients as f64;
                let (mut again, mut more) = (ByClass::default(), ByClass::default());
                for class in MISSENSE..shares.len() {
                    let each = (mutations + least * expected[class]) * shares[class] / spreads[class];
                    (again[class], more[class]) = (each / (1.0 + each), spreads[class] * (1.0 + each).ln());
                }
                // A known hotspot is hit as often whatever the gene's own rate is.
                let at_hotspots = more[MISSENSE] * tally.hotspots / spreads[MISSENSE];
                more[MISSENSE] -= at_hotspots;
                let more = by_group(&more);
                let cost = |group: usize| background.rates[group].cost(counts[group], due[group], more[group]);
                let log = gain(&terms, &again) - cost(0) - cost(1) - at_hotspots + prior;
                sum = log_sum(sum, log);
                // It falls ever faster once more are expected than were seen. Before that, a hotspot can turn it up.
                if mutations > tally.patients as f64 && log < last && log < sum - 3.0 {
                    break;
                }
                last = log;
            }
            sum + modes[mode].ln()
        });
        let factor = logs.into_iter().fold(f64::NEG_INFINITY, log_sum);
        (factor, logs.map(|log| (log - factor).exp()))
    }
}

/// A site's intensity as a driver's against that as a passenger's, but for a factor that each patient adds.
enum Term {
    Single { class: usize, ratio: f64 },
    Shared { class: usize, patients: f64, log_ratio: f64 },
}

impl Term {
    fn new(site: &Site, scale: f64, spread: f64) -> Self {
        let (class, patients) = (site.class, site.patients as f64);
        let weight = spread * site.place.driver + site.place.hotspot;
        match site.patients {
            1 => Self::Single { class, ratio: weight * scale },
            _ => {
                let ways = ln_gamma(weight + patients) - ln_gamma(weight + 1.0) - ln_gamma(patients + 1.0);
                Self::Shared { class, patients, log_ratio: (weight * scale).ln() + ways }
            }
        }
    }
}

/// The log of the product, over the sites, of one plus that ratio.
fn gain(terms: &[Term], again: &ByClass) -> f64 {
    let (mut log, mut product) = (0.0, 1.0_f64);
    for term in terms {
        match *term {
            Term::Single { class, ratio } => product *= 1.0 + ratio * again[class],
            Term::Shared { class, patients, log_ratio } => {
                log += log_sum(0.0, log_ratio + patients * again[class].ln())
            }
        }
        // A logarithm for every site would be most of the test's time.
        if product > 1e200 {
            (log, product) = (log + product.ln(), 1.0);
        }
    }
    log + product.ln()
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Discrete, NegativeBinomial};

    use super::*;
    use crate::tally::Place;

    #[test]
    fn a_site_gains_the_negative_binomial_odds_of_its_patients_against_none() {
        let place = Place { hotspot: 1.5, ..Place::even(100.0) };
        let exact = NegativeBinomial::new(5.0 / 100.0 + 1.5, 1.0 - 0.6).unwrap();
        for patients in [1, 2, 9] {
            let site = Site {
                class: MISSENSE,
                patients,
                is_mixed: false,
                is_at_cpg: false,
                weight: 1.0,
                crowding: 0.0,
                place,
            };
            let expected = (7.0 * exact.pmf(patients as u64) / exact.pmf(0)).ln_1p();
            assert!((gain(&[Term::new(&site, 7.0, 5.0)], &[0.6; 6]) - expected).abs() < 1e-9);
        }
    }
}
