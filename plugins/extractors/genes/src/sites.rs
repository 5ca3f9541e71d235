//! The input `site_counts`.

use std::collections::BTreeMap;

use oncoprop_genome::{Cohort, Sites};
use oncoprop_plugin::{Error, Result, Tables};

pub const SITE_COUNTS_HELP: &str = "Each gene's possible substitutions by type and effect, and its coding length";

/// As [`sequenced`], but fails if no gene with site counts has a protein-altering mutation.
pub fn read<'a>(inputs: &'a Tables, cohort: &Cohort) -> Result<BTreeMap<&'a str, Sites>> {
    let genes = sequenced(inputs, cohort)?;
    if !genes.keys().flat_map(|gene| cohort.of(gene)).any(|mutation| mutation.effect.alters()) {
        return Err(Error::not_applicable("no gene that has site counts has a protein-altering mutation"));
    }
    Ok(genes)
}

/// The genes that were sequenced, each with its sites in the part of the cohort that it was sequenced in.
pub fn sequenced<'a>(inputs: &'a Tables, cohort: &Cohort) -> Result<BTreeMap<&'a str, Sites>> {
    let (genes, coverage) = (all(inputs)?, crate::mutations::coverage(inputs, cohort)?);
    Ok(genes.into_iter().filter_map(|(gene, sites)| Some((gene, sites.scaled(coverage.of(gene)?.exposure)))).collect())
}

pub fn all(inputs: &Tables) -> Result<BTreeMap<&str, Sites>> {
    oncoprop_genome::sites::read(inputs.get("site_counts")?)
}
