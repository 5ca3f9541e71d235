//! How much one mutation looks like a driver, apart from its gene and its place.

use oncoprop_genome::amino_acids::severity;
use oncoprop_genome::{ByClass, Cohort, Effect, Mutation};
use oncoprop_stats::quantile;

use super::MISSENSE;

/// A tumour's passengers grow in step with its load, and its drivers only as this power of it.
const DRIVERS_BY_LOAD: f64 = 0.75;
/// Each class's share of a usual tumour's coding mutations.
const USUAL: ByClass = [0.24, 0.64, 0.05, 0.02, 0.04, 0.006];
/// A tumour's own mix of classes counts for as much as the cohort's once it has this many mutations.
const MIX_PRIOR: f64 = 20.0;
/// The log odds that each degree of severity adds, and the degree of a usual replacement.
const PER_SEVERITY: f64 = 0.12;
const USUAL_SEVERITY: f64 = 5.0;
/// Drivers come early, so more of the reads have them, while most artefacts are in few reads.
const BY_CLONALITY: f64 = 1.3;
const USUAL_CLONALITY: f64 = 0.7;

pub struct Weights {
    /// For each patient.
    by_load: Vec<ByClass>,
    /// The share of the reads at each patient's clonal mutations. NaN without read counts.
    clonal: Vec<f64>,
    pub supply: ByClass,
}

impl Weights {
    pub fn of(cohort: &Cohort) -> Self {
        let mut counts = vec![ByClass::default(); cohort.patients.len()];
        let mut fractions = vec![Vec::new(); cohort.patients.len()];
        for mutation in cohort.all() {
            counts[mutation.patient][mutation.effect.class()] += 1.0;
            fractions[mutation.patient].extend(mutation.reads.fraction());
        }
        let total = |own: &ByClass| own.iter().sum::<f64>();
        let mix: ByClass = std::array::from_fn(|class| {
            counts.iter().map(|own| own[class] / total(own).max(1.0)).sum::<f64>() / counts.len() as f64 + 1e-3
        });
        // A tumour with unstable microsatellites has a high load of frameshifts, and a lower one of the rest.
        let load = |own: &ByClass| -> ByClass {
            let share = |class: usize| (own[class] + MIX_PRIOR * mix[class]) / (total(own) + MIX_PRIOR);
            std::array::from_fn(|class| (total(own) + 1.0) * share(class) / USUAL[class])
        };
        let loads: Vec<ByClass> = counts.iter().map(load).collect();
        let supply: ByClass =
            std::array::from_fn(|class| loads.iter().map(|own| own[class].powf(DRIVERS_BY_LOAD)).sum());
        let clonal = |mut own: Vec<f64>| {
            own.sort_unstable_by(f64::total_cmp);
            quantile(&own, 0.8)
        };
        Self {
            by_load: loads.iter().map(|own| own.map(|load| load.powf(DRIVERS_BY_LOAD - 1.0))).collect(),
            clonal: fractions.into_iter().map(clonal).collect(),
            supply: supply.map(|own| own / supply[MISSENSE]),
        }
    }

    /// Up to a factor that the mutations of a class share.
    pub fn of_mutation(&self, mutation: &Mutation) -> f64 {
        let severity = severity(mutation.residue, mutation.new_residue).filter(|_| mutation.effect == Effect::Missense);
        let clonality =
            mutation.reads.fraction().map(|own| own / self.clonal[mutation.patient]).filter(|x| !x.is_nan());
        self.by_load[mutation.patient][mutation.effect.class()]
            * severity.map_or(1.0, |degree| (PER_SEVERITY * (degree as f64 - USUAL_SEVERITY)).exp())
            * clonality.map_or(1.0, |share| (share.clamp(0.1, 1.1) / USUAL_CLONALITY).powf(BY_CLONALITY))
    }
}
