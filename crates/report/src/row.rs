//! Reads single cells of a run's tables.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, RecordBatch};

/// One row of a table. A cell that is absent, null or of another type reads as nothing.
pub struct Row {
    pub table: RecordBatch,
    pub place: usize,
}

impl Row {
    pub fn cell(&self, name: &str) -> Option<&ArrayRef> {
        self.table.column_by_name(name).filter(|column| self.place < column.len() && column.is_valid(self.place))
    }

    pub fn number(&self, name: &str) -> f64 {
        let cell = self.cell(name).and_then(|cell| cell.as_primitive_opt::<Float64Type>());
        cell.map_or(0.0, |cell| cell.value(self.place))
    }

    /// Every floating-point column.
    pub fn numbers(&self) -> impl Iterator<Item = (String, f64)> {
        let fields = self.table.schema_ref().fields().iter().filter(|field| field.data_type().is_floating());
        fields.map(|field| (field.name().clone(), self.number(field.name())))
    }

    pub fn count(&self, name: &str) -> u64 {
        let cell = self.cell(name).and_then(|cell| cell.as_primitive_opt::<Int64Type>());
        cell.map_or(0, |cell| cell.value(self.place) as u64)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.cell(name).and_then(|cell| cell.as_boolean_opt()).is_some_and(|cell| cell.value(self.place))
    }

    pub fn text(&self, name: &str) -> String {
        self.cell(name).and_then(|cell| cell.as_string_opt::<i32>()).map_or("", |cell| cell.value(self.place)).into()
    }

    pub fn list(&self, name: &str) -> Vec<String> {
        let list = self.cell(name).and_then(|cell| cell.as_list_opt::<i32>()).map(|cell| cell.value(self.place));
        let texts = list.as_ref().and_then(|list| list.as_string_opt::<i32>());
        texts.into_iter().flatten().flatten().map(String::from).collect()
    }
}
