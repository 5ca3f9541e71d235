//! The columns that `--by` and `--where` name, which a table of samples or a MAF may have.

use oncoprop_checks::Division;
use oncoprop_checks::words::key;

use crate::error::{listed, quoted};
use crate::number::is_missing;
use crate::{Error, Result, Table};

/// What a file's columns are called, and where it has each of [`Division::columns`].
#[derive(Debug, Clone, Default)]
pub(crate) struct Header {
    names: Vec<String>,
    pub places: Vec<Option<usize>>,
}

impl Header {
    pub fn of(table: &Table, division: &Division) -> Self {
        let places: Vec<_> = division.columns().map(|(_, name)| table.column(&[name])).collect();
        Self { names: if places.is_empty() { Vec::new() } else { table.columns().to_vec() }, places }
    }

    /// Notes that a later header of the same file has these columns.
    pub fn add(&mut self, other: &Self) {
        if self.places.is_empty() {
            self.clone_from(other);
        }
        self.places.iter_mut().zip(&other.places).for_each(|(own, other)| *own = own.or(*other));
    }
}

/// Where a column's values are taken from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Samples,
    Cohort,
    Mutations,
}

/// For each of [`Division::columns`]. A table of samples goes first.
pub(crate) fn sources<'a>(
    division: &Division,
    tables: &'a [Header],
    mafs: impl Iterator<Item = &'a Header> + Clone,
) -> Result<Vec<Source>> {
    let source = |(place, (flag, name)): (usize, (&str, &str))| {
        let has = |header: &Header| header.places.get(place).is_some_and(Option::is_some);
        if tables.iter().any(has) {
            return Ok(Source::Samples);
        } else if key(name) == "cohort" {
            return Ok(Source::Cohort);
        } else if mafs.clone().any(has) {
            return Ok(Source::Mutations);
        }
        let names = |headers: &mut dyn Iterator<Item = &Header>| {
            listed(headers.flat_map(|it| &it.names).map(|it| quoted(it)), 40)
        };
        let (cause, advice) = match tables.is_empty() {
            true => (
                format!(
                    "the mutations have no column {}; theirs are {}",
                    quoted(name),
                    names(&mut mafs.clone().take(1))
                ),
                "Correct the name, give a table that has it with --samples, or say `cohort` for the files' own names",
            ),
            false => (
                format!(
                    "neither the table of samples nor the mutations have a column {}; the table has {}",
                    quoted(name),
                    names(&mut tables.iter())
                ),
                "Correct the name",
            ),
        };
        Err(Error::new(flag, cause, advice))
    };
    division.columns().enumerate().map(source).collect()
}

/// None for a blank, and for what TCGA and the GDC write in its place. `None` is a value, as of a prior treatment, and
/// only its column shows whether a dash is one.
pub(crate) fn of_cell(cell: &str) -> Option<&str> {
    const BLANKS: [&str; 7] =
        ["not available", "not applicable", "not evaluated", "not reported", "[unknown]", "[discrepancy]", "'--"];
    let cell = cell.trim();
    let is_blank =
        [cell, cell.trim_matches(['[', ']'])].iter().any(|it| BLANKS.iter().any(|own| own.eq_ignore_ascii_case(it)));
    match cell {
        "-" | "–" | "−" => Some("-"),
        _ => (cell.eq_ignore_ascii_case("none") || !(is_blank || is_missing(cell))).then_some(cell),
    }
}
