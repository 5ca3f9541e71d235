//! The least that a cohort must have for its drivers to be told from its passengers.

/// With a coding mutation.
pub const PATIENTS: usize = 5;
/// That alter a protein.
pub const MUTATIONS: usize = 20;
/// Fewer mutated genes than this show no passenger rate.
pub const GENES: usize = 15;
