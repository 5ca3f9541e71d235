//! What an atlas holds, in the form that it is stored in.

use foldhash::HashMap;
use oncoprop_inputs::Study;
use oncoprop_selection::{MODES, Protein};
use serde::{Deserialize, Serialize};

use crate::known::Known;
use crate::missense::{self, Missense};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Stored {
    /// In the order of their names.
    pub genes: Vec<Gene>,
    pub cohorts: Vec<Cohort>,
    pub missense: missense::Packed,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Gene {
    pub name: String,
    pub composition: [u32; 20],
    pub is_repetitive: bool,
    /// Its number along the genome, if any cohort has a mutation in it.
    pub place: Option<u32>,
    /// The log odds of its network score, in steps of [`NETWORK_STEP`].
    pub network: Option<i8>,
    pub known: Option<Known>,
}

pub const NETWORK_STEP: f64 = 0.05;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Cohort {
    pub name: String,
    /// Those of its patients' names that are TCGA's public barcodes, in order.
    pub barcodes: Vec<String>,
    pub spectrum: [u32; 6],
    /// For each class, each gene's number of mutated sites.
    pub sites: [Vec<u16>; 6],
    /// Each gene's log Bayes factor in this cohort alone, in steps of [`FACTOR_STEP`].
    pub factors: Vec<i8>,
    /// For the genes with some evidence, the probability of each way of driving, in 255ths.
    pub modes: Vec<(u32, [u8; MODES])>,
}

pub const FACTOR_STEP: f64 = 0.5;

pub struct Content {
    pub(crate) genes: Vec<Gene>,
    pub(crate) cohorts: Vec<Cohort>,
    pub(crate) missense: Missense,
    /// Each gene's place in `genes`.
    places: HashMap<String, usize>,
}

impl Gene {
    pub fn protein(&self) -> Protein {
        Protein { composition: self.composition, is_repetitive: self.is_repetitive }
    }
}

impl Content {
    /// None unless its parts agree, so that nothing later can index out of range.
    pub(crate) fn new(Stored { genes, cohorts, missense }: Stored) -> Option<Self> {
        let is_sound_gene = |gene: &Gene| {
            let mut cited = gene.known.iter().flat_map(|known| known.findings.iter().flatten());
            gene.protein().length() > 0.0 && cited.all(|&cohort| (cohort as usize) < cohorts.len())
        };
        let is_sound_cohort = |cohort: &Cohort| {
            cohort.sites.iter().map(Vec::len).chain([cohort.factors.len()]).all(|length| length == genes.len())
                && cohort.modes.iter().all(|&(gene, _)| (gene as usize) < genes.len())
        };
        let places: HashMap<String, usize> = genes.iter().map(|gene| gene.name.clone()).zip(0..).collect();
        let is_sound =
            places.len() == genes.len() && genes.iter().all(is_sound_gene) && cohorts.iter().all(is_sound_cohort);
        let missense = Missense::unpack(missense, genes.len(), cohorts.len()).filter(|_| is_sound)?;
        Some(Self { genes, cohorts, missense, places })
    }

    /// Names the genes as a study does, whose symbol table may be of another date. No two genes get one name.
    pub fn respell(&mut self, study: &Study) {
        for (place, gene) in self.genes.iter_mut().enumerate() {
            let name = study.spelling(&gene.name).to_owned();
            if !self.places.contains_key(&name) {
                self.places.insert(name.clone(), place);
                self.places.remove(&std::mem::replace(&mut gene.name, name));
            }
        }
    }

    pub(crate) fn find(&self, gene: &str) -> Option<usize> {
        self.places.get(gene).copied()
    }

    /// Of the gene's protein, in residues.
    pub fn length(&self, gene: &str) -> Option<usize> {
        Some(self.genes[self.find(gene)?].protein().length() as usize)
    }

    pub fn genes(&self) -> impl Iterator<Item = &str> {
        self.genes.iter().map(|gene| gene.name.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_that_disagree_are_refused() {
        let load = |change: fn(&mut Stored)| {
            let gene = |name: &str| Gene {
                name: name.into(),
                composition: [1; 20],
                is_repetitive: false,
                place: None,
                network: None,
                known: Some(Known::default()),
            };
            let cohort =
                Cohort { sites: std::array::from_fn(|_| vec![0; 2]), factors: vec![0; 2], ..Cohort::default() };
            let mut stored = Stored { genes: vec![gene("A"), gene("B")], cohorts: vec![cohort], ..Stored::default() };
            (0..2).for_each(|_| stored.missense.push(&[]));
            change(&mut stored);
            Content::new(stored)
        };
        let changes: [fn(&mut Stored); 7] = [
            |it| it.genes[1].name = "A".into(),
            |it| it.genes[0].composition = [0; 20],
            |it| it.genes[0].known.as_mut().unwrap().findings.push(vec![1]),
            |it| it.cohorts[0].sites[5].clear(),
            |it| it.cohorts[0].factors.push(0),
            |it| it.cohorts[0].modes.push((2, [0; MODES])),
            |it| it.missense.push(&[]),
        ];
        assert!(load(|_| ()).is_some() && changes.into_iter().all(|change| load(change).is_none()));
    }
}
