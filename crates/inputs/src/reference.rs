//! The reference tables that methods ask for. A file's name says which table it is.

mod files;
mod spelling;

use std::cmp::{Ordering, Reverse};

use arrow_array::RecordBatch;
pub(crate) use files::{File, choose, file_of, is_symbols, unknown};
pub use files::{gives_table, is_asked_for, is_reference_name};
use oncoprop_base::Reference as Layout;

use crate::batch::{batch, nullable, numbers, required, texts};
use crate::genes::{ChromosomeColumn, Identity, Names};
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

impl Values {
    fn compare(&self, a: usize, b: usize) -> Ordering {
        match self {
            Self::Numbers(values) => values[a].total_cmp(&values[b]),
            Self::Text(texts, values) => texts.get(values[a]).cmp(texts.get(values[b])),
        }
    }

    /// How much a row says here: the length of its text, or 1 for a number.
    fn size(&self, row: usize) -> usize {
        match self {
            Self::Numbers(values) => usize::from(!values[row].is_nan()),
            Self::Text(texts, values) => texts.get(values[row]).len(),
        }
    }
}

pub(crate) fn read(layout: &Layout, mut table: Table, ledger: &mut Ledger) -> Result<Reference> {
    table.require_rows()?;
    let gene = table.require(&["gene"])?;
    ledger.describe(&layout.name.replace('_', " "));
    let names = spelling::column_names(&layout.name, &table)?;
    let text_columns = table.all_named(&Vec::from_iter(layout.text_columns.iter().map(String::as_str)));
    let values =
        |column: usize| match table.content(column) == crate::table::Content::Text || text_columns.contains(&column) {
            true => Values::Text(Names::default(), Vec::new()),
            false => Values::Numbers(Vec::new()),
        };
    let (width, chromosome) = (table.width(), ChromosomeColumn::find(&table));
    let is_wanted = |&column: &usize| column != gene && !table.column_name(column).is_empty();
    let mut columns: Vec<_> = (0..width).filter(is_wanted).map(|column| (column, values(column))).collect();
    while let Some(row) = table.next_row()? {
        row.check_width(width)?;
        ledger.keep(row.line(), row.get(gene))?;
        ledger.chromosomes.extend(chromosome.read(&row));
        ledger.check_cells(columns.len())?;
        for (column, values) in &mut columns {
            match values {
                Values::Numbers(values) => values.push(row.number(*column)?.unwrap_or(f64::NAN)),
                Values::Text(texts, values) => values.push(texts.add(row.get(*column))),
            }
        }
    }
    let columns = columns.into_iter().map(|(column, values)| (names[column].clone(), values)).collect();
    Ok(Reference { layout: layout.clone(), columns })
}

/// The rows are in the order of their genes and then of their values, whatever their order in the file.
pub(crate) fn finish(reference: Reference, ledger: &mut Ledger, identity: &Identity) -> Result<RecordBatch> {
    let values = || reference.columns.iter().map(|(_, values)| values);
    let gene = |row: usize| identity.key(ledger.meaning(row).gene);
    let by_values = |a, b| values().map(|own| own.compare(a, b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal);
    let mut rows: Vec<usize> = ledger.used().collect();
    rows.sort_by(|&a, &b| gene(a).cmp(gene(b)).then_with(|| by_values(a, b)));
    if reference.layout.one_row_per_gene {
        let mut places = vec![0; ledger.rows.len()];
        rows.iter().enumerate().for_each(|(place, &row)| places[row] = place);
        // So of a gene's proteins the longest is kept.
        let size = |row| values().map(|own| own.size(row)).sum::<usize>();
        ledger.keep_best(identity.len(), |row, basis| (basis, Reverse(size(row)), places[row]));
        rows.retain(|&row| ledger.rows[row].is_used());
    }
    ledger.require_used()?;
    let rows = || rows.iter().copied();
    let genes = texts(&ledger.name, rows().map(|row| identity.name(ledger.meaning(row).gene)))?;
    let mut columns = vec![required("gene", genes)];
    for (name, values) in reference.columns {
        let array = match values {
            Values::Numbers(values) => numbers(rows().map(|row| values[row]).collect()),
            Values::Text(names, values) => texts(&ledger.name, rows().map(|row| names.get(values[row])))?,
        };
        columns.push(nullable(&name, array));
    }
    Ok(batch(columns))
}
