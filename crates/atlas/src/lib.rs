//! The atlas: what open data says of each gene before a cohort is seen. `docs/atlas.md` describes it.
//!
//! It keeps each of its cohorts apart, so that a [`View`] can leave out those that share patients with the user's.

mod build;
mod content;
mod file;
mod known;
mod missense;
mod overlap;
mod prior;
mod view;

pub use build::build;
pub use content::Content;
pub use file::{About, Atlas, Source};
pub use prior::{Belief, Prior};
pub use view::View;
