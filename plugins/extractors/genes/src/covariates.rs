//! Gene covariates as standardised ranks, which no outlier or unit can upset.

use std::collections::HashMap;

use oncoprop_plugin::columns::{Input, Numbers};
use oncoprop_plugin::{Host, Result, Tables};

const STANDARD: [&str; 4] = ["expression_CCLE", "replication_time", "HiC_compartment", "local_GC_content"];
const COORDINATES: [&str; 3] = ["chr", "start", "end"];

/// The chosen covariates by name, each with a value for every one of `genes`.
pub fn read(inputs: &Tables, choice: &str, genes: &[&str], host: &Host) -> Result<Vec<(String, Vec<f64>)>> {
    let Some(input) = Input::find(inputs, "gene_covariates").filter(|_| choice != "none") else {
        return Ok(Vec::new());
    };
    let chosen = |name: &&str| if choice == "all" { !COORDINATES.contains(name) } else { STANDARD.contains(name) };
    let mut rows = HashMap::new();
    for (row, gene) in input.genes()? {
        rows.entry(gene).or_insert(row);
    }
    let covariate = |name: &str| {
        let column: Numbers = input.required(name)?;
        let values: Vec<_> =
            genes.iter().map(|gene| rows.get(gene).and_then(|&row| column.get(row)).unwrap_or(f64::NAN)).collect();
        Ok((name.to_string(), standard_ranks(&values)))
    };
    let covariates = input.numeric().filter(chosen).map(covariate).collect::<Result<Vec<_>>>()?;
    if covariates.is_empty() && choice == "standard" {
        let names = STANDARD.join(", ");
        host.warn(&format!("`gene_covariates` has none of {names}; set `covariates` to `all` to use its own columns"));
    }
    Ok(covariates)
}

/// Mid-ranks with mean 0 and, ties apart, variance near 1. A missing value is taken as typical.
fn standard_ranks(values: &[f64]) -> Vec<f64> {
    let standard = |share: f64| if share.is_nan() { 0.0 } else { (2.0 * share - 1.0) * 3.0_f64.sqrt() };
    oncoprop_stats::rank_shares(values).into_iter().map(standard).collect()
}
