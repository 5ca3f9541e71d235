//! Reactome's human pathways.

use oncoprop_base::{Error, Result};
use oncoprop_inputs::Table;

use super::MOST_BYTES;
use crate::archive::unzip;
use crate::pull::{Derived, Pull};

const ADDRESS: &str = "https://reactome.org/download/current/ReactomePathways.gmt.zip";

pub fn pull(pull: &mut Pull) -> Result<Derived> {
    let (archive, answer) = pull.download(ADDRESS, MOST_BYTES)?;
    let source = unzip(&archive, "ReactomePathways.gmt", pull.scratch()?)?;
    let mut table = Table::open_without_header(&source, None).map_err(Error::failed)?;
    let mut sheet = pull.sheet("reactome.gmt", "gene_sets", &[])?;
    while let Some(row) = table.next_row().map_err(Error::failed)? {
        // A name, a stable identifier, and genes.
        if row.get(1).starts_with("R-HSA-") && row.width() > 2 {
            sheet.row(row.cells())?;
        }
    }
    Derived::new(answer.day(), [sheet])
}
