//! Splits, tuning and metrics.
//!
//! Genes are row numbers here. A [`Split`] says which rows a model may learn from, and every step that looks at a label
//! is given those rows alone.

pub mod bootstrap;
pub mod crossfit;
mod matching;
pub mod metrics;
mod sampling;
mod splits;
pub mod stacking;
mod tuning;

pub use matching::Matching;
pub use splits::{
    Balanced, FEWEST_POSITIVES, Plan, Population, PositiveUnlabeled, Split, given_folds, measured, scoring,
};
pub use tuning::{CallRule, Features, Fit, Trial, Tuner};
