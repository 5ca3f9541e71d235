//! A cohort's coding mutations, typed, from the table `mutations`.

mod read;

use std::collections::BTreeMap;

use crate::{Change, Effect};

#[derive(Debug, Clone)]
pub struct Mutation {
    /// A place in [`Cohort::patients`].
    pub patient: usize,
    /// Never [`Effect::Noncoding`].
    pub effect: Effect,
    /// Known for the substitution of one base.
    pub change: Option<Change>,
    pub chromosome: Word,
    /// On the chromosome, from 1.
    pub position: Option<u32>,
    pub reference: Word,
    pub alternate: Word,
    /// From 1.
    pub protein_position: Option<usize>,
    pub residue: Option<u8>,
    pub new_residue: Option<u8>,
    pub sift: Option<f64>,
    pub polyphen: Option<f64>,
    pub reads: Reads,
}

/// A text that [`Cohort::text`] spells. Equal texts of one cohort are equal words.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(u32);

/// The tumour's reads at a mutation.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Reads {
    pub reference: Option<u32>,
    pub alternate: Option<u32>,
    pub depth: Option<u32>,
}

impl Reads {
    /// The share of the reads that have the mutation, from any two of the three counts.
    pub fn fraction(self) -> Option<f64> {
        let (alternate, all) = match (self.reference.map(f64::from), self.alternate.map(f64::from)) {
            (Some(reference), Some(alternate)) => (alternate, reference + alternate),
            (None, alternate) => (alternate?, f64::from(self.depth?)),
            (Some(reference), None) => (f64::from(self.depth?) - reference, f64::from(self.depth?)),
        };
        Some(alternate / all).filter(|share| (0.0..=1.0).contains(share))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Cohort {
    /// In the order of their first rows. Those with only non-coding mutations are here too.
    pub patients: Vec<String>,
    /// The names of the cohorts that the patients came in, in the order of their first patients. One may be empty.
    pub cohorts: Vec<String>,
    /// For each patient, a place in `cohorts`.
    pub cohort_of: Vec<usize>,
    /// Each gene's mutations, ordered by patient.
    pub genes: BTreeMap<String, Vec<Mutation>>,
    words: Vec<String>,
}

impl Cohort {
    pub fn all(&self) -> impl Iterator<Item = &Mutation> {
        self.genes.values().flatten()
    }

    pub fn of(&self, gene: &str) -> &[Mutation] {
        self.genes.get(gene).map_or(&[], Vec::as_slice)
    }

    pub fn by_gene(&self) -> impl Iterator<Item = (&str, &[Mutation])> {
        self.genes.iter().map(|(gene, mutations)| (gene.as_str(), mutations.as_slice()))
    }

    /// A chromosome or an allele. None if it is not known.
    pub fn text(&self, word: Word) -> Option<&str> {
        self.words.get((word.0 as usize).checked_sub(1)?).map(String::as_str)
    }

    /// Each patient's number of coding mutations.
    pub fn loads(&self) -> Vec<usize> {
        let mut loads = vec![0; self.patients.len()];
        self.all().for_each(|mutation| loads[mutation.patient] += 1);
        loads
    }

    /// The cohort of the patients that `keep` accepts, numbered afresh. A gene stays even if its mutations all go.
    pub fn keeping(&self, keep: impl Fn(usize) -> bool) -> Self {
        let kept: Vec<usize> = (0..self.patients.len()).filter(|&patient| keep(patient)).collect();
        let mut places = vec![None; self.patients.len()];
        kept.iter().enumerate().for_each(|(place, &patient)| places[patient] = Some(place));
        let renumbered = |mutation: &Mutation| Some(Mutation { patient: places[mutation.patient]?, ..*mutation });
        let gene =
            |(gene, mutations): (&str, &[Mutation])| (gene.into(), mutations.iter().filter_map(renumbered).collect());
        let (cohorts, cohort_of) = read::numbered(kept.iter().map(|&i| self.cohorts[self.cohort_of[i]].as_str()));
        Self {
            patients: kept.iter().map(|&patient| self.patients[patient].clone()).collect(),
            cohorts,
            cohort_of,
            genes: self.by_gene().map(gene).collect(),
            words: self.words.clone(),
        }
    }
}

/// A gene's mutations, one patient at a time.
pub fn by_patient(mutations: &[Mutation]) -> impl Iterator<Item = &[Mutation]> {
    mutations.chunk_by(|a, b| a.patient == b.patient)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use oncoprop_base::arrow_array::{Int32Array, Int64Array};
    use oncoprop_base::table::{self, of_texts};

    use super::*;

    fn cohort() -> Cohort {
        let table = table::new([
            ("gene", of_texts(["KRAS", "TP53", "KRAS", "KRAS"])),
            ("patient", of_texts(["a", "b", "c", "a"])),
            ("cohort", of_texts(["lung", "skin", "skin", "lung"])),
            ("effect", of_texts(["missense", "noncoding", "frameshift", "silent"])),
            ("chromosome", of_texts(["12", "17", "12", ""])),
            ("position", Arc::new(Int64Array::from(vec![Some(25_245_350), Some(1), Some(7), None]))),
            ("reference", of_texts(["C", "A", "CA", "G"])),
            ("alternate", of_texts(["T", "G", "-", "A"])),
            ("alternate_reads", Arc::new(Int32Array::from(vec![Some(10), None, Some(0), None]))),
            ("depth", Arc::new(Int32Array::from(vec![40; 4]))),
        ]);
        Cohort::read(&table.unwrap()).unwrap()
    }

    #[test]
    fn a_mutation_keeps_its_place_its_alleles_and_its_reads() {
        let cohort = cohort();
        assert_eq!((&cohort.patients, cohort.loads()), (&vec!["a".into(), "b".into(), "c".into()], vec![2, 0, 1]));
        let [first, second, third] = cohort.of("KRAS") else { panic!("KRAS has three mutations") };
        assert_eq!([first, second, third].map(|it| cohort.text(it.chromosome)), [Some("12"), None, Some("12")]);
        assert_eq!((first.position, cohort.text(third.reference)), (Some(25_245_350), Some("CA")));
        assert_eq!([first, second, third].map(|it| it.reads.fraction()), [Some(0.25), None, Some(0.0)]);
        assert_eq!([first, second, third].map(|it| it.change.map(Change::kind)), [Some(3), Some(3), None]);
    }

    #[test]
    fn a_part_is_numbered_afresh() {
        let part = cohort().keeping(|patient| patient > 0);
        assert_eq!((part.patients.join(" "), part.cohorts.join(" ")), ("b c".into(), "skin".into()));
        assert_eq!((part.loads(), part.cohort_of), (vec![0, 1], vec![0, 0]));
    }
}
