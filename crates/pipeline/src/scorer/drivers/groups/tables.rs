//! What the groups add to the tables of the whole run. `docs/groups.md` describes the columns.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, StringArray};
use arrow_select::concat::concat_batches;
use oncoprop_contrasts::Difference;
use oncoprop_plugin::table::{self, of_counts, of_flags, of_numbers, of_texts};
use oncoprop_plugin::{RecordBatch, Result};
use rayon::prelude::*;

use super::Member;

/// The ranking of all groups together, with the groups that call each gene themselves.
pub fn with_groups(ranking: &RecordBatch, members: &[Member]) -> Result<RecordBatch> {
    let mut calling: HashMap<&str, Vec<&str>> = HashMap::new();
    for Member { name, called, .. } in members {
        called.drivers.iter().for_each(|gene| calling.entry(gene).or_default().push(name));
    }
    let names = table::texts(ranking, "gene")?.iter().map(|gene| Some(calling.get(gene?)?.join("; ")));
    let columns =
        ranking.schema_ref().fields().iter().map(|field| field.name().as_str()).zip(ranking.columns().to_vec());
    table::new(columns.chain([("called_in", Arc::new(names.collect::<StringArray>()) as ArrayRef)]))
}

/// Each tested gene in each group in which a patient has it altered.
pub fn by_group(members: &[Member], differences: &[Difference]) -> Result<RecordBatch> {
    let compared: HashMap<_, _> = differences.iter().map(|row| ((&*row.gene, &*row.group), row)).collect();
    let of_group = |Member { name, called: own, tumours, .. }: &Member| {
        let (genes, q) = (table::texts(&own.ranking, "gene")?, table::numbers(&own.ranking, "q")?);
        let called: &BooleanArray = table::column(&own.ranking, "called")?;
        let counted = genes.iter().flatten().enumerate().map(|(row, gene)| (row, gene, tumours.carriers(gene).count()));
        let rows = Vec::from_iter(counted.filter(|it| it.2 > 0));
        let tests = Vec::from_iter(rows.iter().map(|it| compared.get(&(it.1, *name))));
        let tested = |value: fn(&Difference) -> f64| of_numbers(tests.iter().map(|test| test.map(|row| value(row))));
        table::new([
            ("gene", of_texts(rows.iter().map(|it| it.1))),
            ("group", of_texts(rows.iter().map(|_| name))),
            ("patients", of_counts(rows.iter().map(|it| it.2))),
            ("sequenced", of_counts(rows.iter().map(|it| tumours.sequenced(it.1)))),
            ("q", of_numbers(rows.iter().map(|it| q.value(it.0)))),
            ("called", of_flags(rows.iter().map(|it| called.value(it.0)))),
            ("stronger", of_flags(tests.iter().map(|test| test.is_some_and(|row| row.called)))),
            ("stronger_q", tested(|row| row.q)),
            ("odds_ratio", tested(|row| row.odds_ratio)),
            ("odds_ratio_low", tested(|row| row.interval[0])),
            ("odds_ratio_high", tested(|row| row.interval[1])),
        ])
    };
    let tables = members.par_iter().map(of_group).collect::<Result<Vec<_>>>()?;
    Ok(concat_batches(tables[0].schema_ref(), &tables)?)
}
