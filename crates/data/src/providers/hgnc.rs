//! HGNC's complete set, cut down to the columns that name a gene.

use oncoprop_base::Result;

use super::{MOST_BYTES, for_rows, require_last_line};
use crate::pull::{Derived, Pull};

const ADDRESS: &str = "https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt";
const COLUMNS: [&str; 9] = [
    "hgnc_id",
    "symbol",
    "locus_group",
    "status",
    "alias_symbol",
    "prev_symbol",
    "entrez_id",
    "ensembl_gene_id",
    "uniprot_ids",
];

pub fn pull(pull: &mut Pull) -> Result<Derived> {
    let (source, answer) = pull.download(ADDRESS, MOST_BYTES)?;
    require_last_line(&source)?;
    let mut sheet = pull.sheet("hgnc_complete_set.tsv", "symbols", &COLUMNS)?;
    for_rows(&source, COLUMNS, |cells, _| sheet.row(cells))?;
    Derived::new(answer.day(), [sheet])
}
