//! Tables that do not keep to one separator.

use super::Table;
use super::record::{Record, Records, is_comment};
use super::split::split_quoted;
use super::vocabulary::{is_column_name, names_genes};
use super::{header, header::Header};
use crate::{Error, Result};

const SEPARATORS: [(u8, &str); 5] =
    [(b'\t', "tabs"), (b',', "commas"), (b';', "semicolons"), (b'|', "bars"), (b' ', "spaces")];

/// Splits a header that was typed or pasted above rows with another separator. It would pass for a title.
pub(super) fn mend_header(name: &str, rows: &mut [Record]) -> Result<()> {
    let cells = header::usual(rows.iter().filter(|row| !is_comment(row.get(0))).map(|row| row.cells.len()));
    let start = header::find(rows, &[]);
    let has_known = start.header == Header::Known;
    if has_known && header::heads_mutations(&rows[start.row]) && rows[start.row].cells.len() + 1 >= cells {
        return Ok(());
    }
    for row in rows.iter_mut().take(header::SEARCHED_ROWS.min(start.row + 1)) {
        for (separator, plural) in SEPARATORS {
            let split = resplit(row, separator);
            let names = split.iter().filter(|cell| is_column_name(cell)).count();
            // Spaces also part the words of a title, such as "Significant genes".
            let is_named = names > usize::from(separator == b' ') || (cells > 2 && names_genes(split.get(0)));
            let is_alone = !has_known && row.filled() == 1 && !is_comment(row.get(0));
            let heads_mutations = header::heads_mutations(&split) && split.width() > row.width();
            if cells > 1 && split.cells.len() == cells && (heads_mutations || (is_alone && is_named)) {
                *row = split;
                return Ok(());
            }
            if heads_mutations && names > 1 && !has_known {
                let cause = format!(
                    "the header's {} names are separated by {plural}, but its rows have {cells} cells and another separator",
                    split.cells.len()
                );
                return Err(Error::new(name, cause, "Separate the header and the rows alike, with tabs").at(row.line));
            }
        }
    }
    Ok(())
}

/// The row with each of its cells split at `separator`.
fn resplit(row: &Record, separator: u8) -> Record {
    let (mut split, mut parts) = (Record { line: row.line, ..Record::default() }, Record::default());
    for cell in row.iter() {
        split_quoted(cell, separator, true, &mut parts);
        parts.iter().for_each(|part| split.push(part));
    }
    split
}

impl Table {
    /// Takes spaces and tabs alike for separators, if that gives every one of the first rows two words, or every one
    /// three. HotNet's files are written so.
    pub(crate) fn split_at_blanks(mut self) -> Self {
        let words: Vec<Record> = self.preview.iter().map(words).collect();
        let is_even = [2, 3].iter().any(|&count| words.iter().all(|row| row.cells.len() == count));
        let gains = words.iter().zip(&self.preview).any(|(words, row)| words.cells.len() > row.filled());
        if self.columns.is_empty() && self.format == "text" && is_even && gains {
            self.preview = words.into();
            self.rest = Box::new(Words(self.rest));
        }
        self
    }
}

fn words(row: &Record) -> Record {
    let mut words = Record { line: row.line, ..Record::default() };
    row.iter().flat_map(str::split_whitespace).for_each(|word| words.push(word));
    words
}

struct Words(Box<dyn Records>);

impl Records for Words {
    fn read(&mut self, record: &mut Record) -> Result<bool> {
        let is_read = self.0.read(record)?;
        *record = words(record);
        Ok(is_read)
    }
}
