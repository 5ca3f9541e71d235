//! What the numbers in a column of evidence are.

use std::collections::HashMap;

use arrow_schema::{DataType, Field};
use serde::{Deserialize, Serialize};

/// The field metadata that marks P-values in Arrow and Parquet files.
const MARK: (&str, &str) = ("kind", "p_value");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    PValue,
    /// Higher is stronger evidence.
    Score,
}

impl Kind {
    pub fn of(field: &Field) -> Self {
        if field.metadata().get(MARK.0).is_some_and(|kind| kind == MARK.1) { Self::PValue } else { Self::Score }
    }

    /// A nullable column of numbers of this kind.
    pub fn field(self, name: &str) -> Field {
        let field = Field::new(name, DataType::Float64, true);
        match self {
            Self::PValue => field.with_metadata(HashMap::from([(MARK.0.to_owned(), MARK.1.to_owned())])),
            Self::Score => field,
        }
    }
}
