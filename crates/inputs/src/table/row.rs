//! A row's cells as text and as numbers, with errors that say where.

use super::Table;
use super::record::Record;
use crate::error::quoted;
use crate::number::{NumberError, parse_number};
use crate::{Error, Result};

/// One row of a [`Table`].
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub(super) table: &'a Table,
    pub(super) record: &'a Record,
}

impl<'a> Row<'a> {
    /// The line of a text, or the row of a sheet, Parquet or Arrow table, counted from 1.
    pub fn line(&self) -> u32 {
        self.record.line
    }

    /// The trimmed cell. Past the end of a short row it is empty.
    #[inline]
    pub fn get(&self, column: usize) -> &'a str {
        self.record.get(column)
    }

    #[inline(always)]
    pub(crate) fn bytes(&self, column: usize) -> &'a [u8] {
        self.record.bytes(column)
    }

    /// The number of cells up to the last one that is filled.
    pub fn width(&self) -> usize {
        self.record.width()
    }

    /// The cells up to the last one that is filled.
    pub fn cells(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.record.iter().take(self.width())
    }

    /// A finite number, or `None` for a missing value.
    #[inline]
    pub fn number(&self, column: usize) -> Result<Option<f64>> {
        self.try_number(column).map_err(|error| self.number_error(column, error))
    }

    #[inline]
    pub(crate) fn try_number(&self, column: usize) -> Result<Option<f64>, NumberError> {
        parse_number(self.get(column), self.table.mark)
    }

    #[cold]
    pub(crate) fn number_error(&self, column: usize, error: NumberError) -> Error {
        let (cause, advice) = error.explain(self.get(column));
        self.error(format!("in column {}, {cause}", self.table.label(column)), advice)
    }

    /// A number from 0 to 1. Tools overshoot either end by rounding, which is forgiven.
    pub fn p_value(&self, column: usize) -> Result<Option<f64>> {
        match self.number(column)? {
            Some(p) if !(-1e-12..=1.0 + 1e-6).contains(&p) => {
                let (value, column) = (quoted(self.get(column)), self.table.label(column));
                let side = if p < 0.0 { "below 0" } else { "above 1" };
                let advice = "Correct it, or pass --score-kind raw if the column does not hold P-values";
                Err(self.error(format!("in column {column}, the P-value {value} is {side}"), advice))
            }
            p => Ok(p.map(|p| p.clamp(0.0, 1.0).abs())),
        }
    }

    #[inline]
    pub(crate) fn exceeds(&self, width: usize) -> bool {
        self.record.cells.len() > width && self.width() > width
    }

    /// Refuses a row with more than `width` cells, whose values may have slipped into the wrong columns.
    #[inline]
    pub(crate) fn check_width(&self, width: usize) -> Result<()> {
        if !self.exceeds(width) {
            return Ok(());
        }
        let cause = format!("the row has {} cells where the table has {width} columns", self.width());
        Err(self.error(cause, "Look for a stray delimiter, or a decimal comma in a comma-separated file"))
    }

    /// An error about this row.
    pub fn error(&self, cause: impl Into<String>, advice: impl Into<String>) -> Error {
        self.table.error(cause, advice).at(self.line())
    }
}
