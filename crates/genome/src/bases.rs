//! The four bases as the numbers 0 to 3, so that `base ^ 1` is a base's transition and `base ^ 2` its complement.

pub const T: u8 = 0;
pub const C: u8 = 1;
pub const A: u8 = 2;
pub const G: u8 = 3;

const LETTERS: [u8; 4] = *b"TCAG";

/// The base of a letter in either case.
pub fn of(letter: u8) -> Option<u8> {
    Some(LETTERS.iter().position(|own| own.eq_ignore_ascii_case(&letter))? as u8)
}

pub fn letter(base: u8) -> char {
    LETTERS[usize::from(base)].into()
}

/// The three bases that this one can become.
pub fn others(base: u8) -> impl Iterator<Item = u8> {
    (0..4).filter(move |&other| other != base)
}

/// Whether the base at `place` is either half of a CpG.
pub fn in_cpg(bases: &[u8], place: usize) -> bool {
    bases[place..].starts_with(&[C, G]) || bases[..=place].ends_with(&[C, G])
}

pub fn gc_content(bases: &[u8]) -> f64 {
    bases.iter().filter(|&&base| base == C || base == G).count() as f64 / bases.len() as f64
}
