//! Which of the atlas's cohorts share patients with the user's.

use std::collections::BTreeMap;

use oncoprop_genome::{Cohort, Effect};
use oncoprop_stats::binomial_tail;

use crate::Content;
use crate::missense::Entry;

/// The share of a patient's missense mutations that must be found in one cohort and in no other.
const LEAST_SHARE: f64 = 0.3;
/// And how unlikely that must be by chance.
const MOST_CHANCE: f64 = 1e-8;
/// For a residue and for a base, how much likelier a chance match is than an even spread over the residues would make it.
const CLUMPING: [f64; 2] = [4.0, 3.0];

impl Content {
    /// The names of the cohorts that have one of these patients: by TCGA barcode or, under any name and on either
    /// build, by their mutations.
    pub fn overlapping(&self, cohort: &Cohort) -> Vec<String> {
        let is_named =
            |own: &crate::content::Cohort| cohort.patients.iter().any(|name| own.barcodes.binary_search(name).is_ok());
        let mut is_shared: Vec<bool> = self.cohorts.iter().map(is_named).collect();

        // The whole cohort counts as one more patient, since each patient of a panel has too few mutations to tell.
        let everyone = cohort.patients.len();
        let mut mutations = vec![0; everyone + 1];
        let mut matches = BTreeMap::<(usize, usize, u32), usize>::new();
        for (gene, own) in cohort.by_gene().filter_map(|(gene, own)| Some((self.find(gene)?, own))) {
            let by_residue = self.missense.of(gene);
            let mut by_position = by_residue.to_vec();
            by_position.sort_by_key(|entry| entry.position);
            for mutation in own.iter().filter(|mutation| mutation.effect == Effect::Missense) {
                let residue = mutation.protein_position.and_then(|at| private(by_residue, |it| it.residue, at as u32));
                let base = mutation.position.and_then(|at| private(&by_position, |it| it.position, at));
                for patient in [mutation.patient, everyone] {
                    mutations[patient] += 1;
                    for (way, owner) in [residue, base].into_iter().enumerate() {
                        owner.into_iter().for_each(|owner| *matches.entry((patient, way, owner)).or_default() += 1);
                    }
                }
            }
        }

        let mut density = vec![0.0; self.cohorts.len()];
        let residues: f64 = self.genes.iter().map(|gene| gene.protein().length()).sum();
        self.missense.all().iter().for_each(|entry| density[entry.cohort as usize] += 1.0 / residues);
        for ((patient, way, owner), hits) in matches {
            let chance = f64::min(CLUMPING[way] * density[owner as usize], 1.0);
            is_shared[owner as usize] |= hits as f64 >= LEAST_SHARE * mutations[patient] as f64
                && binomial_tail(hits, mutations[patient], chance) < MOST_CHANCE;
        }
        self.cohorts.iter().zip(is_shared).filter(|it| it.1).map(|(own, _)| own.name.clone()).collect()
    }
}

/// The cohort of a place that only one patient of the atlas has. A hotspot says nothing of who a patient is.
fn private(entries: &[Entry], key: impl Fn(&Entry) -> u32, place: u32) -> Option<u32> {
    let mut here = entries[entries.partition_point(|it| key(it) < place)..].iter().take_while(|it| key(it) == place);
    here.next().filter(|first| first.patients == 1 && here.next().is_none()).map(|first| first.cohort)
}
