//! The reference tables that methods ask for. A file's name says which table it is.

mod files;

use arrow_array::RecordBatch;
pub(crate) use files::{File, choose, file_of, is_symbols, unknown};
pub use files::{gives_table, is_asked_for, is_reference_name};
use oncoprop_base::Reference as Layout;

use crate::batch::{batch, nullable, numbers, required, texts};
use crate::genes::{Identity, Names};
use crate::ledger::Ledger;
use crate::{Result, Table};

/// A table with a value in each column for each row of the ledger.
pub(crate) struct Reference {
    pub layout: Layout,
    columns: Vec<(String, Values)>,
}

enum Values {
    Numbers(Vec<f64>),
    Text(Names, Vec<u32>),
}

pub(crate) fn read(layout: &Layout, mut table: Table, ledger: &mut Ledger) -> Result<Reference> {
    table.require_rows()?;
    let gene = table.require(&["gene"])?;
    ledger.describe(&layout.name.replace('_', " "));
    let text_columns = table.all_named(&Vec::from_iter(layout.text_columns.iter().map(String::as_str)));
    let values =
        |column: usize| match table.content(column) == crate::table::Content::Text || text_columns.contains(&column) {
            true => Values::Text(Names::default(), Vec::new()),
            false => Values::Numbers(Vec::new()),
        };
    let width = table.width();
    let is_wanted = |&column: &usize| column != gene && !table.column_name(column).is_empty();
    let mut columns: Vec<_> = (0..width).filter(is_wanted).map(|column| (column, values(column))).collect();
    while let Some(row) = table.next_row()? {
        row.check_width(width)?;
        ledger.keep(row.line(), row.get(gene))?;
        ledger.check_cells(columns.len())?;
        for (column, values) in &mut columns {
            match values {
                Values::Numbers(values) => values.push(row.number(*column)?.unwrap_or(f64::NAN)),
                Values::Text(texts, values) => values.push(texts.add(row.get(*column))),
            }
        }
    }
    let columns = columns.into_iter().map(|(column, values)| (table.column_name(column).to_owned(), values)).collect();
    Ok(Reference { layout: layout.clone(), columns })
}

pub(crate) fn finish(reference: Reference, ledger: &mut Ledger, identity: &Identity) -> Result<RecordBatch> {
    if reference.layout.one_row_per_gene {
        ledger.keep_best(identity.len(), |_, basis| basis);
    }
    ledger.require_used()?;
    let genes = texts(&ledger.name, ledger.used().map(|row| identity.name(ledger.meaning(row).gene)))?;
    let mut columns = vec![required("gene", genes)];
    for (name, values) in reference.columns {
        let array = match values {
            Values::Numbers(values) => numbers(ledger.used().map(|row| values[row]).collect()),
            Values::Text(names, values) => texts(&ledger.name, ledger.used().map(|row| names.get(values[row])))?,
        };
        columns.push(nullable(&name, array));
    }
    Ok(batch(columns))
}
