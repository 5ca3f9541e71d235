//! The user's files, and the cells that several tools have in common.

use oncoprop_inputs::{Row, Source, Table};
use oncoprop_plugin::arrow_array::LargeBinaryArray;
use oncoprop_plugin::{Error, Tables, table};

pub const OWN_OUTPUT: &str = "Check that this is the tool's own output, unedited";

pub fn sources(inputs: &Tables) -> oncoprop_plugin::Result<Vec<Source>> {
    let files = inputs.get("files")?;
    let (names, contents) = (table::texts(files, "name")?, table::column::<LargeBinaryArray>(files, "content")?);
    if files.num_rows() == 0 {
        return Err(Error::bad_input("no file was given"));
    }
    let source = |row| Source::from_bytes(names.value(row), contents.value(row).to_vec());
    Ok((0..files.num_rows()).map(source).collect())
}

pub fn gene_column(table: &Table) -> oncoprop_inputs::Result<usize> {
    // The reader's advice names a flag that importers do not have.
    table.gene_column().map_err(|_| table.error("no one column holds the genes", "Give that column the header `gene`"))
}

pub fn p_value(row: &Row, column: usize) -> oncoprop_inputs::Result<Option<f64>> {
    let Some(value) = row.number(column)? else { return Ok(None) };
    // As above.
    row.p_value(column).map_err(|_| row.error(format!("the P-value {value} is not between 0 and 1"), OWN_OUTPUT))
}

pub fn is_number(row: &Row, column: usize) -> bool {
    matches!(row.number(column), Ok(Some(_)))
}

pub fn whole_number(row: &Row, column: usize) -> Option<i64> {
    row.number(column).ok()?.filter(|number| number.fract() == 0.0).map(|number| number as i64)
}
