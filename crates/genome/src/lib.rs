//! Effects, codons, substitution types, site counts and the typed cohort, each defined once.

pub mod amino_acids;
pub mod bases;
mod change;
mod coding;
pub mod codons;
mod cohort;
pub mod coverage;
mod effect;
pub mod fewest;
mod rates;
pub mod references;
pub mod sites;

pub use change::{ByType, Change, TYPE_NAMES, dot};
pub use coding::Coding;
pub use cohort::{Cohort, Mutation, Reads, Word, by_patient};
pub use coverage::{Coverage, Reach};
pub use effect::{ByClass, Effect};
pub use rates::{Groups, Pseudocounts, type_rates};
pub use sites::Sites;
