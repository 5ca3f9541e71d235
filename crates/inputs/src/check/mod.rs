//! The checks of names, scores and features. Each refuses what it cannot mend, and adds to [`Study::checks`].

mod leaks;
mod names;
mod old_symbols;
mod scores;
mod species;

pub(crate) use leaks::{is_learned, is_ranking};
pub(crate) use scores::{Spread, judge_nameless};
pub use scores::{TESTED_GENES, are_miscalibrated, lists_only_significant};

use crate::ledger::Ledger;
use crate::{Check, Finding, Role, Study};

impl Study {
    /// Whether the user has turned this check off.
    pub fn skips(&self, check: Check) -> bool {
        self.skipped_checks.contains(&check)
    }

    /// Adds a finding, unless several files have led to the same one.
    pub(crate) fn found(&mut self, finding: Finding) {
        if !self.checks.contains(&finding) {
            self.checks.push(finding);
        }
    }

    /// Whether a check is to be made. If not, that is its finding.
    pub(crate) fn makes(&mut self, check: Check) -> bool {
        if self.skips(check) {
            self.found(check.skipped());
        }
        !self.skips(check)
    }

    /// Takes over what the readers found, and says so if the labels needed nothing.
    pub(crate) fn collect_findings(&mut self) {
        let findings: Vec<Finding> = self.ledgers.iter_mut().flat_map(|ledger| ledger.findings.drain(..)).collect();
        let has_mended_labels = findings.iter().any(|finding| finding.check == Check::Labels);
        findings.into_iter().for_each(|finding| self.found(finding));
        if let Some(count) = self.labels.as_ref().map(Vec::len)
            && self.makes(Check::Labels)
            && !has_mended_labels
        {
            self.found(Check::Labels.passed(format!("None of the {count} labels is marked as not being a driver.")));
        }
    }
}

/// The way past a refusal, to end its advice.
fn or_skip(advice: &str, check: Check) -> String {
    format!("{advice}. To go on all the same, pass --skip-check {check}")
}

/// What a finding calls an input. MAFs are often named after patients.
fn subject(ledger: &Ledger) -> &str {
    if ledger.role == Role::Mutations { "the mutations" } else { &ledger.name }
}
