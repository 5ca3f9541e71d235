//! `bundle.json`: what saved models need, besides their own bytes, to compute their features from new inputs.

use std::collections::{BTreeMap, BTreeSet};

use oncoprop_inputs::{Role, Source};
use oncoprop_plugin::{Error, Result};
use serde::{Deserialize, Serialize};

use super::check::not_whole;
use crate::Given;

/// What a new cohort must bring anew. The run's own would describe another cohort.
const DATA: [Role; 3] = [Role::Mutations, Role::Scores, Role::Features];
/// What features are computed from.
pub const EVIDENCE: [Role; 6] =
    [Role::Mutations, Role::Scores, Role::Features, Role::Network, Role::FunctionalNetwork, Role::Reference];

#[derive(Serialize, Deserialize)]
pub struct Bundle {
    /// Of the program.
    pub version: String,
    pub recipe_name: String,
    /// In TOML.
    pub recipe: String,
    pub seed: u64,
    /// The plugin and version of each voter, by its name.
    pub members: BTreeMap<String, [String; 2]>,
    /// Likewise for the recipe's steps.
    pub steps: BTreeMap<String, [String; 2]>,
    /// The steps that could not run on its inputs.
    pub skipped: BTreeSet<String>,
    /// The flag of each table that the run had, without its dashes. `network` comes once for each network.
    pub given: Vec<String>,
    /// The methods whose results it imported.
    pub imported: BTreeSet<String>,
    /// The tables in `models/inputs/`.
    pub inputs: Vec<String>,
    /// The columns of its `--scores` and `--features` that held P-values.
    pub p_values: Vec<String>,
    /// The run's `--genes`.
    pub genes: Option<Vec<String>>,
    pub known: Vec<String>,
    /// The seed of each fit's split, and whether the splits are repeats.
    pub split_seeds: Vec<u64>,
    pub repeats: bool,
}

impl Bundle {
    pub(super) fn read(file: &Source) -> Result<Self> {
        let bytes = file.bytes().map_err(Error::bad_input)?;
        serde_json::from_slice(&bytes).map_err(|error| not_whole(Error::bad_input(error).within(file.name())))
    }

    pub(super) fn count(&self, role: Role) -> usize {
        self.given.iter().filter(|flag| *flag == role.name()).count()
    }

    pub(super) fn had(&self, role: Role) -> bool {
        self.count(role) > 0
    }

    /// A model that lacked a kind of evidence would score as if no gene had any, and one more kind would change nothing.
    pub(super) fn check(&self, given: &Given) -> Result<()> {
        let flags = |has: &dyn Fn(Role) -> bool, imported: &BTreeSet<String>| -> BTreeSet<String> {
            let tables = DATA.into_iter().filter(|&role| has(role)).map(|role| format!("--{role}"));
            tables.chain(imported.iter().map(|method| format!("--import {method}"))).collect()
        };
        let then = flags(&|role| self.had(role), &self.imported);
        let now = flags(&|role| given.roles.contains(&role), &given.imported);
        let listed = |flags: Vec<&String>| Vec::from_iter(flags.into_iter().cloned()).join(" and ");
        let (lacking, extra) = (listed(then.difference(&now).collect()), listed(now.difference(&then).collect()));
        let (networks, had) = (given.networks(), self.count(Role::Network));
        let problem = if !extra.is_empty() {
            format!("the models were trained without {extra}, and can make no use of it; leave it out, or rank with it")
        } else if !lacking.is_empty() {
            format!("the models were trained with {lacking}; give that for the new cohort too")
        } else if networks > 0 && networks != had {
            format!(
                "the models were trained with {had} of --network, not {networks}; give as many, or none to use the run's"
            )
        } else if given.roles.contains(&Role::FunctionalNetwork) && !self.had(Role::FunctionalNetwork) {
            "the models were trained without --functional-network; leave it out, or rank with it".into()
        } else {
            return Ok(());
        };
        Err(Error::BadInput(problem))
    }
}
