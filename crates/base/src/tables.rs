use arrow_array::RecordBatch;

use crate::{Error, Result};

/// Named tables.
#[derive(Debug, Clone, Default)]
pub struct Tables(pub Vec<(String, RecordBatch)>);

impl Tables {
    pub fn with(mut self, name: &str, table: RecordBatch) -> Self {
        self.0.push((name.into(), table));
        self
    }

    pub fn find(&self, name: &str) -> Option<&RecordBatch> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, table)| table)
    }

    pub fn get(&self, name: &str) -> Result<&RecordBatch> {
        self.find(name).ok_or_else(|| Error::bad_input(format!("the table `{name}` is missing")))
    }
}
