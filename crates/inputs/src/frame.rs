//! Numbers by gene, as score and feature files give them, and the join of several such files.

use std::cmp::Reverse;
use std::collections::HashSet;

use arrow_array::RecordBatch;
use foldhash::HashMap;

use crate::batch::{batch, number_field, numbers, required, texts};
use crate::error::{counted, listed};
use crate::genes::{Basis, Identity};
use crate::ledger::{Ledger, NONE};
use crate::{Result, Role, limits, source};

/// One value for each row of the ledger. NaN is missing.
pub(crate) struct Column {
    pub name: String,
    pub is_p_value: bool,
    /// Whether it is from an earlier ranking, and rests on that run's known drivers.
    pub is_learned: bool,
    pub values: Vec<f64>,
}

/// Leaves one row to each gene. A row that is only an alias of the gene loses, since it may be another gene's. Then the
/// strongest value of `deciding` wins, then the row with the most `values`, and then the one with the highest.
pub(crate) fn drop_repeats(
    ledger: &mut Ledger,
    identity: &Identity,
    deciding: Option<&Column>,
    values: impl Fn(usize) -> Vec<f64>,
) {
    let weakness = |row: usize| match deciding {
        Some(column) if column.values[row].is_nan() => f64::INFINITY,
        Some(column) if column.is_p_value => column.values[row],
        Some(column) => -column.values[row],
        None => 0.0,
    };
    let rank = |row, basis| (basis >= Basis::Alias, weakness(row), fullest_first(values(row)));
    let repeated = ledger.keep_best(identity.len(), rank);
    if !repeated.is_empty() {
        let kept =
            deciding.map_or("fullest row", |column| if column.is_p_value { "lowest P-value" } else { "highest score" });
        let genes = listed(repeated.iter().map(|&gene| identity.name(gene)), 5);
        ledger.note(format!("the {kept} is used for {} listed twice ({genes})", counted(repeated.len(), "gene")));
    }
}

/// A key that puts rows in an order of their own, whatever their order in the file.
pub(crate) fn fullest_first(values: Vec<f64>) -> Reverse<(usize, Vec<Option<f64>>)> {
    let values: Vec<_> = values.into_iter().map(|value| Some(value).filter(|value| !value.is_nan())).collect();
    Reverse((values.iter().flatten().count(), values))
}

/// The outer join of the files, with genes in the order of their names.
pub(crate) fn join(files: &mut [(&mut Ledger, Vec<Column>)], identity: &Identity) -> Result<Option<RecordBatch>> {
    let mut place = vec![NONE; identity.len()];
    for (ledger, columns) in files.iter_mut() {
        let first_p = columns.iter().find(|column| column.is_p_value);
        let deciding = first_p.or(columns.first().filter(|_| ledger.role == Role::Scores));
        drop_repeats(ledger, identity, deciding, |row| columns.iter().map(|column| column.values[row]).collect());
        ledger.require_used()?;
        ledger.used().for_each(|row| place[ledger.meaning(row).gene as usize] = 0);
    }
    let genes = identity.sorted(|gene| place[gene as usize] != NONE);
    (0..).zip(&genes).for_each(|(row, &gene)| place[gene as usize] = row);
    let Some((first, _)) = files.first() else { return Ok(None) };
    let names = column_names(files);
    if genes.len() * names.len() > limits::CELLS {
        return Err(limits::exceeded(&first.name, limits::CELLS, "values in the joined table"));
    }
    let mut joined = vec![required("gene", texts(&first.name, genes.iter().map(|&gene| identity.name(gene)))?)];
    let mut names = names.into_iter();
    for (ledger, columns) in files.iter() {
        let places: Vec<_> =
            ledger.used().map(|row| (row, place[ledger.meaning(row).gene as usize] as usize)).collect();
        for (column, name) in columns.iter().zip(&mut names) {
            let mut values = vec![f64::NAN; genes.len()];
            places.iter().for_each(|&(from, to)| values[to] = column.values[from]);
            joined.push((number_field(&name, column.is_p_value), numbers(values)));
        }
    }
    Ok(Some(batch(joined)))
}

/// A column keeps its name unless another file has it too; then the file's stem tells them apart.
fn column_names(files: &[(&mut Ledger, Vec<Column>)]) -> Vec<String> {
    let mut holders: HashMap<&str, HashSet<usize>> = HashMap::default();
    for (file, (_, columns)) in files.iter().enumerate() {
        columns.iter().for_each(|column| _ = holders.entry(&column.name).or_default().insert(file));
    }
    let holders = &holders;
    unique(files.iter().flat_map(|(ledger, columns)| {
        let stem = source::stem(&ledger.name);
        columns.iter().map(move |column| match (holders[column.name.as_str()].len(), columns.len()) {
            (1, _) => column.name.clone(),
            (_, 1) => stem.to_owned(),
            _ => format!("{stem}_{}", column.name),
        })
    }))
}

/// The names, with `_2`, `_3` and so on after any that is taken.
pub(crate) fn unique(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut taken: HashMap<String, usize> = [("gene".to_owned(), 1)].into_iter().collect();
    let free = |name: String| {
        let mut candidate = name.clone();
        while taken.contains_key(&candidate) {
            let count = taken.entry(name.clone()).or_default();
            *count += 1;
            candidate = format!("{name}_{count}");
        }
        taken.insert(candidate.clone(), 1);
        candidate
    };
    names.map(free).collect()
}
