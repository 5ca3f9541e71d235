//! The second stage: from evidence to a score for each gene.

pub mod conversion;
pub mod learned;
pub mod saved;
pub mod vote;

use std::collections::BTreeSet;

use oncoprop_host::Registry;
use oncoprop_plugin::Result;
use oncoprop_recipe::Recipe;

use learned::Learner;

/// The ways in which a recipe can score. Saved models need no recipe.
pub enum Scorer {
    Learned(Vec<Learner>),
}

impl Scorer {
    pub fn of(recipe: &Recipe, registry: &Registry) -> Result<Self> {
        Learner::all(recipe, registry).map(Self::Learned)
    }

    /// What it can use besides the evidence, if the user has not given it.
    pub fn wants(&self) -> BTreeSet<String> {
        match self {
            Self::Learned(_) => ["labels", "gene_sets"].map(String::from).into(),
        }
    }
}
