//! The groups of `--by`, each a checked cohort of its own.

use arrow_array::RecordBatch;

use crate::Finding;

#[derive(Debug)]
pub struct Groups {
    /// The column that names them.
    pub by: String,
    /// At least two, in the order of their names.
    pub groups: Vec<Group>,
    /// Those that were left out, each with its number of samples.
    pub small: Vec<(String, usize)>,
}

#[derive(Debug)]
pub struct Group {
    /// As the user wrote it, and so not fit for a path.
    pub name: String,
    /// What its samples would give if they were the only ones.
    pub cohort: Tables,
    /// The cohort's panels, of which an inferred one also has the genes that only other groups show to be on it.
    pub shared_panels: Option<RecordBatch>,
}

/// A checked cohort. The fields are as in a [`Study`](crate::Study).
#[derive(Debug, Clone)]
pub struct Tables {
    pub mutations: RecordBatch,
    pub patients: RecordBatch,
    pub panels: Option<RecordBatch>,
    pub findings: Vec<Finding>,
}
