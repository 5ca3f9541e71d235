//! The order of mutations by severity, and a gene's exposure to each level.

use oncoprop_genome::amino_acids::{self, RESIDUES, SEVERITIES};
use oncoprop_genome::bases::{C, G};
use oncoprop_genome::{Effect, Mutation, Sites, codons, dot};

use super::background::Background;

// Missense changes take the levels below these.
const INFRAME: usize = SEVERITIES;
const SPLICE: usize = SEVERITIES + 1;
const TRUNCATING: usize = SEVERITIES + 2;
pub const LEVELS: usize = SEVERITIES + 3;

/// The assumed chance that a neighbouring codon completes a CpG. It only divides a type's sites among levels.
const CPG_ACROSS_CODONS: f64 = 0.15;

/// Possible missense changes, by type of substitution and level.
type Changes = [[f64; SEVERITIES]; 9];

pub struct Severity {
    blosum: bool,
    /// For each residue, averaged over its codons.
    changes: [Changes; 20],
}

impl Severity {
    pub fn new(blosum: bool) -> Self {
        let mut severity = Self { blosum, changes: [[[0.0; SEVERITIES]; 9]; 20] };
        for codon in codons::all() {
            let from = codons::translate(codon);
            let Some(residue) = amino_acids::index(from) else { continue };
            let share = 1.0 / codons::of(from).count() as f64;
            let [beside_cpg, apart] = [(Some(C), Some(G)), (None, None)]
                .map(|(before, after)| codons::substitutions(codon, codons::in_cpg(before, codon, after)));
            for (beside_cpg, apart) in beside_cpg.zip(apart).filter(|(_, one)| one.effect == Effect::Missense) {
                let level = severity.missense_level(Some(from), Some(apart.new_residue));
                for (one, chance) in [(beside_cpg, CPG_ACROSS_CODONS), (apart, 1.0 - CPG_ACROSS_CODONS)] {
                    severity.changes[residue][one.change.kind()][level] += share * chance;
                }
            }
        }
        severity
    }

    /// None for a silent mutation.
    pub fn level(&self, mutation: &Mutation) -> Option<usize> {
        match mutation.effect {
            Effect::Noncoding | Effect::Silent => None,
            Effect::Missense => Some(self.missense_level(mutation.residue, mutation.new_residue)),
            Effect::Nonstop | Effect::StartLost => Some(0),
            Effect::Inframe => Some(INFRAME),
            Effect::Splice => Some(SPLICE),
            Effect::Nonsense | Effect::Frameshift => Some(TRUNCATING),
        }
    }

    /// For each level, the summed rate of the gene's possible changes of that level or worse.
    pub fn weights(&self, sites: &Sites, sequence: Option<&[u8]>, background: &Background) -> [f64; LEVELS] {
        // One of each residue stands in for a missing sequence, and leaves no level out of reach in a short one.
        let mut composition = [0.0; 20];
        let residues = RESIDUES.iter().chain(sequence.unwrap_or_default());
        residues.filter_map(|&residue| amino_acids::index(residue)).for_each(|residue| composition[residue] += 1.0);

        let mut weights = [0.0; LEVELS];
        for (kind, rate) in background.substitutions.iter().enumerate() {
            let mut possible = [0.0; SEVERITIES];
            for (count, changes) in composition.iter().zip(&self.changes) {
                possible.iter_mut().zip(&changes[kind]).for_each(|(total, each)| *total += count * each);
            }
            let scale = rate * sites.missense[kind] / possible.iter().sum::<f64>();
            weights.iter_mut().zip(possible).for_each(|(weight, possible)| *weight += scale * possible);
        }
        weights[INFRAME] = background.inframe * sites.bases;
        weights[SPLICE] = dot(&background.substitutions, &sites.splice);
        weights[TRUNCATING] = dot(&background.substitutions, &sites.nonsense) + background.frameshift * sites.bases;
        // A truncation that the site counts or a small cohort's rates rule out is rare, not impossible.
        let least = background.substitutions.iter().sum::<f64>() / 9.0;
        weights[TRUNCATING] = weights[TRUNCATING].max(least);
        (0..TRUNCATING).rev().for_each(|level| weights[level] += weights[level + 1]);
        weights
    }

    /// An unknown change takes the mildest level.
    fn missense_level(&self, from: Option<u8>, to: Option<u8>) -> usize {
        amino_acids::severity(from, to).filter(|_| self.blosum).unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tryptophan_has_its_seven_missense_neighbours() {
        // TGG becomes R twice, C twice, G, L and S. BLOSUM80 has -4 for L, -5 for R and C, and -6 for G and S.
        let changes = Severity::new(true).changes[amino_acids::index(b'W').unwrap()];
        let by_level: Vec<f64> = (0..SEVERITIES).map(|level| changes.iter().map(|kind| kind[level]).sum()).collect();
        assert_eq!(by_level, [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 4.0, 2.0, 0.0, 0.0]);
    }
}
