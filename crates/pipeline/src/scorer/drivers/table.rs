//! The ranking of a prior times a test. `docs/outputs.md` describes its columns.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, StringArray, UInt32Array};
use arrow_select::take::take;
use oncoprop_atlas::Belief;
use oncoprop_genome::{Cohort, Coverage};
use oncoprop_plugin::table::{self, of_counts, of_flags, of_numbers};
use oncoprop_plugin::{RecordBatch, Result};
use oncoprop_selection::calls::Calls;

use super::test::{LOG_FACTOR, Tested};
use crate::output::patient_columns;

/// Short of the largest number, so that any program can read it back and multiply it.
const MOST_FACTOR: f64 = 1e300;

/// Each list is in the order of the test's table.
pub struct Scored<'a> {
    pub cohort: Option<(&'a Cohort, &'a Coverage)>,
    pub tested: &'a Tested,
    pub beliefs: &'a [Belief],
    pub priors: &'a [f64],
    pub calls: &'a Calls,
    /// The calls without the prior.
    pub flat: &'a Calls,
}

impl Scored<'_> {
    /// Also gives the names of the columns that `given`, the user's scores, have in it.
    pub fn ranking(&self, given: Option<&RecordBatch>, has_atlas: bool) -> Result<(RecordBatch, Vec<String>)> {
        let Self { tested, beliefs, calls, .. } = self;
        let rows = || calls.order.iter().copied();
        let own = arrow_select::take::take_record_batch(
            &tested.table,
            &UInt32Array::from_iter_values(rows().map(|row| row as u32)),
        )?;
        let passed = |name| own.column_by_name(name).map(|column| (name, column.clone()));
        let numbers = |name, values: &[f64]| Some((name, of_numbers(rows().map(|row| values[row]))));
        let roles = table::texts(&own, "role").ok();
        let role = |(place, row): (usize, usize)| {
            let shown = roles.filter(|roles| roles.is_valid(place)).map(|roles| roles.value(place));
            shown.or(beliefs[row].role.map(|role| role.name()))
        };
        let genes = table::texts(&own, "gene")?.iter().map(Option::unwrap_or_default);
        let [patients, frequency] =
            self.cohort.map(|cohort| patient_columns(cohort, genes).map(Some)).unwrap_or_default();
        let first = [
            passed("gene"),
            Some(("rank", of_counts(1..=calls.order.len()))),
            numbers("score", &calls.score),
            Some(("known", of_flags(rows().map(|row| beliefs[row].is_known)))),
            Some(("called", of_flags(rows().map(|row| calls.called[row])))),
            patients,
            frequency,
            passed("p"),
            numbers("q", &calls.q),
            numbers("prior", self.priors),
            Some(("bayes_factor", of_numbers(rows().map(|row| tested.log_factors[row].exp().min(MOST_FACTOR))))),
            Some(("role", Arc::new(rows().enumerate().map(role).collect::<StringArray>()) as ArrayRef)),
            passed("hotspot"),
            passed("hotspot_patients"),
            numbers("q_without_prior", &self.flat.q),
        ];
        let last = [
            ("network_score", of_numbers(rows().map(|row| beliefs[row].network))),
            ("other_cancers", of_numbers(rows().map(|row| has_atlas.then_some(beliefs[row].cancers)))),
            ("counts_as_known", of_flags(rows().map(|row| beliefs[row].counts_as_known))),
        ];
        let given = given.map(|scores| beside(scores, &own)).transpose()?.unwrap_or_default();

        let mut columns: Vec<(&str, ArrayRef)> = first.into_iter().flatten().collect();
        let last: Vec<_> =
            last.into_iter().chain(given.iter().map(|(name, column)| (&**name, column.clone()))).collect();
        for (field, column) in own.schema_ref().fields().iter().zip(own.columns()) {
            if field.name() != LOG_FACTOR && columns.iter().chain(&last).all(|(name, _)| name != field.name()) {
                columns.push((field.name(), column.clone()));
            }
        }
        Ok((table::new(columns.into_iter().chain(last))?, given.iter().map(|(name, _)| name.clone()).collect()))
    }
}

/// Each column of `scores`, for the genes of `ranked`.
fn beside(scores: &RecordBatch, ranked: &RecordBatch) -> Result<Vec<(String, ArrayRef)>> {
    let rows: HashMap<Option<&str>, u32> = table::texts(scores, "gene")?.iter().zip(0..).collect();
    let rows: UInt32Array = table::texts(ranked, "gene")?.iter().map(|gene| rows.get(&gene).copied()).collect();
    let columns = scores.schema_ref().fields().iter().zip(scores.columns()).skip(1);
    columns.map(|(field, column)| Ok((format!("given_{}", field.name()), take(column, &rows, None)?))).collect()
}
