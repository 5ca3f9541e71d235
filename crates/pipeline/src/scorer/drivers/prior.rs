//! The prior: the atlas's, with whatever the user replaces in it.

use std::collections::BTreeSet;

use oncoprop_atlas::{Belief, Prior, View};
use oncoprop_inputs::Study;
use oncoprop_plugin::{Error, Result};
use oncoprop_recipe::{Drivers, Recipe};

use super::LoadedAtlas;
use crate::{Learned, Runner};

/// Each gene's score from the user's networks, if there are any.
pub type Likeness = Option<Vec<(String, f64)>>;

pub fn of(view: &View, study: &Study, likeness: &Likeness) -> Result<Prior> {
    Prior::new(view, study.labels.is_some().then_some(study), likeness.as_deref())
}

/// No cohort that is left out changes which genes are known, so one set of scores serves every group.
pub fn likeness(
    runner: &Runner,
    settings: &Drivers,
    atlas: &LoadedAtlas,
    study: &Study,
    seed: u64,
) -> Result<Likeness> {
    if study.networks.is_empty() {
        return Ok(None);
    }
    let prior = of(&atlas.view(&[]), study, &None)?;
    let genes = atlas.genes().chain(study.labels.iter().flatten().map(String::as_str));
    let known: BTreeSet<&str> = genes.filter(|gene| prior.of(gene).is_known).collect();
    from_networks(runner, settings, study, known.into_iter().map(String::from).collect(), seed).map(Some)
}

/// Each gene's likeness to the `known` drivers, from models that were not trained on it.
pub fn from_networks(
    runner: &Runner,
    settings: &Drivers,
    study: &Study,
    known: Vec<String>,
    seed: u64,
) -> Result<Vec<(String, f64)>> {
    if known.is_empty() {
        return Err(Error::bad_input("a prior is learned from --network by known drivers; give them with --labels"));
    }
    // A study of its own, so that no recipe can reach the mutations, or reference tables that may not be passed on.
    let mut seen = Study::default();
    (seen.networks, seen.network_names) = (study.networks.clone(), study.network_names.clone());
    seen.labels = Some(known);
    seen.reference.extend(study.reference.get_key_value("proteins").map(|(name, table)| (name.clone(), table.clone())));
    let learned = Learned::of(runner, &Recipe::built_in(&settings.prior)?, &seen, seed);
    let learned = learned.map_err(|error| error.within("learning the prior from --network"))?;
    Ok(learned.genes().iter().cloned().zip(learned.scores().iter().copied()).collect())
}

/// What the prior rests on, as a methods paragraph lists it.
pub fn grounds(beliefs: &[Belief], study: &Study) -> Vec<String> {
    let any = |test: fn(&Belief) -> bool| beliefs.iter().any(test);
    let list = if study.labels.is_some() { "our own list of known drivers" } else { "a list of known drivers" };
    let networks = if study.networks.is_empty() { "interaction networks" } else { "our own interaction networks" };
    let grounds = [
        any(|own| own.is_known).then(|| list.into()),
        any(|own| own.cancers > 0.0).then(|| "selection in other cohorts".into()),
        any(|own| own.network.is_some()).then(|| format!("cross-validated likeness to known drivers in {networks}")),
    ];
    grounds.into_iter().flatten().collect()
}
