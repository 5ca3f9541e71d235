//! The input `site_counts`.

use std::collections::BTreeMap;

use oncoprop_genome::{Cohort, Sites};
use oncoprop_plugin::{Error, Result, Tables};

pub const SITE_COUNTS_HELP: &str = "Each gene's possible substitutions by type and effect, and its coding length";

/// As [`all`], but fails if no gene with site counts has a protein-altering mutation.
pub fn read<'a>(inputs: &'a Tables, cohort: &Cohort) -> Result<BTreeMap<&'a str, Sites>> {
    let genes = all(inputs)?;
    if !genes.keys().flat_map(|gene| cohort.of(gene)).any(|mutation| mutation.effect.alters()) {
        return Err(Error::not_applicable("no gene that has site counts has a protein-altering mutation"));
    }
    Ok(genes)
}

pub fn all(inputs: &Tables) -> Result<BTreeMap<&str, Sites>> {
    oncoprop_genome::sites::read(inputs.get("site_counts")?)
}
