//! One module for each provider: its addresses, its layouts, and the tables that we derive from them.

mod cbioportal;
mod ensembl;
mod hgnc;
pub mod intogen;
mod reactome;
mod string;
mod uniprot;

use std::io::{Read, Seek, SeekFrom};

use oncoprop_base::{Error, Result};
use oncoprop_inputs::{Row, Source, Table};

use crate::Dataset;
use crate::archive::damaged;
use crate::pull::{Derived, Pull};

/// Several times the largest download of the starter.
const MOST_BYTES: u64 = 1 << 30;

pub(crate) fn pull(dataset: &Dataset, pull: &mut Pull) -> Result<Derived> {
    match dataset {
        Dataset::Hgnc => hgnc::pull(pull),
        Dataset::StringPhysical => string::pull(pull, &string::PHYSICAL),
        Dataset::StringFunctional => string::pull(pull, &string::FUNCTIONAL),
        Dataset::Intogen => intogen::pull(pull),
        Dataset::Reactome => reactome::pull(pull),
        Dataset::Uniprot => uniprot::pull(pull),
        Dataset::Ensembl38 => ensembl::pull(pull, &ensembl::GRCH38),
        Dataset::Ensembl37 => ensembl::pull(pull, &ensembl::GRCH37),
        Dataset::Study(id) => cbioportal::pull(pull, id),
    }
}

/// Shows `visit` these columns of each row after the first, which is the header.
fn for_rows<const N: usize>(
    source: &Source,
    names: [&str; N],
    mut visit: impl FnMut([&str; N], &Row) -> Result<()>,
) -> Result<()> {
    // What is wrong with a download is not the user's input.
    let mut table = Table::open_without_header(source, None).map_err(Error::failed)?;
    let header = table.next_row().map_err(Error::failed)?.ok_or_else(|| damaged(source, "it has no rows"))?;
    let mut columns = [0; N];
    for (column, name) in columns.iter_mut().zip(names) {
        let found = header.cells().position(|cell| cell.eq_ignore_ascii_case(name));
        *column = found.ok_or_else(|| damaged(source, format_args!("there is no column `{name}`")))?;
    }
    while let Some(row) = table.next_row().map_err(Error::failed)? {
        visit(columns.map(|column| row.get(column)), &row)?;
    }
    Ok(())
}

/// Plain text has no checksum, and a server need not state its length.
fn require_last_line(source: &Source) -> Result<()> {
    let (mut reader, mut last) = (source.reader().map_err(Error::failed)?, [0]);
    reader.seek(SeekFrom::End(-1)).and_then(|_| reader.read_exact(&mut last)).map_err(Error::failed)?;
    if last == *b"\n" { Ok(()) } else { Err(damaged(source, "it ends in the middle of a line")) }
}
