//! The checks of the inputs alone.

use oncoprop_inputs::Study;
use oncoprop_plugin::{Error, Result, Tables};
use oncoprop_report::{checks_table, match_rates};

use crate::Runner;

/// The table `checks`, then the cohort as every method would get it, and the input rows that were `excluded`.
pub fn check(runner: &Runner, study: &Study) -> Result<Tables> {
    if study.reports().is_empty() {
        return Err(Error::bad_input("there is nothing to check; give a cohort's mutations with --maf"));
    }
    study.require_patients().map_err(Error::bad_input)?;
    match_rates(study).into_iter().chain(study.notes()).for_each(|line| runner.note(&line));
    let cohort = [
        ("patients", &study.patients),
        ("panels", &study.panels),
        ("mutations", &study.mutations),
        ("unmatched", &study.unmatched),
    ];
    let cohort = cohort.into_iter().filter_map(|(name, table)| Some((name, table.clone()?)));
    let tables = Tables::default().with("checks", checks_table(&study.findings())?);
    Ok(cohort.fold(tables, |tables, (name, table)| tables.with(name, table)).with("excluded", study.excluded()))
}
