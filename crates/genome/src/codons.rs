//! The genetic code, and what each substitution does to a codon.

use crate::bases::{self, A};
use crate::{Change, Effect};

/// Three of the [`bases`].
pub type Codon = [u8; 3];

pub const STOP: u8 = b'*';
pub const SELENOCYSTEINE: u8 = b'U';

const GENETIC_CODE: &[u8; 64] = b"FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG";

/// The residue's letter, or [`STOP`].
pub fn translate(codon: Codon) -> u8 {
    GENETIC_CODE[usize::from(16 * codon[0] + 4 * codon[1] + codon[2])]
}

pub fn all() -> impl Iterator<Item = Codon> + Clone {
    (0..64).map(|number| [number / 16, number / 4 % 4, number % 4])
}

/// The codons of the residue with this letter.
pub fn of(residue: u8) -> impl Iterator<Item = Codon> + Clone {
    all().filter(move |&codon| translate(codon) == residue)
}

/// Which of a codon's bases are in a CpG, given the bases before and after it. An unknown one completes none.
pub fn in_cpg(before: Option<u8>, codon: Codon, after: Option<u8>) -> [bool; 3] {
    let sequence = [before.unwrap_or(A), codon[0], codon[1], codon[2], after.unwrap_or(A)];
    [1, 2, 3].map(|place| bases::in_cpg(&sequence, place))
}

/// The residue once the base at `offset` has become `to`.
pub fn replaced(mut codon: Codon, offset: usize, to: u8) -> u8 {
    codon[offset] = to;
    translate(codon)
}

/// One of the nine ways to change a codon by one base.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Substitution {
    /// Of the base in the codon, from 0.
    pub offset: usize,
    pub change: Change,
    pub new_residue: u8,
    /// Silent, missense or nonsense.
    pub effect: Effect,
}

/// All nine. [`crate::sites::Counts::add`] counts them by type and effect.
pub fn substitutions(codon: Codon, in_cpg: [bool; 3]) -> impl Iterator<Item = Substitution> {
    substitutions_as(translate(codon), codon, in_cpg)
}

/// For a codon that is read as `residue`, as TGA may be as [`SELENOCYSTEINE`].
pub fn substitutions_as(residue: u8, codon: Codon, in_cpg: [bool; 3]) -> impl Iterator<Item = Substitution> {
    (0..3).flat_map(move |offset| {
        bases::others(codon[offset]).map(move |to| {
            let change = Change { from: codon[offset], to, in_cpg: Some(in_cpg[offset]) };
            let new_residue = replaced(codon, offset, to);
            Substitution { offset, change, new_residue, effect: Effect::of_replacement(residue, new_residue) }
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sense_codons_have_the_textbook_numbers_of_changes() {
        let sense = all().filter(|&codon| translate(codon) != STOP);
        let effects: Vec<Effect> =
            sense.flat_map(|codon| substitutions(codon, [false; 3])).map(|it| it.effect).collect();
        let count = |effect| effects.iter().filter(|&&own| own == effect).count();
        assert_eq!([Effect::Silent, Effect::Missense, Effect::Nonsense].map(count), [134, 392, 23]);
        assert_eq!([b'L', b'W', STOP].map(|residue| of(residue).count()), [6, 1, 3]);
    }

    #[test]
    fn a_neighbour_can_complete_a_cpg() {
        use bases::{C, G};
        assert_eq!(in_cpg(Some(C), [G, A, C], Some(G)), [true, false, true]);
        assert_eq!(in_cpg(None, [C, G, C], None), [true, true, false]);
    }
}
