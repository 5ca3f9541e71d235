//! The standard reference tables, which the built-in methods declare and `data pull` derives.

use oncoprop_base::Reference;

/// Text in any of them, even where every value is a number.
const TEXT_COLUMNS: [&str; 7] = ["chr", "strand", "uniprot", "disorder", "sequence", "residue", "domain"];

fn table(name: &str) -> Reference {
    Reference::new(name).text_columns(&TEXT_COLUMNS)
}

pub fn site_counts() -> Reference {
    table("site_counts").one_row_per_gene()
}

pub fn gene_covariates() -> Reference {
    table("gene_covariates").one_row_per_gene()
}

pub fn proteins() -> Reference {
    table("proteins").one_row_per_gene()
}

pub fn phosphosites() -> Reference {
    table("phosphosites")
}

pub fn kinase_domains() -> Reference {
    table("kinase_domains")
}

pub fn standard() -> [Reference; 5] {
    [site_counts(), gene_covariates(), proteins(), phosphosites(), kinase_domains()]
}

/// How to read a table of which a plugin says only the name.
pub fn undeclared(name: &str) -> Reference {
    standard().into_iter().find(|table| table.name == name).unwrap_or_else(|| Reference::new(name))
}
