//! A part of a ranking, for spreading one over machines.

use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A stage's units depend only on those of earlier stages.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The label-free methods and the embedding. These feed each other, so every shard needs them all.
    Features,
    LabelAware,
    Tuning,
    Fits,
    /// The tests of a `drivers` run's groups. That run has no other stage but the first.
    Groups,
}

/// A worker with a shard does the earlier stages whole, which finds them in the store, then its share of this one.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    pub stage: Stage,
    pub index: usize,
    pub count: usize,
}

/// Deals out the units of a ranking: all of them, or those of one shard.
#[derive(Default)]
pub struct Share {
    shard: Option<Shard>,
    dealt: AtomicUsize,
}

impl Share {
    pub fn new(shard: Option<Shard>) -> Self {
        Self { shard, ..Self::default() }
    }

    /// Whether the work ends with `stage`, whose results it then has only in part.
    pub fn ends_with(&self, stage: Stage) -> bool {
        self.shard.is_some_and(|shard| shard.stage == stage)
    }

    /// Those of a stage's next units that are to be done here. They are dealt out in turn, since neighbours cost alike.
    pub fn take(&self, stage: Stage, units: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let shard = self.shard.filter(|shard| shard.stage == stage);
        let is_ours = |shard: Shard| self.dealt.fetch_add(1, Ordering::Relaxed) % shard.count == shard.index;
        units.into_iter().filter(|_| shard.is_none_or(is_ours)).collect()
    }
}

impl Stage {
    const ALL: [Self; 5] = [Self::Features, Self::LabelAware, Self::Tuning, Self::Fits, Self::Groups];

    pub fn name(self) -> &'static str {
        ["features", "label-aware", "tuning", "fits", "groups"][self as usize]
    }
}

impl FromStr for Stage {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let unknown = || format!("the stages are {}", Self::ALL.map(Self::name).join(", "));
        Self::ALL.into_iter().find(|stage| stage.name() == name).ok_or_else(unknown)
    }
}
