//! The second stage: from evidence to a score for each gene.

pub mod conversion;
pub mod drivers;
pub mod learned;
pub mod saved;
pub mod vote;

use oncoprop_host::Registry;
use oncoprop_plugin::Result;
use oncoprop_recipe::{Drivers, Recipe};

use crate::Given;
use learned::Learner;

/// The ways in which a recipe can score. Saved models need no recipe.
pub enum Scorer {
    Learned(Vec<Learner>),
    PriorTimesTest(Drivers),
}

impl Scorer {
    pub fn of(recipe: &Recipe, registry: &Registry, given: &Given) -> Result<Self> {
        match &recipe.drivers {
            Some(settings) => drivers::check(recipe, given).map(|()| Self::PriorTimesTest(settings.clone())),
            None if given.chooses_atlas => Err(recipe.refuse("--atlas")),
            None if given.has_groups => Err(recipe.refuse("--by")),
            None => Learner::all(recipe, registry).map(Self::Learned),
        }
    }
}
