//! One row of cells as text, whatever the container.

use crate::Result;

#[derive(Debug, Clone, Default)]
pub(super) struct Record {
    pub line: u32,
    pub text: String,
    /// Where each cell starts and ends in `text`.
    pub cells: Vec<(u32, u32)>,
}

/// A container's rows, in order.
pub(super) trait Records: Send {
    /// Overwrites `record` with the next row. Returns false at the end.
    fn read(&mut self, record: &mut Record) -> Result<bool>;
}

impl Records for std::vec::IntoIter<Record> {
    fn read(&mut self, record: &mut Record) -> Result<bool> {
        Ok(self.next().map(|next| *record = next).is_some())
    }
}

impl Record {
    pub fn reset(&mut self, line: u32) {
        self.line = line;
        self.text.clear();
        self.cells.clear();
    }

    pub fn push(&mut self, cell: &str) {
        let start = self.text.len() as u32;
        self.text.push_str(cell);
        self.cells.push((start, self.text.len() as u32));
    }

    /// The trimmed cell, which is empty past the end of a short row.
    #[inline]
    pub fn get(&self, column: usize) -> &str {
        let Some(&(start, end)) = self.cells.get(column) else { return "" };
        let cell = &self.text[start as usize..end as usize];
        match cell.as_bytes() {
            [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => cell,
            _ => trimmed(cell),
        }
    }

    /// As [`Record::get`], for the cells of every row of a large file: bytes are quicker to slice.
    #[inline(always)]
    pub fn bytes(&self, column: usize) -> &[u8] {
        let Some(&(start, end)) = self.cells.get(column) else { return &[] };
        match &self.text.as_bytes()[start as usize..end as usize] {
            [first, .., last] if !(first.is_ascii_graphic() && last.is_ascii_graphic()) => self.trimmed_bytes(column),
            [only] if !only.is_ascii_graphic() => self.trimmed_bytes(column),
            cell => cell,
        }
    }

    #[cold]
    fn trimmed_bytes(&self, column: usize) -> &[u8] {
        self.get(column).as_bytes()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        (0..self.cells.len()).map(|column| self.get(column))
    }

    /// The number of cells up to the last one that is filled.
    pub fn width(&self) -> usize {
        self.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn filled(&self) -> usize {
        self.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// Pasted cells bring invisible characters, and concatenated files bring byte-order marks.
#[cold]
fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}'))
}

/// A spreadsheet's error values begin with `#` too, but they stand in rows of data.
#[inline]
pub(super) fn is_comment(start: &str) -> bool {
    start.starts_with('#')
        && !["#N/A", "#NV", "#REF!", "#NAME?", "#VALUE!"].iter().any(|error| start.starts_with(error))
}
