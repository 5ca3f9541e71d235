//! A gene's opportunities for mutation, from its protein alone. The genome's build then does not matter.

use std::sync::LazyLock;

use oncoprop_genome::amino_acids::{RESIDUES, index};
use oncoprop_genome::{ByClass, Change, Cohort, Effect, Mutation, bases, codons};

/// How much likelier a transition is in a CpG than at another C.
const CPG: f64 = 8.0;
/// The place of the transition of a C or G among the types of substitution, outside a CpG and in one.
const TRANSITION: usize = 3;
const CPG_TRANSITION: usize = 6;

/// Possible substitutions by effect (silent, missense, nonsense), and by type without regard to CpGs.
type Opportunities = [[f64; 6]; 3];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Protein {
    /// How often it has each of [`RESIDUES`].
    pub composition: [u32; 20],
    /// Whether much of it occurs twice in the proteome, so that its reads are easily mapped to the wrong place.
    pub is_repetitive: bool,
}

impl Protein {
    /// None for a sequence without residues.
    pub fn of(sequence: &[u8]) -> Option<Self> {
        let mut composition = [0; 20];
        sequence.iter().filter_map(|&residue| index(residue)).for_each(|residue| composition[residue] += 1);
        Some(Self { composition, is_repetitive: false }).filter(|protein| protein.length() > 0.0)
    }

    pub fn length(&self) -> f64 {
        self.composition.iter().map(|&count| f64::from(count)).sum()
    }
}

/// Each residue's opportunities, with all of its codons taken to be as common.
static OPPORTUNITIES: LazyLock<[Opportunities; 20]> = LazyLock::new(|| {
    RESIDUES.map(|residue| {
        let (mut counts, share) = (Opportunities::default(), 1.0 / codons::of(residue).count() as f64);
        let of_codon = |codon| codons::substitutions(codon, codons::in_cpg(None, codon, None));
        for one in codons::of(residue).flat_map(of_codon) {
            let weight = if one.change.kind() == CPG_TRANSITION { CPG } else { 1.0 };
            counts[one.effect.class()][plain_type(one.change)] += share * weight;
        }
        counts
    })
});

fn plain_type(change: Change) -> usize {
    Change { in_cpg: None, ..change }.kind()
}

/// Whether a mutation is, or without its context may well be, a transition in a CpG. Those recur by chance.
pub fn is_at_cpg(mutation: &Mutation) -> bool {
    static REPLACEMENTS: LazyLock<Vec<(u8, u8)>> = LazyLock::new(|| {
        let of_codon = |codon| {
            let all = codons::substitutions(codon, codons::in_cpg(Some(bases::C), codon, None));
            all.filter(|one| one.change.kind() == CPG_TRANSITION)
                .map(move |one| (codons::translate(codon), one.new_residue))
        };
        codons::all().flat_map(of_codon).collect()
    });
    mutation.change.is_some_and(|change| match (change.in_cpg, mutation.residue.zip(mutation.new_residue)) {
        (Some(_), _) => change.kind() == CPG_TRANSITION,
        (None, replacement) => change.kind() == TRANSITION && replacement.is_none_or(|it| REPLACEMENTS.contains(&it)),
    })
}

/// A cohort's silent and missense substitutions, counted by type.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spectrum(pub [u32; 6]);

impl Spectrum {
    pub fn of(cohort: &Cohort) -> Self {
        let mut counts = [0; 6];
        let substitutions = cohort.all().filter(|mutation| mutation.effect.class() <= Effect::Missense.class());
        substitutions.filter_map(|mutation| mutation.change).for_each(|change| counts[plain_type(change)] += 1);
        Self(counts)
    }

    /// Shares out each class's total among the proteins, as if every gene had the cohort's rate. Each comes with the
    /// share of the cohort that it was sequenced in.
    pub fn expected(&self, proteins: &[(Protein, f64)], totals: &ByClass) -> Vec<ByClass> {
        let mut residues = [0.0; 20];
        for (protein, share) in proteins {
            residues.iter_mut().zip(protein.composition).for_each(|(sum, count)| *sum += share * f64::from(count));
        }
        let rate = |kind: usize| {
            let each = OPPORTUNITIES.iter().zip(residues).map(|(own, count)| count * (own[0][kind] + own[1][kind]));
            (f64::from(self.0[kind]) + 0.5) / (each.sum::<f64>() + 1.0)
        };
        let rates: [f64; 6] = std::array::from_fn(rate);
        let per_residue = OPPORTUNITIES.map(|own| own.map(|types| types.iter().zip(rates).map(|(a, b)| a * b).sum()));
        let exposure = |(protein, share): &(Protein, f64)| {
            let mut sums = [0.0; 3];
            for (own, count) in per_residue.iter().zip(protein.composition) {
                sums.iter_mut().zip(own).for_each(|(sum, own): (_, &f64)| *sum += own * f64::from(count));
            }
            // The MAF's transcript may allow what this protein does not.
            let ([silent, missense, nonsense], length) = (sums.map(|sum| sum.max(sums[1] / 300.0)), protein.length());
            [silent, missense, nonsense, length, length, length].map(|sites| share * sites)
        };
        let mut expected: Vec<ByClass> = proteins.iter().map(exposure).collect();
        for class in 0..totals.len() {
            let scale = (totals[class] + 0.1) / expected.iter().map(|gene| gene[class]).sum::<f64>();
            expected.iter_mut().for_each(|gene| gene[class] *= scale);
        }
        expected
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opportunities_follow_the_genetic_code() {
        let of = |residue| OPPORTUNITIES[index(residue).unwrap()].map(|types| types.iter().sum::<f64>());
        // TGG has no silent change, and two that stop it.
        assert_eq!(of(b'W'), [0.0, 7.0, 2.0]);
        // Of arginine's six codons, CGA stops by a transition in a CpG and AGA by a transversion.
        assert!((of(b'R')[2] - (CPG + 1.0) / 6.0).abs() < 1e-12);
    }

    #[test]
    fn a_protein_twice_as_long_expects_twice_as_many() {
        let proteins = [Protein::of(b"MKRW").unwrap(), Protein::of(b"mkrwMKRW*").unwrap()];
        let expected =
            Spectrum([5, 1, 1, 30, 4, 4]).expected(&proteins.map(|own| (own, 1.0)), &[2.9, 8.9, 2.9, 2.9, 5.9, 2.9]);
        for (short, share) in expected[0].iter().zip([1.0, 3.0, 1.0, 1.0, 2.0, 1.0]) {
            assert!((short - share).abs() < 1e-9, "{expected:?}");
        }
    }
}
