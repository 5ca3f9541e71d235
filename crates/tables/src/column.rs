//! What a column of evidence is, and where it came from.

use arrow_schema::Schema;
pub use oncoprop_base::Kind;

/// The names of the columns that hold P-values.
pub fn p_values(schema: &Schema) -> Vec<String> {
    schema.fields().iter().filter(|field| Kind::of(field) == Kind::PValue).map(|field| field.name().clone()).collect()
}

#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    /// The user's `--scores`.
    Scores,
    /// The user's `--features`.
    Features,
    /// The number of neighbours in the main network.
    Degree,
    /// The recipe's step of this name.
    Step(String),
    Embedding(Embedded),
}

/// A column's place in an embedding.
#[derive(Debug, Clone, PartialEq)]
pub struct Embedded {
    /// The column that was embedded.
    pub score: String,
    /// The shell that it describes, or 0 for the gene's own score.
    pub hop: usize,
    /// How often it was averaged over neighbours.
    pub step: usize,
    /// The position of its path rule among those that the recipe tries.
    pub path: usize,
}

impl Origin {
    /// The name by which a recipe selects all columns of this origin.
    pub fn group(&self) -> &str {
        match self {
            Self::Scores => "scores",
            Self::Features => "features",
            Self::Degree => "degree",
            Self::Step(name) => name,
            Self::Embedding(_) => "embedding",
        }
    }

    pub fn step(&self) -> Option<&str> {
        if let Self::Step(name) = self { Some(name) } else { None }
    }

    pub fn embedded(&self) -> Option<&Embedded> {
        if let Self::Embedding(place) = self { Some(place) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn p_values_carry_the_documented_mark() {
        let fields = [Kind::Score.field("heat"), Kind::PValue.field("p")];
        assert!(
            fields[0].metadata().is_empty() && fields[1].metadata().get("kind").is_some_and(|kind| kind == "p_value")
        );
        assert_eq!(p_values(&Schema::new(fields.to_vec())), ["p"]);
    }
}
