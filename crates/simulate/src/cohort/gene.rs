//! A made-up gene with a real coding sequence, so that all that is said about it agrees.

use std::ops::Range;

use rand::RngExt;
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

/// Bases are held as places in this list, so that the transition of `base` is `base ^ 1`.
pub const BASES: [char; 4] = ['T', 'C', 'A', 'G'];
pub const T: u8 = 0;
pub const C: u8 = 1;
pub const A: u8 = 2;
pub const G: u8 = 3;

const GENETIC_CODE: &[u8; 64] = b"FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG";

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

pub fn translate(codon: &[u8]) -> char {
    GENETIC_CODE[usize::from(16 * codon[0] + 4 * codon[1] + codon[2])].into()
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
            if translate(&codon) != '*' && (!cpg || random.random_bool(0.4)) {
                bases.extend(codon);
            }
        }
        let stretch = random.random_range(0..length / 2);
        let from = random.random_range(0..length - stretch);
        let disorder = from..from + stretch;
        let phosphorylated = |&residue: &usize| {
            matches!(translate(&bases[3 * residue..]), 'S' | 'T' | 'Y')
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

    /// The residue that holds this base, before and after the base becomes `new`.
    pub fn replacement(&self, base: usize, new: u8) -> (char, char) {
        let old = &self.bases[base - base % 3..][..3];
        let mut codon = [old[0], old[1], old[2]];
        codon[base % 3] = new;
        (translate(old), translate(&codon))
    }

    /// The introns are laid out after the coding sequence, which no method can tell from a real gene.
    pub fn intron_start(&self, intron: usize) -> usize {
        self.start + self.bases.len() + intron * INTRON.len()
    }

    pub fn end(&self) -> usize {
        self.intron_start(self.introns)
    }
}
