//! Whether a gene's mutations gather in one tumour type, as those of a driver of that type do.

use oncoprop_genome::{Cohort, Effect, Mutation};

use super::{damped_z, deviance};

pub const NAMES: [&str; 7] = [
    "type_excess",
    "type_excess_second",
    "type_spread",
    "type_excess_truncating",
    "type_spread_truncating",
    "type_excess_silent",
    "type_spread_silent",
];

/// Silent mutations show how uneven a gene is without selection.
const KINDS: [fn(Effect) -> bool; 3] = [Effect::alters, Effect::truncates, |effect| !effect.alters()];

pub struct TumourTypes {
    of_patient: Vec<usize>,
    count: usize,
    /// For each of [`KINDS`], each type's mutations in all genes.
    totals: [Vec<f64>; 3],
}

impl TumourTypes {
    pub fn new(cohort: &Cohort) -> Self {
        let types =
            Self { of_patient: cohort.cohort_of.clone(), count: cohort.cohorts.len(), totals: Default::default() };
        Self { totals: KINDS.map(|kind| types.tally(cohort.all(), kind)), ..types }
    }

    pub fn of(&self, mutation: &Mutation) -> usize {
        self.of_patient[mutation.patient]
    }

    fn tally<'a>(&self, mutations: impl Iterator<Item = &'a Mutation>, kind: fn(Effect) -> bool) -> Vec<f64> {
        let mut counts = vec![0.0; self.count];
        mutations.filter(|mutation| kind(mutation.effect)).for_each(|mutation| counts[self.of(mutation)] += 1.0);
        counts
    }

    /// In the order of [`NAMES`]; NaN if there is only one type.
    pub fn features(&self, mutations: &[Mutation]) -> [f64; 7] {
        if self.count < 2 {
            return [f64::NAN; 7];
        }
        let [altering, truncating, silent] = std::array::from_fn(|kind| {
            let (own, totals) = (self.tally(mutations.iter(), KINDS[kind]), &self.totals[kind]);
            let share = own.iter().sum::<f64>() / totals.iter().sum::<f64>().max(1.0);
            let parts = own.iter().zip(totals).map(|(&own, all)| (deviance(own, share * all), own - share * all));
            let spread = parts.clone().map(|(deviance, _)| deviance).sum::<f64>() / self.count as f64;
            let mut excess: Vec<f64> = parts.map(|(deviance, excess)| damped_z(deviance, excess)).collect();
            excess.sort_by(|a, b| b.total_cmp(a));
            [excess[0], excess[1], (spread + 0.1).ln()]
        });
        [altering[0], altering[1], altering[2], truncating[0], truncating[2], silent[0], silent[2]]
    }
}
