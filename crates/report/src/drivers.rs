//! What a `drivers` run says: its genes and its summary, as types, in words and as a page.

mod gene;
mod page;
mod summary;
mod words;

pub use gene::{Counts, Excess, Gene, Tally};
pub use page::Page;
pub use summary::{Cohort, Rule, Summary};
pub use words::Statement;
