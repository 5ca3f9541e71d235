//! Applies the columns that the user has named to the files that have them.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use crate::error::quoted;
use crate::{Error, Result, Table};

/// One flag's column names, over all the files that the flag applies to.
pub(crate) struct Choice<'a> {
    pub flag: &'static str,
    names: &'a [String],
    files: usize,
    found: Mutex<HashSet<&'a str>>,
}

impl<'a> Choice<'a> {
    pub fn new(flag: &'static str, names: &'a [String], files: usize) -> Self {
        Self { flag, names, files, found: Mutex::default() }
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// The named columns that `table` has. If it is the only file, it must have them all.
    pub fn columns(&self, table: &Table) -> Result<Vec<usize>> {
        let mut columns = Vec::new();
        for name in self.names {
            match table.chosen(name, self.flag)? {
                Some(column) if columns.contains(&column) => {}
                Some(column) => {
                    self.found.lock().unwrap_or_else(PoisonError::into_inner).insert(name);
                    columns.push(column);
                }
                None if self.files == 1 => return Err(table.lacks(name, &format!("Correct {}", self.flag))),
                None => {}
            }
        }
        Ok(columns)
    }

    /// The named gene column, or else the one that `table` suggests.
    pub fn gene_column(&self, table: &Table) -> Result<usize> {
        self.columns(table)?.first().map_or_else(|| table.find_genes(self.flag), |&column| Ok(column))
    }

    /// Refuses a name that no file had.
    pub fn check(&self) -> Result<()> {
        let found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        match self.names.iter().find(|name| self.files > 1 && !found.contains(name.as_str())) {
            Some(name) => {
                Err(Error::new(self.flag, format!("no file has a column {}", quoted(name)), "Correct the name"))
            }
            None => Ok(()),
        }
    }
}
