//! The marks that selection leaves in a gene's mutations: their kinds, their places, and their tumour types.
//!
//! - `share_*` is an effect's log share against the cohort's, and `rate_*` its log count for each coding base.
//! - `*_selection` is a G-test of one class against the gene's silent mutations, and `*_excess` against its silent and
//!   missense ones, so that the gene's own rate cancels out. `*_load` is the log of observed over expected.
//! - `hotspot` and `hotspot_types` are the most tumours, and tumour types, with a missense mutation at one residue.
//!   `recurrent*` describe the missense mutations that share a residue.
//! - `type_excess*` is the largest excess in one tumour type, and `type_spread*` the deviance over all types. Their
//!   silent versions show what happens without selection.

mod classes;
mod hotspots;
mod role;
mod tumour_types;

use std::collections::BTreeSet;
use std::sync::Arc;

use classes::Classes;
use hotspots::Hotspots;
use oncoprop_genome::references;
use oncoprop_plugin::arrow_array::StringArray;
use oncoprop_plugin::columns::Input;
use oncoprop_plugin::{Description, FEATURES, FeatureKind, Host, Result, Settings, Tables, table};
use tumour_types::TumourTypes;

use crate::method::{Method, describe};
use crate::null::rates::deviance;
use crate::{mutations, sites};

pub struct Patterns;

fn names() -> impl Iterator<Item = &'static str> {
    classes::NAMES.into_iter().chain(hotspots::NAMES).chain(tumour_types::NAMES)
}

impl Method for Patterns {
    fn describe() -> Description {
        let description = describe("patterns", "The effects of the gene's mutations, their hotspots and tumour types")
            .citation("Vogelstein et al. (2013), Cancer genome landscapes, Science 339:1546-1558")
            .optional_input("site_counts", sites::SITE_COUNTS_HELP)
            .reference(references::site_counts())
            .optional_input("proteins", "Sequences, which tell what passengers do to each gene, for its role")
            .reference(references::proteins())
            .number("fdr", 0.1, 0.0, 1.0, "A role needs a q-value below this");
        let description = mutations::describe_limit(description);
        names().fold(description, |description, name| description.feature(name, FeatureKind::Score))
    }

    fn run(inputs: &Tables, settings: &Settings, _: u64, host: &Host) -> Result<Tables> {
        let (cohort, set_aside) = mutations::read_within_limit(inputs, settings, host)?;
        // A protein is as long whatever share of the cohort it was sequenced in, so its length comes from `whole`.
        let (sites, whole) = match Input::find(inputs, "site_counts") {
            Some(_) => (sites::sequenced(inputs, &cohort)?, sites::all(inputs)?),
            None => Default::default(),
        };
        let genes: BTreeSet<&str> = cohort.genes.keys().map(String::as_str).chain(sites.keys().copied()).collect();
        let (classes, types) = (Classes::new(&cohort, &sites), TumourTypes::new(&cohort));

        let mut rows = Vec::new();
        for gene in &genes {
            host.check_cancelled()?;
            let (mutations, sites) = (cohort.of(gene), sites.get(gene));
            let (counts, hotspots) =
                (classes.count(mutations, sites), Hotspots::new(mutations, whole.get(gene), &types));
            let features = classes.features(&counts, sites).into_iter().chain(hotspots.features());
            rows.push(features.chain(types.features(mutations)).collect::<Vec<f64>>());
        }
        let roles = role::all(inputs, &cohort, &whole, settings.number("fdr")?, host)?;
        let roles: StringArray = genes.iter().map(|gene| roles.get(gene).map(|role| role.name())).collect();
        let mut columns = vec![("gene", table::of_texts(&genes)), ("role", Arc::new(roles))];
        columns.extend(names().enumerate().map(|(i, name)| (name, table::of_numbers(rows.iter().map(|row| row[i])))));
        Ok(Tables::default().with(FEATURES, table::new(columns)?).with("set_aside", set_aside))
    }
}

/// A deviance as a signed z-score, on a log scale so that the few great drivers do not dwarf the rest.
fn damped_z(deviance: f64, excess: f64) -> f64 {
    deviance.sqrt().ln_1p().copysign(excess)
}
