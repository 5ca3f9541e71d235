//! From a study to a ranking, as a plain library.
//!
//! A [`Plan`] is a recipe whose plugins have been found. [`Plan::rank`] takes [`Inputs`] through the stages, each of
//! which reads the earlier ones' results and gives a value of its own:
//!
//! | Stage | Gives |
//! |---|---|
//! | Evidence | [`Extracted`], the tables of the recipe's steps; then a table of features, with the embedding |
//! | Scorer | A score and a call for each gene: [`Learned`] from labels, a prior times a test of the cohort, or from [`saved`] models |
//! | Evaluation | Measures on held-out genes, for a scorer that has any |
//! | Explanation | The reasons for each gene's score |
//! | Output | A [`Folder`](oncoprop_report::Folder) of files, in memory |
//!
//! A [`Runner`] does the computing. It reaches the world only through [`Cache`], [`Progress`] and [`Embedder`].
//!
//! ```
#![doc = include_str!("../examples/rank.rs")]
//! ```

mod check;
mod evaluation;
mod evidence;
mod explanation;
mod extract;
mod inputs;
mod methods;
mod output;
mod rank;
mod references;
mod runner;
mod scorer;
mod shard;
#[cfg(test)]
mod tests;

pub use check::check;
pub use evaluation::Metric;
pub use evidence::embedding::{self, Embedder};
pub use evidence::extracted::Extracted;
pub use extract::Extraction;
pub use inputs::{Given, Imports, Inputs};
pub use methods::Method;
pub use rank::{Candidate, Plan, Ranked, Summary};
pub use runner::{Cache, Journal, Memory, Progress, Runner, lock};
pub use scorer::drivers::{AtlasBuild, LoadedAtlas};
pub use scorer::learned::Learned;
pub use scorer::saved;
pub use shard::{Shard, Stage};
