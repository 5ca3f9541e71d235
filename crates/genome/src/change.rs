//! Types of base substitution.

use crate::bases::{self, A, T};

/// The types as the site counts name them. `GpG` marks a CpG.
pub const TYPE_NAMES: [&str; 9] =
    ["AT_GC", "AT_CG", "AT_TA", "CG_TA", "CG_AT", "CG_GC", "CG_TA_GpG", "CG_AT_GpG", "CG_GC_GpG"];

/// A number for each of [`TYPE_NAMES`].
pub type ByType = [f64; 9];

pub fn dot(a: &ByType, b: &ByType) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The substitution of one of the [`bases`] by another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Change {
    pub from: u8,
    pub to: u8,
    /// Whether the base is in a CpG, if its neighbours are known.
    pub in_cpg: Option<bool>,
}

impl Change {
    /// The change of the base at `place` in a sequence.
    pub fn at(sequence: &[u8], place: usize, to: u8) -> Self {
        Self { from: sequence[place], to, in_cpg: Some(bases::in_cpg(sequence, place)) }
    }

    /// From a MAF's letters. `context` has the reference bases around the change, which is at its centre.
    pub fn of_letters(from: u8, to: u8, context: Option<&str>) -> Option<Self> {
        let (from, to) = (bases::of(from)?, bases::of(to)?);
        let around = context.map(str::as_bytes).filter(|letters| letters.len() >= 3 && letters.len() % 2 == 1);
        // An unknown neighbour completes no CpG, and nor does an A.
        let around = around.map(|letters| [0, 1, 2].map(|i| bases::of(letters[letters.len() / 2 - 1 + i])));
        let around = around.filter(|around| around[1] == Some(from)).map(|around| around.map(|base| base.unwrap_or(A)));
        (from != to).then(|| Self { from, to, in_cpg: around.map(|around| bases::in_cpg(&around, 1)) })
    }

    /// The place in [`TYPE_NAMES`]. Without a context, a base counts as outside any CpG.
    pub fn kind(self) -> usize {
        let first = match self.from {
            T | A => 0,
            _ if self.in_cpg == Some(true) => 6,
            _ => 3,
        };
        // Each three types are the transition, the other transversion and the complement.
        match self.from ^ self.to {
            1 => first,
            3 => first + 1,
            _ => first + 2,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cpg_is_seen_on_either_strand_and_only_in_a_context_that_fits() {
        let name = |from, to, context| Change::of_letters(from, to, context).map(|change| TYPE_NAMES[change.kind()]);
        assert_eq!(name(b'C', b'T', Some("aaCgt")), Some("CG_TA_GpG"));
        assert_eq!(name(b'G', b'T', Some("CGA")), Some("CG_AT_GpG"));
        assert_eq!(name(b'G', b'C', Some("AGC")), Some("CG_GC"));
        assert_eq!(name(b'G', b'A', Some("ACG")), Some("CG_TA"));
        assert_eq!(name(b'T', b'G', None), Some("AT_CG"));
        assert_eq!(name(b'G', b'G', None), None);
        assert_eq!(name(b'-', b'G', None), None);
    }
}
