//! Tables that an importer has read, which join the study after the files.

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{RecordBatch, UInt32Array};
use arrow_schema::DataType;

use crate::batch::{numbers, texts};
use crate::frame::{self, Column};
use crate::ledger::Ledger;
use crate::{Check, Error, Result, Role, Study, dndscv};

impl Study {
    /// Resolves the `gene` column of an importer's output, and accounts for the table as an input of
    /// [`Role::Features`] whose lines are its rows. Of a gene's rows the one with the lowest `p` stays, or the first.
    ///
    /// Its names and its `p` are checked as a file's are, and [`dndscv::POSITIVE`] takes the place of `p` where it is given.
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
        self.check_imported_names(&mut ledger)?;

        let column = |name: &str| -> Result<Option<Vec<f64>>> {
            let Some(column) = table.column_by_name(name) else { return Ok(None) };
            let column = arrow_cast::cast(column, &DataType::Float64).map_err(invalid)?;
            Ok(Some(column.as_primitive::<Float64Type>().iter().map(|value| value.unwrap_or(f64::NAN)).collect()))
        };
        let mut p = column("p")?.map(|values| Column { name: "p".into(), is_p_value: true, is_learned: false, values });
        let positive = column(dndscv::POSITIVE)?.filter(|_| !self.skips(Check::Scores));
        if let Some((p, positive)) = p.as_mut().zip(positive.as_ref()) {
            let raised = p.values.iter_mut().zip(positive).filter(|(_, positive)| !positive.is_nan());
            let raised = raised.map(|(p, positive)| *p = *positive).count();
            self.checks.extend(dndscv::finding(input_name, raised));
        }
        let q = column("q")?;
        frame::drop_repeats(&mut ledger, &self.identity, p.as_ref(), |row| q.iter().map(|q| q[row]).collect());
        p.iter().try_for_each(|p| self.check_scores(&ledger, p))?;

        let rows = UInt32Array::from_iter_values(ledger.used().map(|row| row as u32));
        let (schema, mut columns, _) =
            arrow_select::take::take_record_batch(table, &rows).map_err(invalid)?.into_parts();
        if let (Some(p), Some(_), Ok(place)) = (&p, positive, schema.index_of("p")) {
            columns[place] = numbers(ledger.used().map(|row| p.values[row]).collect());
        }
        let genes = texts(input_name, ledger.used().map(|row| self.identity.name(ledger.meaning(row).gene)))?;
        columns[position] = arrow_cast::cast(&genes, schema.field(position).data_type()).map_err(invalid)?;
        self.ledgers.push(ledger);
        RecordBatch::try_new(schema, columns).map_err(invalid)
    }
}
