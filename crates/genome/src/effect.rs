//! What a mutation does to its protein.

/// In rising order of severity, so that the greatest of a patient's effects on a gene is the one that counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effect {
    Noncoding,
    Silent,
    Missense,
    Nonstop,
    StartLost,
    Inframe,
    Splice,
    Nonsense,
    Frameshift,
}

/// A number for each of [`Effect::CLASSES`].
pub type ByClass = [f64; 6];

impl Effect {
    /// In order, so that `ALL[effect as usize]` is `effect`.
    pub const ALL: [Self; 9] = [
        Self::Noncoding,
        Self::Silent,
        Self::Missense,
        Self::Nonstop,
        Self::StartLost,
        Self::Inframe,
        Self::Splice,
        Self::Nonsense,
        Self::Frameshift,
    ];

    /// The effects that are counted apart. The first four are substitutions, in the order of the site counts.
    pub const CLASSES: [Self; 6] =
        [Self::Silent, Self::Missense, Self::Nonsense, Self::Splice, Self::Frameshift, Self::Inframe];

    /// As the table `mutations` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Noncoding => "noncoding",
            Self::Silent => "silent",
            Self::Missense => "missense",
            Self::Nonstop => "nonstop",
            Self::StartLost => "start_lost",
            Self::Inframe => "inframe",
            Self::Splice => "splice",
            Self::Nonsense => "nonsense",
            Self::Frameshift => "frameshift",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|effect| effect.name() == name)
    }

    /// Of one residue becoming another, where `*` is a stop. A lost start or stop counts as missense.
    pub fn of_replacement(from: u8, to: u8) -> Self {
        match to {
            _ if to == from => Self::Silent,
            crate::codons::STOP => Self::Nonsense,
            _ => Self::Missense,
        }
    }

    /// The place in [`Self::CLASSES`]. Lost starts and stops have no site counts, and go with missense. A non-coding
    /// mutation, which no [`crate::Cohort`] holds, goes with the silent ones.
    pub const fn class(self) -> usize {
        match self {
            Self::Noncoding | Self::Silent => 0,
            Self::Missense | Self::Nonstop | Self::StartLost => 1,
            Self::Nonsense => 2,
            Self::Splice => 3,
            Self::Frameshift => 4,
            Self::Inframe => 5,
        }
    }

    pub fn alters(self) -> bool {
        self > Self::Silent
    }

    pub fn truncates(self) -> bool {
        matches!(self, Self::Splice | Self::Nonsense | Self::Frameshift)
    }

    pub fn is_indel(self) -> bool {
        matches!(self, Self::Inframe | Self::Frameshift)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lists_agree_with_the_numbers_and_the_names() {
        for (place, effect) in Effect::ALL.into_iter().enumerate() {
            assert_eq!((effect as usize, Effect::named(effect.name())), (place, Some(effect)));
        }
        assert_eq!(Effect::CLASSES.map(Effect::class), [0, 1, 2, 3, 4, 5]);
    }
}
