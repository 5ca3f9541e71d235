//! The regions around a protein's sites, and what each of their residues is like.

use std::ops::Range;

use super::active_sites::Source;
use super::selection::{Cells, Traits};

/// A protein's residues: how often each is mutated, and whether it is disordered.
pub struct Profile {
    counts: Vec<usize>,
    disordered: Vec<bool>,
    /// The residues and the mutations of the ordered and of the disordered part.
    classes: [(usize, usize); 2],
}

pub struct Region {
    pub source: Source,
    pub start: usize,
    pub end: usize,
    /// Their positions, from 1.
    pub sites: Vec<usize>,
    pub observed: usize,
    pub on_sites: usize,
    pub expected: f64,
    pub expected_on_sites: f64,
    pub terms: Vec<&'static str>,
    /// NaN if no term was worth adding.
    pub p: f64,
}

impl Profile {
    /// `positions` start at 1 and lie in the protein.
    pub fn new(disordered: Vec<bool>, positions: &[usize]) -> Self {
        let mut counts = vec![0; disordered.len()];
        positions.iter().for_each(|position| counts[position - 1] += 1);
        let mut classes = [(0, 0); 2];
        for (&disordered, count) in disordered.iter().zip(&counts) {
            classes[usize::from(disordered)].0 += 1;
            classes[usize::from(disordered)].1 += count;
        }
        Self { counts, disordered, classes }
    }

    /// Tests each unbroken run of residues within the flank of a site.
    pub fn test_regions(&self, sites: &[usize], source: Source) -> Vec<Region> {
        let (flank, mid_flank) = match source {
            Source::Phosphosites { flank, mid_flank } => (flank, mid_flank.min(flank)),
            Source::KinaseDomains => (0, 0),
        };
        let mut sites: Vec<usize> = sites.iter().map(|position| position - 1).collect();
        sites.sort_unstable();
        sites.dedup();
        let test = |sites: &[usize]| {
            let span = sites[0].saturating_sub(flank)..self.counts.len().min(sites[sites.len() - 1] + flank + 1);
            let traits = |residue: usize| {
                let within = |reach: usize| {
                    sites.partition_point(|&site| site <= residue + reach)
                        - sites.partition_point(|&site| site + reach < residue)
                };
                let (direct, close, all) = (within(0), within(mid_flank), within(flank));
                [1, all - close, close - direct, direct]
            };
            let cells = self.cells(span.clone(), traits);
            let (terms, p) = if source == Source::KinaseDomains { cells.test_region_alone() } else { cells.select() };
            let class_mean = |residue: usize| {
                let (residues, mutations) = self.classes[usize::from(self.disordered[residue])];
                mutations as f64 / residues as f64
            };
            Region {
                source,
                start: span.start + 1,
                end: span.end,
                sites: sites.iter().map(|site| site + 1).collect(),
                observed: self.counts[span.clone()].iter().sum(),
                on_sites: sites.iter().map(|&site| self.counts[site]).sum(),
                expected: span.map(class_mean).sum(),
                expected_on_sites: sites.iter().copied().map(class_mean).sum(),
                terms,
                p,
            }
        };
        sites.chunk_by(|a, b| b - a <= 2 * flank + 1).map(test).collect()
    }

    fn cells(&self, span: Range<usize>, traits: impl Fn(usize) -> Traits) -> Cells {
        let (mut outside, mut groups) = (self.classes, Vec::with_capacity(span.len() + 2));
        for residue in span {
            let (disordered, count) = (self.disordered[residue], self.counts[residue]);
            outside[usize::from(disordered)].0 -= 1;
            outside[usize::from(disordered)].1 -= count;
            groups.push(((disordered, traits(residue)), (1, count)));
        }
        groups.extend([false, true].map(|disordered| (disordered, Traits::default())).into_iter().zip(outside));
        Cells::new(groups)
    }
}
