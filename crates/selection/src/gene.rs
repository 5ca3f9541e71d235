//! What is known of a gene before the cohort is seen.

pub mod table;

use crate::{Modes, Protein, USUAL_MODES};

#[derive(Debug, Clone, PartialEq)]
pub struct Gene<'a> {
    pub name: &'a str,
    pub protein: Protein,
    /// Rises along the genome.
    pub place: Option<u32>,
    pub elsewhere: Elsewhere<'a>,
}

/// What other cohorts say of a gene. The default says nothing.
#[derive(Debug, Clone, PartialEq)]
pub struct Elsewhere<'a> {
    /// Its passenger rate of substitutions, against the average gene's.
    pub rate: f64,
    /// That of the genes around it.
    pub region_rate: f64,
    /// Its rates of silent and of splice mutations against `rate`, since the protein shows neither codons nor exons.
    pub silent_rate: f64,
    pub splice_rate: f64,
    /// Its passenger rate of insertions and deletions, against the average gene's.
    pub indel_rate: f64,
    /// The probability that it drives some cancer.
    pub selected: f64,
    pub modes: Modes,
    pub missense: Missense<'a>,
}

impl Default for Elsewhere<'_> {
    fn default() -> Self {
        Self {
            rate: 1.0,
            region_rate: 1.0,
            silent_rate: 1.0,
            splice_rate: 1.0,
            indel_rate: 1.0,
            selected: 0.0,
            modes: USUAL_MODES,
            missense: Missense::default(),
        }
    }
}

/// The bases at which other cohorts have missense mutations. The three lists are as long, and in the order of `residues`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Missense<'a> {
    pub positions: &'a [u32],
    pub residues: &'a [u32],
    pub patients: &'a [u32],
}

/// Genes that lie together share their mutation rate, through replication time and chromatin.
pub struct Neighbours {
    /// The genes that have a place, in its order.
    order: Vec<usize>,
}

impl Neighbours {
    const EACH_SIDE: usize = 8;

    pub fn new(places: impl IntoIterator<Item = Option<u32>>) -> Self {
        let mut placed: Vec<(u32, usize)> =
            places.into_iter().enumerate().filter_map(|(gene, place)| Some((place?, gene))).collect();
        placed.sort_unstable();
        Self { order: placed.into_iter().map(|(_, gene)| gene).collect() }
    }

    /// Observed over expected in the genes around each gene, itself left out, with `prior` added to both.
    pub fn rates(&self, counts: &[(f64, f64)], prior: f64) -> Vec<f64> {
        let mut rates = vec![1.0; counts.len()];
        for (place, &gene) in self.order.iter().enumerate() {
            let around =
                self.order.iter().take(place + Self::EACH_SIDE + 1).skip(place.saturating_sub(Self::EACH_SIDE));
            let others = around.filter(|&&other| other != gene).map(|&other| counts[other]);
            let (observed, expected) = others.fold((prior, prior), |sum, own| (sum.0 + own.0, sum.1 + own.1));
            rates[gene] = observed / expected;
        }
        rates
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_leaves_out_the_gene_itself_and_genes_without_a_place() {
        let counts = [(9.0, 1.0), (100.0, 1.0), (1.0, 3.0)];
        assert_eq!(Neighbours::new([Some(7), None, Some(2)]).rates(&counts, 1.0), [0.5, 1.0, 5.0]);
    }
}
