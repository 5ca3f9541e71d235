//! BLOSUM80 (Henikoff and Henikoff 1992), in thirds of a bit.

pub const RESIDUES: &[u8; 20] = b"ARNDCQEGHILKMFPSTWYV";

/// How many degrees of [`severity`] there are.
pub const SEVERITIES: usize = 13;

/// The highest entry between different residues.
const MILDEST: i8 = 4;

#[rustfmt::skip]
const BLOSUM80: [[i8; 20]; 20] = [
    [ 7, -3, -3, -3, -1, -2, -2,  0, -3, -3, -3, -1, -2, -4, -1,  2,  0, -5, -4, -1],
    [-3,  9, -1, -3, -6,  1, -1, -4,  0, -5, -4,  3, -3, -5, -3, -2, -2, -5, -4, -4],
    [-3, -1,  9,  2, -5,  0, -1, -1,  1, -6, -6,  0, -4, -6, -4,  1,  0, -7, -4, -5],
    [-3, -3,  2, 10, -7, -1,  2, -3, -2, -7, -7, -2, -6, -6, -3, -1, -2, -8, -6, -6],
    [-1, -6, -5, -7, 13, -5, -7, -6, -7, -2, -3, -6, -3, -4, -6, -2, -2, -5, -5, -2],
    [-2,  1,  0, -1, -5,  9,  3, -4,  1, -5, -4,  2, -1, -5, -3, -1, -1, -4, -3, -4],
    [-2, -1, -1,  2, -7,  3,  8, -4,  0, -6, -6,  1, -4, -6, -2, -1, -2, -6, -5, -4],
    [ 0, -4, -1, -3, -6, -4, -4,  9, -4, -7, -7, -3, -5, -6, -5, -1, -3, -6, -6, -6],
    [-3,  0,  1, -2, -7,  1,  0, -4, 12, -6, -5, -1, -4, -2, -4, -2, -3, -4,  3, -5],
    [-3, -5, -6, -7, -2, -5, -6, -7, -6,  7,  2, -5,  2, -1, -5, -4, -2, -5, -3,  4],
    [-3, -4, -6, -7, -3, -4, -6, -7, -5,  2,  6, -4,  3,  0, -5, -4, -3, -4, -2,  1],
    [-1,  3,  0, -2, -6,  2,  1, -3, -1, -5, -4,  8, -3, -5, -2, -1, -1, -6, -4, -4],
    [-2, -3, -4, -6, -3, -1, -4, -5, -4,  2,  3, -3,  9,  0, -4, -3, -1, -3, -3,  1],
    [-4, -5, -6, -6, -4, -5, -6, -6, -2, -1,  0, -5,  0, 10, -6, -4, -4,  0,  4, -2],
    [-1, -3, -4, -3, -6, -3, -2, -5, -4, -5, -5, -2, -4, -6, 12, -2, -3, -7, -6, -4],
    [ 2, -2,  1, -1, -2, -1, -1, -1, -2, -4, -4, -1, -3, -4, -2,  7,  2, -6, -3, -3],
    [ 0, -2,  0, -2, -2, -1, -2, -3, -3, -2, -3, -1, -1, -4, -3,  2,  8, -5, -3,  0],
    [-5, -5, -7, -8, -5, -4, -6, -6, -4, -5, -4, -6, -3,  0, -7, -6, -5, 16,  3, -5],
    [-4, -4, -4, -6, -5, -3, -5, -6,  3, -3, -2, -4, -3,  4, -6, -3, -3,  3, 11, -3],
    [-1, -4, -5, -6, -2, -4, -4, -6, -5,  4,  1, -4,  1, -2, -4, -3,  0, -5, -3,  7],
];

/// The place of a residue in [`RESIDUES`].
pub fn index(residue: u8) -> Option<usize> {
    const PLACES: [u8; 256] = {
        let (mut places, mut place) = ([u8::MAX; 256], 0);
        while place < RESIDUES.len() {
            places[RESIDUES[place] as usize] = place as u8;
            place += 1;
        }
        places
    };
    Some(usize::from(PLACES[usize::from(residue.to_ascii_uppercase())])).filter(|&place| place < RESIDUES.len())
}

/// From 0 for the most conservative replacement to 12 for the least. None unless both residues are known.
pub fn severity(from: Option<u8>, to: Option<u8>) -> Option<usize> {
    Some((MILDEST - BLOSUM80[index(from?)?][index(to?)?]).max(0) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn severities_are_symmetric_and_span_their_range() {
        let of = |from: u8, to: u8| severity(Some(from), Some(to));
        for (&a, &b) in RESIDUES.iter().flat_map(|a| RESIDUES.iter().map(move |b| (a, b))) {
            assert!(of(a, b) == of(b, a) && of(a, b) < Some(SEVERITIES));
        }
        assert_eq!(
            [of(b'I', b'V'), of(b'R', b'H'), of(b'W', b'D'), of(b'R', b'*')],
            [Some(0), Some(4), Some(12), None]
        );
    }
}
