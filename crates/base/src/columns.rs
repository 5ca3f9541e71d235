//! Reading the columns of an input table.

use arrow_array::{Array, Float64Array, Int32Array, Int64Array, RecordBatch, StringArray};

use crate::{Error, Result, Tables, table};

/// An input table that names itself in errors.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    name: &'static str,
    table: &'a RecordBatch,
}

/// A column that may be absent, which reads as all null.
pub struct Column<'a, A>(Option<&'a A>);

impl<'a> Input<'a> {
    pub fn new(name: &'static str, table: &'a RecordBatch) -> Self {
        Self { name, table }
    }

    pub fn get(inputs: &'a Tables, name: &'static str) -> Result<Self> {
        Ok(Self { name, table: inputs.get(name)? })
    }

    pub fn find(inputs: &'a Tables, name: &'static str) -> Option<Self> {
        inputs.find(name).map(|table| Self { name, table })
    }

    pub fn rows(&self) -> usize {
        self.table.num_rows()
    }

    /// Each row that names a gene, with that gene.
    pub fn genes(&self) -> Result<impl Iterator<Item = (usize, &'a str)> + use<'a>> {
        let genes = self.required::<StringArray>("gene")?;
        Ok((0..self.rows()).filter_map(move |row| Some((row, genes.get(row)?))))
    }

    /// The names of the columns of numbers.
    pub fn numeric(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let table = self.table;
        let names = table.schema_ref().fields().iter().map(|field| field.name().as_str());
        names.filter(move |name| table::numbers(table, name).is_ok())
    }

    pub fn required<A: Array + 'static>(&self, name: &str) -> Result<Column<'a, A>> {
        // A column without values may have been given any type.
        if self.table.column_by_name(name).is_some_and(|column| column.logical_null_count() == column.len()) {
            return Ok(Column(None));
        }
        let column = self.table.column_by_name(name).ok_or_else(|| self.lacks(name))?;
        let column = table::downcast(column).map_err(|error| {
            let table = self.name;
            Error::bad_input(format!("table `{table}`: column `{name}`: {error}. Check what that column holds"))
        })?;
        Ok(Column(Some(column)))
    }

    fn lacks(&self, name: &str) -> Error {
        const LISTED: usize = 50;
        let own: Vec<&str> =
            self.table.schema_ref().fields().iter().take(LISTED).map(|it| it.name().as_str()).collect();
        let more = if self.table.num_columns() > LISTED { " and more" } else { "" };
        Error::bad_input(format!(
            "table `{}`: no column `{name}`; it has {}{more}. Correct the header of the table's file",
            self.name,
            own.join(", ")
        ))
    }

    pub fn optional<A: Array + 'static>(&self, name: &str) -> Result<Column<'a, A>> {
        if self.table.column_by_name(name).is_some() { self.required(name) } else { Ok(Column(None)) }
    }
}

impl<'a, A: Array> Column<'a, A> {
    fn holding(&self, row: usize) -> Option<&'a A> {
        self.0.filter(|column| column.is_valid(row))
    }
}

impl<'a> Column<'a, StringArray> {
    pub fn get(&self, row: usize) -> Option<&'a str> {
        self.holding(row).map(|column| column.value(row)).filter(|text| !text.is_empty())
    }

    /// The value if it is a single letter, in upper case.
    pub fn letter(&self, row: usize) -> Option<u8> {
        self.get(row).filter(|text| text.len() == 1).map(|text| text.as_bytes()[0].to_ascii_uppercase())
    }
}

impl Column<'_, Float64Array> {
    pub fn get(&self, row: usize) -> Option<f64> {
        self.holding(row).map(|column| column.value(row)).filter(|value| value.is_finite())
    }
}

impl Column<'_, Int32Array> {
    pub fn get(&self, row: usize) -> Option<i32> {
        self.holding(row).map(|column| column.value(row))
    }
}

impl Column<'_, Int64Array> {
    pub fn get(&self, row: usize) -> Option<i64> {
        self.holding(row).map(|column| column.value(row))
    }
}

pub type Texts<'a> = Column<'a, StringArray>;
pub type Numbers<'a> = Column<'a, Float64Array>;
pub type Integers<'a> = Column<'a, Int32Array>;
pub type LongIntegers<'a> = Column<'a, Int64Array>;
