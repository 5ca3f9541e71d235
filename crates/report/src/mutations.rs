//! Each gene's coding mutations, counted and laid along its protein.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use oncoprop_base::{Result, table};
use oncoprop_genome::{Cohort, Effect};
use oncoprop_inputs::Study;
use rayon::prelude::*;

use crate::FEATURED;
use crate::columns::to_json;
use crate::ranking::Ranking;

/// The most lollipops of a featured gene, and of any other.
const DRAWN: [usize; 2] = [400, 30];

/// `page/lollipops.js` has the same order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Missense,
    Truncating,
    OtherAltering,
    Silent,
}

impl Class {
    pub fn of(effect: Effect) -> Self {
        match effect {
            Effect::Missense => Self::Missense,
            _ if effect.truncates() => Self::Truncating,
            _ if effect.alters() => Self::OtherAltering,
            _ => Self::Silent,
        }
    }
}

#[derive(Clone, Copy)]
struct Mutation {
    /// 0 if the MAF gives none.
    position: u32,
    class: Class,
    residue: Option<u8>,
    patient: u32,
}

/// The mutations of one class at one residue.
pub struct Site {
    position: u32,
    class: Class,
    residue: Option<u8>,
    pub count: usize,
}

impl Site {
    /// Such as `H1047`.
    pub fn name(&self) -> String {
        self.residue.map(char::from).into_iter().chain(self.position.to_string().chars()).collect()
    }
}

pub struct Gene {
    /// Mutations that alter the protein.
    pub altering: usize,
    pub truncating: usize,
    pub silent: usize,
    /// Those with an altering mutation.
    pub tumours: usize,
    /// Those with a truncating one.
    pub truncated: usize,
    /// For each [`Class`], the mutations that the MAF gives no position in the protein.
    unplaced: [usize; 4],
    /// By the reference's sequence.
    pub residues: Option<usize>,
    /// The altering sites and then the silent ones, each from the most often hit.
    sites: Vec<Site>,
}

impl Gene {
    fn new(mut mutations: Vec<Mutation>, residues: Option<usize>) -> Self {
        let count = |class| mutations.iter().filter(|mutation| mutation.class == class).count();
        let (truncating, silent) = (count(Class::Truncating), count(Class::Silent));
        let patients = |has: fn(Class) -> bool| {
            mutations.iter().filter(|own| has(own.class)).map(|own| own.patient).collect::<HashSet<_>>().len()
        };
        let tumours = patients(|class| class != Class::Silent);
        let truncated = patients(|class| class == Class::Truncating);
        let (altering, mut unplaced) = (mutations.len() - silent, [0; 4]);

        mutations.iter().filter(|mutation| mutation.position == 0).for_each(|own| unplaced[own.class as usize] += 1);
        mutations.retain(|mutation| mutation.position > 0);
        mutations.sort_unstable_by_key(|mutation| (mutation.position, mutation.class, mutation.residue));
        let mut sites: Vec<Site> = mutations
            .chunk_by(|a, b| (a.position, a.class) == (b.position, b.class))
            .map(|same| {
                let Mutation { position, class, residue, .. } = same[same.len() / 2];
                Site { position, class, residue, count: same.len() }
            })
            .collect();
        // Equals are scrambled, so that a cap thins the whole protein and does not cut off its end.
        let scrambled = |site: &Site| site.position.wrapping_mul(0x9e37_79b9);
        sites.sort_by_key(|site| (site.class == Class::Silent, Reverse(site.count), scrambled(site)));
        Self { altering, truncating, silent, tumours, truncated, unplaced, residues, sites }
    }

    /// The site that is altered most often, if more than once.
    pub fn hotspot(&self) -> Option<&Site> {
        self.sites.first().filter(|site| site.class != Class::Silent && site.count > 1)
    }

    /// The protein is at least this long.
    pub fn reach(&self) -> usize {
        self.sites.iter().map(|site| site.position as usize).chain(self.residues).max().unwrap_or(0)
    }
}

pub struct Mutations {
    /// In the order of the ranking.
    pub genes: Vec<Gene>,
    /// Each tumour's coding mutations, in rising order.
    pub loads: Vec<usize>,
    pub cohorts: usize,
}

/// The residues of each protein in the study's reference.
pub fn protein_lengths(study: &Study) -> HashMap<&str, usize> {
    let proteins = study.reference.get("proteins");
    let column = |name| proteins.and_then(|batch| table::texts(batch, name).ok()).into_iter().flatten();
    let lengths = column("gene").zip(column("sequence")).filter_map(|(gene, sequence)| Some((gene?, sequence?.len())));
    lengths.filter(|&(_, length)| length > 0).collect()
}

impl Mutations {
    /// `residues` gives a protein's length.
    pub fn of(cohort: &Cohort, ranking: &Ranking, residues: &(dyn Fn(&str) -> Option<usize> + Sync)) -> Self {
        let gene = |&gene: &&str| {
            let mutations = cohort.of(gene).iter().map(|mutation| Mutation {
                position: mutation.protein_position.unwrap_or(0) as u32,
                class: Class::of(mutation.effect),
                residue: mutation.residue,
                patient: mutation.patient as u32,
            });
            Gene::new(mutations.collect(), residues(gene))
        };
        let mut loads = cohort.loads();
        loads.sort_unstable();
        Self { genes: ranking.genes.par_iter().map(gene).collect(), loads, cohorts: cohort.cohorts.len() }
    }

    /// For each gene: the protein's reach; the mutations at the sites that are left out; the steps from site to site;
    /// for each site four times its count plus its class; a letter for the residue of each site that is hit more than
    /// once; 1 if the protein's length is known; and the mutations of each class that have no position, if any has
    /// none.
    pub fn json(&self) -> Result<String> {
        let packed = |(place, gene): (usize, &Gene)| {
            let mut sites: Vec<&Site> = gene.sites.iter().take(DRAWN[usize::from(place >= FEATURED)]).collect();
            sites.sort_by_key(|site| site.position);
            let steps = sites.iter().scan(0, |last, site| Some(site.position - std::mem::replace(last, site.position)));
            let codes = sites.iter().map(|site| 4 * site.count + site.class as usize);
            let letters = sites.iter().filter(|site| site.count > 1).map(|site| site.residue.map_or(' ', char::from));
            let (steps, codes, letters): (Vec<_>, Vec<_>, String) =
                (steps.collect(), codes.collect(), letters.collect());
            let left_out: usize = gene.sites[sites.len()..].iter().map(|site| site.count).sum();
            let unplaced = if gene.unplaced == [0; 4] { Vec::new() } else { gene.unplaced.to_vec() };
            (gene.reach(), left_out, steps, codes, letters, u8::from(gene.residues.is_some()), unplaced)
        };
        to_json(&self.genes.iter().enumerate().map(packed).collect::<Vec<_>>())
    }
}
