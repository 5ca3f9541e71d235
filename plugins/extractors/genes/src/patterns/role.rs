//! Oncogene or suppressor, by the model of the `drivers` recipe.
//!
//! Whether a gene drives is one question, and how it does is another. A rule that asks each pattern to be significant by
//! itself gives no role to a gene with a little of both, and the wrong one to a suppressor with a hotspot.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use oncoprop_genome::{Cohort, Effect, Sites};
use oncoprop_plugin::columns::Input;
use oncoprop_plugin::{Error, Host, Result, Tables};
use oncoprop_selection::calls::{Calls, Evidence};
use oncoprop_selection::{Elsewhere, Gene, Protein, Role};
use oncoprop_stats::benjamini_hochberg;

use super::hotspots;
use crate::null::places::{Mutability, Places};
use crate::selection::HostThreads;
use crate::{mutations, proteins};

/// Those of the genes that are under selection at this false discovery rate, where their mutations tell.
pub fn all<'a>(
    inputs: &'a Tables,
    cohort: &'a Cohort,
    sites: &BTreeMap<&'a str, Sites>,
    fdr: f64,
    host: &Host,
) -> Result<HashMap<&'a str, Role>> {
    let (coverage, genes) = (mutations::coverage(inputs, cohort)?, genes(inputs, cohort, sites)?);
    let tested = match oncoprop_selection::test(cohort, &coverage, genes, &HostThreads(host)) {
        Err(Error::NotApplicable(reason)) => {
            host.warn(&format!("no gene gets a role: {reason}"));
            return Ok(HashMap::new());
        }
        tested => tested?.genes,
    };
    let log_factors: Vec<f64> = tested.iter().map(|gene| gene.log_factor).collect();
    let calls = Calls::without_prior(Evidence { log_factors: &log_factors, frequencies: &[] }, fdr);

    // Without an atlas, that test cannot tell a lone hotspot such as AKT1's from a wrong call that recurs.
    let length = |gene: &str| hotspots::length(cohort.of(gene), sites.get(gene));
    let mutability = Mutability::fit(cohort, |gene| Some(length(gene)), host)?;
    let places = tested.iter().map(|own| Places::of_effect(cohort.of(own.gene), length(own.gene), Effect::Missense));
    let hotspots = benjamini_hochberg(&Vec::from_iter(places.map(|places| mutability.hotspot(&places))));
    let selected = (0..tested.len()).filter(|&i| calls.called[i] || hotspots[i] < fdr);
    Ok(selected.filter_map(|i| Some((tested[i].gene, Role::leaning(&tested[i].modes)?))).collect())
}

/// The genes that the reference describes or, without one, those that are mutated.
fn genes<'a>(inputs: &'a Tables, cohort: &'a Cohort, sites: &BTreeMap<&'a str, Sites>) -> Result<Vec<Gene<'a>>> {
    let proteins = proteins::read(Input::find(inputs, "proteins"))?;
    let mut names: BTreeSet<&str> = proteins.keys().chain(sites.keys()).copied().collect();
    if names.is_empty() {
        names.extend(cohort.by_gene().map(|(name, _)| name));
    }
    let gene = |name| {
        // A protein of unknown sequence is taken to have as many of each residue.
        let even = || {
            let each = (hotspots::length(cohort.of(name), sites.get(name)) / 20.0).ceil();
            Protein { composition: [each as u32; 20], is_repetitive: false }
        };
        let protein = proteins.get(name).and_then(|own| Protein::of(own.sequence)).unwrap_or_else(even);
        Gene { name, protein, place: None, elsewhere: Elsewhere::default() }
    };
    Ok(names.into_iter().map(gene).collect())
}
