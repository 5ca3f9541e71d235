//! Gene networks and the MoPro embedding.

mod graph;

pub use graph::{Graph, gene_order};

/// Something wrong with the caller's input.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the network needs a {1} column `{0}` without nulls")]
    Column(&'static str, &'static str),
    #[error("the edge between {a} and {b} has the weight {weight}; a weight must be a finite number, 0 or more")]
    Weight { a: String, b: String, weight: f64 },
}
