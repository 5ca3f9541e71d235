//! Gene networks and the MoPro embedding.

mod graph;
pub mod mopro;

pub use graph::{Graph, gene_order};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the network needs a {1} column `{0}` without nulls")]
    Column(&'static str, &'static str),
    #[error("the edge between {a} and {b} has the weight {weight}; a weight must be a finite number, 0 or more")]
    Weight { a: String, b: String, weight: f64 },
    #[error("an embedding takes at most {} hops and {} steps", mopro::MOST_HOPS, mopro::MOST_STEPS)]
    Reach,
    #[error(
        "{genes} genes by {columns} columns pass the limit of {} values; use fewer scores, hops or steps",
        mopro::MOST_CELLS
    )]
    TooLarge { genes: usize, columns: usize },
    #[error("the scores or edge weights are so large that their moments overflow; rescale them")]
    Overflow,
    /// The table of this name cannot be embedded.
    #[error("{1}")]
    Table(&'static str, String),
    #[error("cancelled")]
    Cancelled,
}
