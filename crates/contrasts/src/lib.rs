//! Genes that differ between groups of tumours, and pairs that exclude each other or occur together.
//!
//! Both tests count patients, and only those in whom a gene was sequenced. `docs/groups.md` describes them.

pub mod differences;
pub mod pairs;
mod tumours;

pub use differences::Difference;
pub use pairs::Pair;
pub use tumours::Tumours;
