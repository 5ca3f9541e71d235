//! A user's own features: every column of numbers in a table by gene.

use crate::check::{is_learned, is_ranking};
use crate::choice::Choice;
use crate::frame::Column;
use crate::genes::ChromosomeColumn;
use crate::ledger::Ledger;
use crate::number::parse_flag;
use crate::scores::{Named, value_columns};
use crate::table::Content;
use crate::{Result, Table};

pub(crate) fn read(mut table: Table, ledger: &mut Ledger, genes: &Choice<'_>) -> Result<Vec<Column>> {
    table.require_rows()?;
    let gene = genes.gene_column(&table)?;
    let is_flags = |column: usize| table.values(column).all(|cell| parse_flag(cell).is_some());
    let (mut text, chosen): (Vec<usize>, Vec<usize>) = value_columns(&table, gene)
        .into_iter()
        .partition(|&column| table.content(column) == Content::Text && !is_flags(column));
    // A column that begins empty shows what it holds only with its first value.
    let mut columns: Vec<_> = chosen.into_iter().map(|column| (column, table.content(column), Vec::new())).collect();

    let (width, chromosome) = (table.width(), ChromosomeColumn::find(&table));
    while let Some(row) = table.next_row()? {
        row.check_width(width)?;
        ledger.keep(row.line(), row.get(gene))?;
        ledger.chromosomes.extend(chromosome.read(&row));
        ledger.check_cells(columns.len())?;
        for (column, content, values) in &mut columns {
            let flag = || parse_flag(row.get(*column)).map(|flag| Some(f64::from(flag)));
            let value = match row.try_number(*column).or_else(|error| flag().ok_or(error)) {
                Ok(value) => value,
                Err(_) if *content == Content::Nothing => {
                    text.extend(Some(*column).filter(|column| !text.contains(column)));
                    None
                }
                Err(error) => return Err(row.number_error(*column, error)),
            };
            if value.is_some() && *content == Content::Nothing && !text.contains(column) {
                *content = Content::Numbers;
            }
            values.push(value.unwrap_or(f64::NAN));
        }
    }

    let is_padding =
        |column: usize, content: Content| content == Content::Nothing && table.column_name(column).is_empty();
    columns.retain(|(column, content, _)| !text.contains(column) && !is_padding(*column, *content));
    if columns.is_empty() {
        return Err(
            table.error("there is no column of numbers", "Give a table with a gene and its features in each row")
        );
    }
    if !text.is_empty() {
        ledger.note(format!("columns of text are not used as features: {}", table.labels(text)));
    }
    ledger.describe(&crate::error::counted(columns.len(), "feature"));
    let is_ranking = is_ranking(&table);
    let finish = |(column, _, values): (usize, Content, Vec<f64>)| {
        let name = table.column_name(column);
        let is_p_value =
            Named::of(name) != Named::Other && values.iter().all(|value| value.is_nan() || (0.0..=1.0).contains(value));
        Column {
            name: if name.is_empty() { format!("column_{}", column + 1) } else { name.to_owned() },
            is_p_value,
            is_learned: is_ranking && is_learned(name),
            values,
        }
    };
    Ok(columns.into_iter().map(finish).collect())
}
