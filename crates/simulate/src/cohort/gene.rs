//! A made-up gene with a real coding sequence, so that all that is said about it agrees.

use std::ops::Range;

use oncoprop_genome::bases::{A, C, G, T};
use oncoprop_genome::codons::{self, Codon, STOP, translate};
use rand::RngExt;
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

/// An intron, with five bases of padding before and after so that its ends have a context.
pub const INTRON: [u8; 20] = [T, C, A, A, G, G, T, A, A, G, T, T, C, A, G, A, T, C, T, T];
/// The donor and acceptor bases within it.
pub const SPLICE_SITES: [usize; 4] = [5, 6, 13, 14];

pub struct Gene<'a> {
    pub name: &'a str,
    pub chromosome: usize,
    pub start: usize,
    /// Without the stop codon.
    pub bases: Vec<u8>,
    pub introns: usize,
    /// Residues, from 0.
    pub disorder: Range<usize>,
    pub phosphosites: Vec<usize>,
    /// Standard normal scores.
    pub expression: f64,
    pub lateness: f64,
    /// The background mutation rate, relative to a typical gene's.
    pub rate: f64,
}

pub fn normal(random: &mut Pcg64Mcg) -> f64 {
    random.sample(StandardNormal)
}

impl<'a> Gene<'a> {
    pub fn new(name: &'a str, index: usize, random: &mut Pcg64Mcg) -> Self {
        let length = (400.0 * (0.6 * normal(random)).exp()).clamp(80.0, 4000.0) as usize;
        let mut bases = vec![A, T, G];
        while bases.len() < 3 * length {
            let number: u8 = random.random();
            let codon = [number & 3, (number >> 2) & 3, (number >> 4) & 3];
            // As in real genes, CpG is scarce.
            let cpg = [bases[bases.len() - 1], codon[0], codon[1], codon[2]].windows(2).any(|pair| pair == [C, G]);
            if translate(codon) != STOP && (!cpg || random.random_bool(0.4)) {
                bases.extend(codon);
            }
        }
        let stretch = random.random_range(0..length / 2);
        let from = random.random_range(0..length - stretch);
        let disorder = from..from + stretch;
        let phosphorylated = |&residue: &usize| {
            matches!(translate(bases.as_chunks().0[residue]), b'S' | b'T' | b'Y')
                && random.random_bool(if disorder.contains(&residue) { 0.12 } else { 0.02 })
        };
        let phosphosites = (0..length).filter(phosphorylated).collect();
        let (expression, lateness) = (normal(random), normal(random));
        Self {
            name,
            chromosome: index % 22 + 1,
            start: 1_000_000 + index / 22 * 100_000,
            bases,
            introns: length / 50,
            disorder,
            phosphosites,
            expression,
            lateness,
            rate: (0.13 * lateness - 0.13 * expression + 0.1 * normal(random)).exp(),
        }
    }

    pub fn residues(&self) -> usize {
        self.bases.len() / 3
    }

    pub fn codons(&self) -> &[Codon] {
        self.bases.as_chunks().0
    }

    /// The letter of the residue at this place, from 0.
    pub fn residue(&self, place: usize) -> char {
        translate(self.codons()[place]).into()
    }

    /// The residue that holds this base, before and after the base becomes `new`.
    pub fn replacement(&self, base: usize, new: u8) -> (u8, u8) {
        let codon = self.codons()[base / 3];
        (translate(codon), codons::replaced(codon, base % 3, new))
    }

    /// The introns are laid out after the coding sequence, which no method can tell from a real gene.
    pub fn intron_start(&self, intron: usize) -> usize {
        self.start + self.bases.len() + intron * INTRON.len()
    }

    pub fn end(&self) -> usize {
        self.intron_start(self.introns)
    }
}
