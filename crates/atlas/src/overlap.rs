//! Which of the atlas's cohorts share patients with the user's.

use foldhash::HashMap;
use oncoprop_genome::{Cohort, Effect, Mutation};
use oncoprop_stats::binomial_tail;
use rayon::prelude::*;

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
    pub fn overlapping<'a>(&self, cohort: &'a Cohort) -> Vec<String> {
        let is_named =
            |own: &crate::content::Cohort| cohort.patients.iter().any(|name| own.barcodes.binary_search(name).is_ok());
        let mut is_shared: Vec<bool> = self.cohorts.iter().map(is_named).collect();

        // The whole cohort counts as one more patient, since each patient of a panel has too few mutations to tell.
        let everyone = cohort.patients.len();
        let mut mutations = vec![0; everyone + 1];
        let mut matches = HashMap::<(usize, usize, u32), usize>::default();
        let genes: Vec<_> = cohort.by_gene().collect();
        let owners = |&(gene, own): &(&str, &'a [Mutation])| {
            let entries = self.find(gene).map(|gene| self.missense.of(gene));
            let missense = own.iter().filter(|mutation| mutation.effect == Effect::Missense);
            missense.filter_map(move |mutation| Some((mutation.patient, owners(entries?, mutation))))
        };
        for (patient, owners) in genes.par_iter().flat_map_iter(owners).collect::<Vec<_>>() {
            for patient in [patient, everyone] {
                mutations[patient] += 1;
                for (way, owner) in owners.into_iter().enumerate() {
                    owner.into_iter().for_each(|owner| *matches.entry((patient, way, owner)).or_default() += 1);
                }
            }
        }

        let mut sizes = vec![0_usize; self.cohorts.len()];
        self.missense.all().iter().for_each(|entry| sizes[entry.cohort as usize] += 1);
        let residues: f64 = self.genes.iter().map(|gene| gene.protein().length()).sum();
        for ((patient, way, owner), hits) in matches {
            let chance = f64::min(CLUMPING[way] * sizes[owner as usize] as f64 / residues, 1.0);
            is_shared[owner as usize] |= hits as f64 >= LEAST_SHARE * mutations[patient] as f64
                && binomial_tail(hits, mutations[patient], chance) < MOST_CHANCE;
        }
        self.cohorts.iter().zip(is_shared).filter(|it| it.1).map(|(own, _)| own.name.clone()).collect()
    }
}

/// The cohort that has a mutation's residue, and the one that has its base, if only one patient of the atlas does. A
/// hotspot says nothing of who a patient is.
fn owners(entries: &[Entry], mutation: &Mutation) -> [Option<u32>; 2] {
    let only = |here: &mut dyn Iterator<Item = &Entry>| {
        here.next().filter(|first| first.patients == 1 && here.next().is_none()).map(|first| first.cohort)
    };
    let by_residue = |residue: u32| {
        let from = entries.partition_point(|it| it.residue < residue);
        only(&mut entries[from..].iter().take_while(|it| it.residue == residue))
    };
    let by_base = |position: u32| only(&mut entries.iter().filter(|it| it.position == position));
    [mutation.protein_position.and_then(|residue| by_residue(residue as u32)), mutation.position.and_then(by_base)]
}
