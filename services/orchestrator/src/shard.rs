//! A part of a ranking, for spreading one over machines.

use std::str::FromStr;

/// A stage's units depend only on those of earlier stages.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The label-free methods and the embedding. These feed each other, so every shard needs them all.
    Features,
    LabelAware,
    Tuning,
    Fits,
}

/// A worker with a shard does the earlier stages whole, which finds them in the store, then its share of this one.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    pub stage: Stage,
    pub index: usize,
    pub count: usize,
}

impl Stage {
    const ALL: [Self; 4] = [Self::Features, Self::LabelAware, Self::Tuning, Self::Fits];

    pub fn name(self) -> &'static str {
        ["features", "label-aware", "tuning", "fits"][self as usize]
    }
}

impl FromStr for Stage {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let unknown = || format!("the stages are {}", Self::ALL.map(Self::name).join(", "));
        Self::ALL.into_iter().find(|stage| stage.name() == name).ok_or_else(unknown)
    }
}
