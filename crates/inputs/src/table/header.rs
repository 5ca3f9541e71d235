//! Finds the header among a file's first rows, below any title.

use super::record::{Record, is_comment};
use super::vocabulary::{is_column_name, key, other_end};
use crate::number::{DecimalMark, NumberError, is_digits, parse_number};

/// How far down a header may be, not counting comments and blank rows.
pub(super) const SEARCHED_ROWS: usize = 20;

/// Where a table begins among the first rows of its file.
pub(super) struct Start {
    /// The header, or else the first row of data.
    pub row: usize,
    pub is_header: bool,
}

pub(super) fn is_number(cell: &str) -> bool {
    !matches!(parse_number(cell, DecimalMark::Unknown), Ok(None) | Err(NumberError::Text))
}

/// `rows` has no blank rows, and of each run of comments only the last, which may be a header.
pub(super) fn find(rows: &[Record]) -> Start {
    let data: Vec<&Record> = rows.iter().filter(|row| !is_comment(row.get(0))).collect();
    let width = usual(data.iter().map(|row| row.width()));
    let filled = usual(data.iter().map(|row| row.filled()));

    let mut best = (0, 0);
    for (index, row) in rows.iter().enumerate().take(SEARCHED_ROWS) {
        let fits = if is_comment(row.get(0)) {
            data.is_empty() || row.width() == width || (row.width() > width && width > 2) || row.get(0) == "#"
        } else {
            // R leaves the column of row names out of the header.
            row.filled() > 1 || filled <= 2
        };
        let names = if fits { known_names(row, &rows[index + 1..]) } else { 0 };
        if names > best.0 {
            best = (names, index);
        }
        // Below two rows of data, a word such as "score" is data too.
        if best.0 > 0 && index > best.1 + 1 {
            break;
        }
    }
    if best.0 > 0 {
        return Start { row: best.1, is_header: true };
    }

    let is_title = |row: &Record| is_comment(row.get(0)) || (filled > 1 && row.filled() == 1 && row.width() < width);
    let first = rows.iter().take(SEARCHED_ROWS).position(|row| !is_title(row)).unwrap_or(0);
    let is_header = rows.get(first).is_some_and(|row| stands_out(row, &rows[first + 1..]));
    Start { row: first, is_header }
}

/// The most frequent value, and of equally frequent ones the largest.
fn usual(values: impl Iterator<Item = usize>) -> usize {
    let mut values: Vec<usize> = values.collect();
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0, |run| run[0])
}

/// How many of a row's cells are known names of columns.
fn known_names(row: &Record, below: &[Record]) -> usize {
    let repeats_below = |column: usize| below.first().is_some_and(|next| next.get(column) == row.get(column));
    let names = row.iter().enumerate().filter(|&(column, cell)| is_column_name(cell) && !repeats_below(column)).count();
    let keys: Vec<String> = row.iter().take(200).map(key).collect();
    let names_ends = keys.iter().enumerate().any(|(column, name)| {
        // `gene1 gene2` is an edge if `gene3` follows.
        let stem = name.trim_end_matches('1');
        let is_sibling = |next: &Record| {
            key(next.get(column)).strip_prefix(stem).is_some_and(is_digits) && next.get(column) != row.get(column)
        };
        other_end(name).is_some_and(|other| keys.contains(&other)) && !below.iter().take(5).any(is_sibling)
    });
    // One familiar word among numbers is a row of data.
    if names == 1 && !names_ends && row.iter().skip(1).any(is_number) && !counts_columns(row) {
        return 0;
    }
    names + 2 * usize::from(names_ends)
}

/// Whether a row without any known name is a header all the same.
fn stands_out(row: &Record, below: &[Record]) -> bool {
    let numbers_below = |column: usize| below.iter().filter(|row| is_number(row.get(column))).count();
    let is_word = |cell: &str| parse_number(cell, DecimalMark::Unknown) == Err(NumberError::Text);
    let words_over_numbers =
        row.iter().enumerate().any(|(column, cell)| is_word(cell) && 2 * numbers_below(column) > below.len());
    let numbers_over_words = (0..row.width()).any(|column| is_number(row.get(column)) && numbers_below(column) == 0);
    let is_r_default = row.iter().filter(|cell| !cell.is_empty()).map(key).take(2).eq(["v1", "v2"])
        && row.get(0) != "v1"
        || (row.filled() == 1 && row.iter().any(|cell| cell == "x"));
    (words_over_numbers && !row.iter().any(is_number))
        || (!below.is_empty() && numbers_over_words && counts_columns(row))
        || is_r_default
}

/// Whether a row's numbers are 0, 1, 2, …, as pandas names columns.
fn counts_columns(row: &Record) -> bool {
    row.iter().filter(|cell| is_number(cell)).enumerate().all(|(index, cell)| cell.parse() == Ok(index))
}

/// Whether the rows are one cell longer than the header, as R's `write.table` leaves them.
pub(super) fn omits_row_names<'a>(header: &Record, mut rows: impl Iterator<Item = &'a Record> + Clone) -> bool {
    let columns = header.cells.len();
    let all_longer =
        rows.clone().all(|row| row.cells.len() == columns + 1) && rows.clone().any(|row| row.width() > columns);
    // `TP53,0,05` under `gene,p` is a decimal comma instead.
    all_longer
        && !(super::vocabulary::names_genes(header.get(0))
            && rows.all(|row| !is_number(row.get(0)) && is_number(row.get(1))))
}
