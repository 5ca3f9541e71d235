//! Finds the header among a file's first rows, below any title.

use super::record::{Record, is_comment};
use super::vocabulary::{is_column_name, is_of_mutations, key, other_end};
use crate::number::{DecimalMark, NumberError, is_digits, parse_number};

/// How far down a header may be, not counting comments and blank rows.
pub(super) const SEARCHED_ROWS: usize = 20;

/// Where a table begins among the first rows of its file.
pub(super) struct Start {
    /// The header, or else the first row of data.
    pub row: usize,
    pub header: Header,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Header {
    /// It has names that columns are known by.
    Known,
    /// It only differs from the rows below.
    Guessed,
    Absent,
}

pub(super) fn is_number(cell: &str) -> bool {
    !matches!(parse_number(cell, DecimalMark::Unknown), Ok(None) | Err(NumberError::Text))
}

/// `rows` has no blank rows, and of each run of comments only the last, which may be a header. `named` are the
/// columns that the user has named.
pub(super) fn find(rows: &[Record], named: &[&str]) -> Start {
    if let Some(row) = rows.iter().take(SEARCHED_ROWS).position(heads_vcf) {
        return Start { row, header: Header::Known };
    }
    let data: Vec<&Record> = rows.iter().filter(|row| !is_comment(row.get(0))).collect();
    let width = usual(data.iter().map(|row| row.width()));
    let filled = usual(data.iter().map(|row| row.filled()));

    let mut best = (0, 0);
    for (index, row) in rows.iter().enumerate().take(SEARCHED_ROWS) {
        // Below a MAF's header and first row, another header is a second file's, however many names it has.
        if best.0 > 2 && index > best.1 + 1 && heads_mutations(&rows[best.1]) {
            break;
        }
        let fits = if is_comment(row.get(0)) {
            let cells = row.cells.len() - usize::from(row.get(0) == "#");
            data.is_empty() || row.width() == width || data.iter().all(|row| row.cells.len() == cells)
        } else {
            // A lone word is a title, except over two columns, where R leaves the row names out of the header.
            row.filled() > 1 || filled <= 2
        };
        let names = if fits { known_names(row, rows) } else { 0 };
        if names > best.0 {
            best = (names, index);
        }
        // Below two rows of data, a word such as "score" is data too.
        if best.0 > 1 && index > best.1 + 1 {
            break;
        }
    }
    // A row of data may say "gene", but it has fewer of the user's names than the header.
    let keys: Vec<String> = named.iter().filter(|name| !is_digits(name)).map(|name| key(name)).collect();
    let count_named = |row: &Record| keys.iter().filter(|name| row.iter().any(|cell| key(cell) == **name)).count();
    let most_named = (0..rows.len().min(SEARCHED_ROWS)).rev().map(|row| (count_named(&rows[row]), row));
    best = most_named.max_by_key(|&(names, _)| names).filter(|&(names, _)| names > best.0).unwrap_or(best);
    if best.0 > 0 {
        return Start { row: best.1, header: Header::Known };
    }

    let is_title = |row: &Record| is_comment(row.get(0)) || (filled > 1 && row.filled() == 1 && row.width() < width);
    let first = rows.iter().take(SEARCHED_ROWS).position(|row| !is_title(row)).unwrap_or(0);
    let is_header = rows.get(first).is_some_and(|row| stands_out(row, &rows[first + 1..]));
    Start { row: first, header: if is_header { Header::Guessed } else { Header::Absent } }
}

/// The most frequent value, and of equally frequent ones the largest.
pub(super) fn usual(values: impl Iterator<Item = usize>) -> usize {
    let mut values: Vec<usize> = values.collect();
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0, |run| run[0])
}

pub(super) fn heads_vcf(row: &Record) -> bool {
    let names = [row.get(0).trim_start_matches('#'), row.get(1), row.get(7), row.get(8)];
    matches!(names, ["CHROM", "POS", "INFO", "FORMAT" | ""])
}

pub(super) fn heads_mutations(row: &Record) -> bool {
    row.iter().any(|cell| is_of_mutations(&key(cell)))
}

/// How many of a row's cells are known names of columns.
fn known_names(row: &Record, rows: &[Record]) -> usize {
    // Files that were joined end to end repeat their header, and MAFs may change its columns.
    let is_header = |other: &Record| other.iter().eq(row.iter()) || heads_mutations(other);
    let others: Vec<&Record> = rows.iter().filter(|other| !is_header(other) && !is_comment(other.get(0))).collect();
    let others = others.iter().copied();
    // A column of kinds may say "gene" or "protein" in many rows.
    let is_name =
        |&(column, cell): &(usize, &str)| is_column_name(cell) && others.clone().all(|other| other.get(column) != cell);
    let names: Vec<&str> = row.iter().enumerate().filter(is_name).map(|(_, cell)| cell).collect();
    let keys: Vec<String> = row.iter().take(200).map(key).collect();
    let names_ends = keys.iter().zip(row.iter()).any(|(key, cell)| {
        other_end(key).is_some_and(|other| keys.contains(&other)) && !is_one_of_series(cell, others.clone())
    });
    match names[..] {
        // P has been a gene's symbol, and one familiar word among numbers is a row of data.
        ["P" | "p"] if !names_ends => 0,
        [_] if !names_ends && row.iter().skip(1).any(is_number) && !counts_columns(row) => 0,
        _ => names.len() + 2 * usize::from(names_ends),
    }
}

/// Whether other rows have names like this one: `gene1 gene2` is an edge, not a header, if `gene3` follows.
fn is_one_of_series<'a>(cell: &str, mut others: impl Iterator<Item = &'a Record>) -> bool {
    let is_alike = |other: &str, stem: &str| other.strip_prefix(stem).is_some_and(is_digits);
    cell.strip_suffix('1').is_some_and(|stem| others.any(|row| row.iter().any(|other| is_alike(other, stem))))
}

/// Whether a row without any known name is a header all the same.
fn stands_out(row: &Record, below: &[Record]) -> bool {
    let numbers_below = |column: usize| below.iter().filter(|row| is_number(row.get(column))).count();
    let is_word =
        |cell: &str| parse_number(cell, DecimalMark::Unknown) == Err(NumberError::Text) && !cell.starts_with('#');
    let words_over_numbers =
        row.iter().enumerate().any(|(column, cell)| is_word(cell) && 2 * numbers_below(column) > below.len());
    let numbers_over_words = (0..row.width()).any(|column| is_number(row.get(column)) && numbers_below(column) == 0);
    let is_made_up_by_r = match row.iter().filter(|cell| !cell.is_empty()).take(2).collect::<Vec<_>>()[..] {
        ["x"] => true,
        [first @ ("V1" | "X1"), ..] => !is_one_of_series(first, below.iter()),
        _ => false,
    };
    (words_over_numbers && !row.iter().any(is_number))
        || (!below.is_empty() && numbers_over_words && counts_columns(row))
        || is_made_up_by_r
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
    // ANNOVAR has one name for all that it copies, and `TP53,0,05` under `gene,p` is a decimal comma.
    all_longer
        && header.iter().next_back() != Some("Otherinfo")
        && !(super::vocabulary::names_genes(header.get(0))
            && rows.all(|row| !is_number(row.get(0)) && is_number(row.get(1))))
}
