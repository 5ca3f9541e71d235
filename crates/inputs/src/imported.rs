//! Tables that an importer has read, which join the study after the files.

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{RecordBatch, UInt32Array};
use arrow_schema::DataType;

use crate::batch::texts;
use crate::frame::{self, Column};
use crate::ledger::Ledger;
use crate::{Error, Result, Role, Study};

impl Study {
    /// Resolves the `gene` column of an importer's output, and accounts for the table as an input of
    /// [`Role::Features`] whose lines are its rows. Of a gene's rows the one with the lowest `p` stays, or the first.
    pub fn resolve_table(&mut self, table: &RecordBatch, input_name: &str) -> Result<RecordBatch> {
        let invalid =
            |error| Error::new(input_name, format!("the imported table is invalid: {error}"), "Check the importer");
        let position = table.schema().index_of("gene").map_err(invalid)?;
        let written = arrow_cast::cast(table.column(position), &DataType::Utf8).map_err(invalid)?;
        let mut ledger = Ledger::new(input_name, Role::Features, "imported table");
        for (line, gene) in (1..).zip(written.as_string::<i32>()) {
            ledger.keep(line, gene.unwrap_or("").trim())?;
        }
        ledger.close()?;
        self.accounts = Default::default();
        ledger.resolve(&mut self.identity);
        self.identity.settle();

        let p =
            table.column_by_name("p").map(|p| arrow_cast::cast(p, &DataType::Float64)).transpose().map_err(invalid)?;
        let p = p.map(|p| {
            let values = p.as_primitive::<Float64Type>().iter().map(|p| p.unwrap_or(f64::NAN)).collect();
            Column { name: "p".to_owned(), is_p_value: true, values }
        });
        frame::drop_repeats(&mut ledger, &self.identity, p.as_ref());
        let rows = UInt32Array::from_iter_values(ledger.used().map(|row| row as u32));
        let (schema, mut columns, _) =
            arrow_select::take::take_record_batch(table, &rows).map_err(invalid)?.into_parts();
        let genes = texts(input_name, ledger.used().map(|row| self.identity.name(ledger.meaning(row).gene)))?;
        columns[position] = arrow_cast::cast(&genes, schema.field(position).data_type()).map_err(invalid)?;
        self.ledgers.push(ledger);
        RecordBatch::try_new(schema, columns).map_err(invalid)
    }
}
