//! The relative rates of the types of mutation.
//!
//! Background mutations are the silent ones, and the others in "quiet" genes, which have at most one.

use std::collections::BTreeMap;

use oncoprop_genome::{ByType, Cohort, Effect, Groups, Sites, TYPE_NAMES, dot};
use oncoprop_plugin::{Error, Result};

/// With no more indels than this, their observed split is not trusted.
const FEW_INDELS: f64 = 5.0;

/// Rates are per possible change, in a tumour that is expected to have one background mutation.
pub struct Background {
    pub substitutions: ByType,
    pub inframe: f64,
    pub frameshift: f64,
    /// Each tumour's number of background mutations.
    pub counts: Vec<usize>,
    /// How far choosing the quiet genes has depressed their rate.
    selection: f64,
    groups: Groups,
}

/// Substitutions of each type, and how many were possible.
#[derive(Default)]
struct Tally {
    mutations: ByType,
    sites: ByType,
}

/// Indels, and the bases in which they fell.
#[derive(Default)]
struct Indels {
    inframe: f64,
    frameshift: f64,
    bases: f64,
}

impl Background {
    pub fn fit(cohort: &Cohort, genes: &BTreeMap<&str, Sites>) -> Result<Self> {
        let groups = Groups::of(cohort).with_transversions_joined();
        let (mut silent, mut quiet) = (Tally::default(), Tally::default());
        let (mut quiet_indels, mut all_indels) = (Indels::default(), Indels::default());
        let mut counts = vec![0; cohort.patients.len()];
        for (gene, sites) in genes {
            let mutations = cohort.of(gene);
            let is_quiet = mutations.iter().filter(|mutation| mutation.effect.alters()).count() <= 1;
            let effects = || mutations.iter().map(|mutation| mutation.effect);
            silent.add_sites(&sites.silent);
            all_indels.add(effects(), sites.bases);
            if is_quiet {
                quiet.add_sites(&sites.altering());
                quiet_indels.add(effects(), sites.bases);
            }
            for mutation in mutations.iter().filter(|mutation| is_quiet || !mutation.effect.alters()) {
                counts[mutation.patient] += 1;
                if let Some(kind) = groups.kind(mutation.change).filter(|_| !mutation.effect.is_indel()) {
                    let tally = if mutation.effect.alters() { &mut quiet } else { &mut silent };
                    tally.mutations[kind] += 1.0;
                }
            }
        }

        let [silent_rates, quiet_rates] = [&silent, &quiet].map(|tally| groups.rates(&tally.mutations, &tally.sites));
        let seen = groups.firsts().filter(|&kind| silent_rates[kind] > 0.0);
        let ratios: Vec<f64> = seen.map(|kind| quiet_rates[kind] / silent_rates[kind]).collect();
        if ratios.is_empty() {
            return Err(Error::not_applicable("the background rate needs silent mutations, and the cohort has none"));
        }
        let selection = ratios.iter().sum::<f64>() / ratios.len() as f64;
        let mutations = std::array::from_fn(|kind| silent.mutations[kind] + quiet.mutations[kind]);
        let sites = std::array::from_fn(|kind| silent.sites[kind] + selection * quiet.sites[kind]);
        let substitutions = groups.rates(&mutations, &sites);

        // In a very large cohort hardly any gene is quiet, and a rate of zero would make every indel significant.
        let quiet_exposure = selection * quiet_indels.bases;
        let (indels, exposure) = match quiet_exposure > 0.0 && quiet_indels.total() > 0.0 {
            true => (&quiet_indels, quiet_exposure),
            false => (&all_indels, all_indels.bases),
        };
        let indel_rate = indels.total() / exposure;
        let total = dot(&substitutions, &sites) + indel_rate * quiet_exposure;
        Ok(Self {
            substitutions: substitutions.map(|rate| rate / total),
            inframe: indels.inframe_share() * indel_rate / total,
            frameshift: (1.0 - indels.inframe_share()) * indel_rate / total,
            counts,
            selection,
            groups,
        })
    }

    pub fn summary(&self) -> Vec<(String, f64)> {
        let substitutions = self.groups.firsts().map(|kind| (TYPE_NAMES[kind], self.substitutions[kind]));
        let rates = substitutions.chain([("inframe", self.inframe), ("frameshift", self.frameshift)]);
        rates.map(|(name, rate)| (format!("rate_{name}"), rate)).chain([("selection".into(), self.selection)]).collect()
    }
}

impl Tally {
    fn add_sites(&mut self, sites: &ByType) {
        self.sites.iter_mut().zip(sites).for_each(|(total, count)| *total += count);
    }
}

impl Indels {
    fn add(&mut self, effects: impl Iterator<Item = Effect>, bases: f64) {
        self.bases += bases;
        for effect in effects {
            self.inframe += f64::from(effect == Effect::Inframe);
            self.frameshift += f64::from(effect == Effect::Frameshift);
        }
    }

    fn total(&self) -> f64 {
        self.inframe + self.frameshift
    }

    fn inframe_share(&self) -> f64 {
        let trusted = self.inframe > 0.0 && self.frameshift > 0.0 && self.total() > FEW_INDELS;
        if trusted { self.inframe / self.total() } else { 1.0 / 3.0 }
    }
}
