//! Proteins whose sequence is not their own: members of young families, and those made of repeats.

use rayon::prelude::*;

/// So many residues are 36 bases, about the shortest read that can be placed.
const WORD: usize = 12;
const LEAST_SHARE: f64 = 0.25;

/// Whether a quarter of each sequence's words occur again, in it or in another.
pub fn repetitive(sequences: &[&[u8]]) -> Vec<bool> {
    let number = |word: &[u8]| word.iter().fold(0_u64, |number, letter| number << 5 | u64::from(letter & 31));
    let words =
        sequences.iter().zip(0_u32..).flat_map(|(own, index)| own.windows(WORD).map(move |word| (number(word), index)));
    let mut words: Vec<(u64, u32)> = words.collect();
    words.par_sort_unstable();
    let mut repeated = vec![0.0; sequences.len()];
    for same in words.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1) {
        same.iter().for_each(|&(_, index)| repeated[index as usize] += 1.0);
    }
    sequences.iter().zip(repeated).map(|(own, repeated)| repeated > LEAST_SHARE * own.len() as f64).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_and_repeats_are_found_and_a_shared_motif_is_not() {
        let sequences = [
            "MTEYKLVVVGAGGVGKSALTIQLIQNHFVDE",
            "MTEYKLVVVGAGGVGKSALTIQLIQNHFVDQ",
            "QPGQPGQPGQPGQPGQPGQPGQPG",
            "MEEPQSDPSVEPPLSQETFSDLWKLLGAGGVGKSALTIQ",
            "MK",
        ];
        assert_eq!(repetitive(&sequences.map(str::as_bytes)), [true, true, true, false, false]);
    }
}
