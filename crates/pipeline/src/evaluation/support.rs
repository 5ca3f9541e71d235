//! Which genes the cohort speaks for by itself, whatever the learned score.

use oncoprop_genome::Cohort;
use oncoprop_selection::altered_patients;
use oncoprop_tables::column::Kind;

use crate::evidence::{Column, Evidence};

pub struct Support {
    /// For each gene, whether any tumour alters its protein.
    pub altered: Vec<bool>,
    /// Whether, besides, a test of its own mutations calls it. Such a test sees no label and no other gene's evidence.
    pub supported: Vec<bool>,
    /// The steps that are such tests.
    pub tests: Vec<String>,
}

impl Support {
    pub fn of(evidence: &Evidence, cohort: &Cohort) -> Self {
        let is_test = |column: &&Column| {
            let is_own = column.lineage.has_data() && !column.lineage.spread && column.by_split.is_none();
            is_own && column.kind == Kind::PValue && column.origin.step().is_some()
        };
        let tests = evidence.columns.iter().filter(is_test);
        let (tests, calls): (Vec<_>, Vec<_>) =
            tests.filter_map(|test| Some((test.origin.step()?.to_owned(), test.called.as_ref()?))).unzip();
        let altered: Vec<bool> = evidence.genes.iter().map(|gene| altered_patients(cohort.of(gene)) > 0).collect();
        let supported = (0..altered.len()).map(|row| altered[row] && calls.iter().any(|own| own[row])).collect();
        Self { altered, supported, tests }
    }
}
