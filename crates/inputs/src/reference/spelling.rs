//! The optional columns of the standard tables. A method would take a misspelled one to be absent.

use crate::error::quoted;
use crate::table::vocabulary::key;
use crate::{Result, Table};

const OPTIONAL: [(&str, &[&str]); 4] = [
    ("proteins", &["disorder"]),
    ("phosphosites", &["residue", "n_compendia"]),
    ("site_counts", &["cds_st", "cds_end"]),
    (
        "gene_covariates",
        &[
            "expression_CCLE",
            "replication_time",
            "noncoding_mutation_rate",
            "local_GC_content",
            "HiC_compartment",
            "local_gene_density",
        ],
    ),
];

/// Each column's name, as the methods spell it if only case and punctuation differ. A near miss is refused.
pub(super) fn column_names(name: &str, table: &Table) -> Result<Vec<String>> {
    let mut names = table.columns().to_vec();
    for &wanted in OPTIONAL.iter().filter(|(own, _)| *own == name).flat_map(|(_, columns)| *columns) {
        let is_near = |own: &&String| strsim::osa_distance(&key(own), &key(wanted)) <= 1 + wanted.len() / 8;
        if let Some(column) = table.column(&[wanted]) {
            names[column] = wanted.into();
        } else if let Some(near) = table.columns().iter().find(is_near) {
            let cause = format!("there is a column {} and none named `{wanted}`, which the methods use", quoted(near));
            return Err(
                table.error(cause, format!("Name it `{wanted}`, or quite otherwise if it holds something else"))
            );
        }
    }
    Ok(names)
}
