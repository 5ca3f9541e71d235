//! Pairs of drivers that exclude each other, or occur together.
//!
//! Tumours are compared only with those of their group and panel that have a like number of other mutations. Even
//! among those, some gather more drivers than others, which makes any two genes occur together. MEMo's null allows for
//! that by keeping each tumour's number of drivers. But where nearly every tumour has just one, as in thyroid cancer,
//! that null expects no overlap and can show no exclusion. So a pair must exceed both nulls to occur together, and fall
//! short of independence to exclude each other.

use std::collections::BTreeMap;

use oncoprop_base::table::{self, of_counts, of_flags, of_numbers, of_texts};
use oncoprop_base::{RecordBatch, Result};
use oncoprop_stats::{EventMatrix, Tilted, benjamini_hochberg, derive_seed, hypergeometric, root};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Tumours;

/// The commonest drivers are paired, if they have so many patients. Rarer ones could show nothing.
const MOST_GENES: usize = 50;
const FEWEST_PATIENTS: usize = 5;
/// Loads are alike within this factor.
const LOAD_STEP: f64 = 1.6;
/// The null matrices only have to give a mean, since the tail follows from it.
const MATRICES: usize = 100;
const SWAPS: usize = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    /// The commoner first.
    pub genes: [String; 2],
    /// The patients in whom both were sequenced, those of them with each mutated, and those with both.
    pub sequenced: usize,
    pub patients: [usize; 2],
    pub both: usize,
    pub expected: f64,
    /// Whether fewer have both than independence would give.
    pub is_exclusive: bool,
    /// Two-sided.
    pub p: f64,
    pub q: f64,
    pub called: bool,
}

/// Tumours that could have traded their mutations.
struct Peers {
    size: usize,
    /// With those that are missing for want of any mutation.
    full_size: usize,
    /// For each gene, the tumours that have it mutated. None if it was not sequenced in them.
    carriers: Vec<Option<Vec<usize>>>,
    matrix: EventMatrix,
}

/// Every pair of the commonest `drivers`, the clearest first.
pub fn test(drivers: &[&str], tumours: &Tumours, fdr: f64, seed: u64) -> Vec<Pair> {
    let mut genes = Vec::from_iter(drivers.iter().map(|&gene| (gene, tumours.carriers(gene).count())));
    genes.sort_by_key(|&(gene, patients)| (std::cmp::Reverse(patients), gene));
    let genes = Vec::from_iter(genes.into_iter().filter(|it| it.1 >= FEWEST_PATIENTS).take(MOST_GENES).map(|it| it.0));
    let places = Vec::from_iter((0..genes.len()).flat_map(|b| (0..b).map(move |a| [a, b])));

    let all = Peers::all(&genes, tumours);
    let swapped = |(index, peers): (usize, &Peers)| peers.swapped(&places, derive_seed(seed, index as u64));
    let swapped: Vec<Vec<f32>> = all.par_iter().enumerate().map(swapped).collect();
    let pair = |(index, &pair): (usize, &[usize; 2])| {
        let overlap = swapped.iter().map(|means| f64::from(means[index])).sum();
        Pair::of(pair.map(|gene| genes[gene].into()), pair, &all, overlap)
    };
    let mut pairs: Vec<Pair> = places.par_iter().enumerate().map(pair).filter(|it| !it.patients.contains(&0)).collect();
    let q = benjamini_hochberg(&Vec::from_iter(pairs.iter().map(|pair| pair.p)));
    pairs.iter_mut().zip(q).for_each(|(pair, q)| (pair.q, pair.called) = (q, q <= fdr));
    pairs.sort_by(|a, b| a.p.total_cmp(&b.p));
    pairs
}

impl Peers {
    fn all(genes: &[&str], tumours: &Tumours) -> Vec<Self> {
        let (mut others, mut mutated) = (tumours.loads.clone(), vec![Vec::new(); tumours.loads.len()]);
        for (place, gene) in genes.iter().enumerate() {
            tumours.cohort.of(gene).iter().for_each(|mutation| others[mutation.patient] -= 1);
            tumours.carriers(gene).for_each(|patient| mutated[patient].push(place));
        }
        let mut all = Vec::new();
        for stratum in &tumours.strata {
            let mut by_load: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
            for &member in &stratum.members {
                by_load.entry((others[member] as f64 + 1.0).log(LOAD_STEP) as u32).or_default().push(member);
            }
            for (step, members) in by_load {
                let covered = genes.iter().map(|gene| tumours.covers(stratum, gene).then(Vec::new));
                let mut carriers = Vec::from_iter(covered);
                for (number, &member) in members.iter().enumerate() {
                    mutated[member].iter().for_each(|&gene| carriers[gene].iter_mut().for_each(|own| own.push(number)));
                }
                all.push(Self {
                    size: members.len(),
                    full_size: if step == 0 { with_unseen(&carriers, &members, &mutated) } else { members.len() },
                    matrix: EventMatrix::new(carriers.iter().map(|own| own.iter().flatten().copied()), members.len()),
                    carriers,
                });
            }
        }
        all
    }

