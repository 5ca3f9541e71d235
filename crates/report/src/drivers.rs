//! What a `drivers` run says: its genes and its summary, as types, in words and as a page.

mod gene;
mod groups;
mod page;
mod summary;
mod words;

pub use gene::{Counts, Excess, Gene, Tally};
pub use groups::{Group, Groups, folders};
pub use oncoprop_contrasts::Pair;
pub use page::Page;
pub use summary::{Cohort, Rule, Summary};
pub use words::Statement;
