use serde::{Deserialize, Serialize};

/// A table that a plugin wants from `--reference`, and how to read it. The file is named as the table, with `_hg19` or
/// `_hg38` after that if it holds for one genome build, and has a column `gene`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reference {
    pub name: String,
    /// Columns that are text even where their values look like numbers. Any other is float64 if its first values do.
    pub text_columns: Vec<String>,
    /// Of a gene's rows only one is kept: that under its surest name, and of those the first.
    pub one_row_per_gene: bool,
}

impl Reference {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn text_columns(self, names: &[&str]) -> Self {
        Self { text_columns: names.iter().map(|&name| name.into()).collect(), ..self }
    }

    pub fn one_row_per_gene(self) -> Self {
        Self { one_row_per_gene: true, ..self }
    }
}