    /// Each gene's number of carriers, if both were sequenced.
    fn counts(&self, [a, b]: [usize; 2]) -> Option<[usize; 2]> {
        Some([self.carriers[a].as_ref()?.len(), self.carriers[b].as_ref()?.len()])
    }

    fn overlap(&self, matrix: &EventMatrix, pair: [usize; 2]) -> usize {
        self.counts(pair).map_or(0, |[a, b]| a + b - matrix.covered(&pair) as usize)
    }

    /// Each pair's mean overlap in matrices that keep each tumour's number of drivers.
    fn swapped(&self, pairs: &[[usize; 2]], seed: u64) -> Vec<f32> {
        let (mut matrix, mut random) = (self.matrix.clone(), Pcg64Mcg::seed_from_u64(seed));
        let is_present = |&(_, &pair): &(usize, &[usize; 2])| self.counts(pair).is_some_and(|own| !own.contains(&0));
        let (present, mut sums) = (Vec::from_iter(pairs.iter().enumerate().filter(is_present)), vec![0; pairs.len()]);
        for draw in 0..MATRICES {
            let swaps = if draw == 0 { EventMatrix::BURN_IN } else { SWAPS };
            matrix.shuffle(swaps, || random.next_u64());
            present.iter().for_each(|&(index, &pair)| sums[index] += self.overlap(&matrix, pair));
        }
        sums.into_iter().map(|sum| sum as f32 / MATRICES as f32).collect()
    }
}

/// A tumour is in a MAF only if it has a mutation. Among those that have none but in the paired genes, that alone would
/// make the genes exclude each other. So their number is taken for that in which independent genes reach as many.
fn with_unseen(carriers: &[Option<Vec<usize>>], members: &[usize], mutated: &[Vec<usize>]) -> usize {
    let seen = members.iter().filter(|&&member| !mutated[member].is_empty()).count() as f64;
    let missed = |size: f64| carriers.iter().flatten().map(|own| 1.0 - own.len() as f64 / size).product::<f64>();
    let least = (members.len() as f64).ln();
    let log = root(least, least + 10.0, |log| log.exp() * (1.0 - missed(log.exp())) - seen);
    members.len().max(log.exp().round() as usize)
}

impl Pair {
    /// `swapped` is the overlap that MEMo's null expects.
    fn of(genes: [String; 2], places: [usize; 2], all: &[Peers], swapped: f64) -> Self {
        let (mut sequenced, mut patients, mut both, mut parts) = (0, [0; 2], 0, Vec::new());
        for (peers, [a, b]) in all.iter().filter_map(|peers| Some((peers, peers.counts(places)?))) {
            let own = peers.overlap(&peers.matrix, places);
            (sequenced, patients, both) = (sequenced + peers.size, [patients[0] + a, patients[1] + b], both + own);
            parts.push(hypergeometric(a, b, peers.full_size));
        }
        let overlap = Tilted::sum(parts);
        let independent = overlap.mean(0.0);
        let is_exclusive = (both as f64) < independent;
        let (expected, tail) = if is_exclusive {
            (independent, overlap.at_most(both, 0.0))
        } else {
            let tilt = if swapped > independent { overlap.with_mean(swapped) } else { 0.0 };
            (swapped.max(independent), overlap.at_least(both, tilt))
        };
        Self {
            genes,
            sequenced,
            patients,
            both,
            expected,
            is_exclusive,
            p: (2.0 * tail).clamp(f64::MIN_POSITIVE, 1.0),
            q: 1.0,
            called: false,
        }
    }
}

/// `pairs.tsv`.
pub fn table(rows: &[Pair]) -> Result<RecordBatch> {
    let numbers = |value: fn(&Pair) -> f64| of_numbers(rows.iter().map(value));
    let counts = |value: fn(&Pair) -> usize| of_counts(rows.iter().map(value));
    table::new([
        ("gene_a", of_texts(rows.iter().map(|row| &row.genes[0]))),
        ("gene_b", of_texts(rows.iter().map(|row| &row.genes[1]))),
        ("relation", of_texts(rows.iter().map(|row| if row.is_exclusive { "exclusive" } else { "together" }))),
        ("p", numbers(|row| row.p)),
        ("q", numbers(|row| row.q)),
        ("called", of_flags(rows.iter().map(|row| row.called))),
        ("both", counts(|row| row.both)),
        ("expected", numbers(|row| row.expected)),
        ("patients_a", counts(|row| row.patients[0])),
        ("patients_b", counts(|row| row.patients[1])),
        ("sequenced", counts(|row| row.sequenced)),
    ])
}
