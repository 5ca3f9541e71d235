//! Whether a column of scores can be what it is taken for, judged by how its values are spread.

use super::or_skip;
use crate::frame::Column;
use crate::ledger::Ledger;
use crate::{Check, Result, Study};

/// About how many genes a tool tests in an exome.
pub const TESTED_GENES: usize = 20_000;
/// The spread of fewer values says little.
const FEWEST_VALUES: usize = 10;
/// No cohort has this many drivers.
const MOST_SIGNIFICANT: usize = 2000;
/// The largest panels of cancer genes have about this many, and in a large cohort most of them are significant.
const PANEL_GENES: usize = 500;

/// A column's values that are not missing, from the lowest.
pub(crate) struct Spread(Vec<f64>);

impl Spread {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.into_iter().filter(|value| !value.is_nan()).collect();
        values.sort_unstable_by(f64::total_cmp);
        Self(values)
    }

    fn below(&self, bound: f64) -> usize {
        self.0.partition_point(|&value| value < bound)
    }

    fn is_constant(&self) -> bool {
        self.0.len() >= FEWEST_VALUES && self.0.first() == self.0.last()
    }

    /// Most genes are passengers, whose P-values lie evenly between 0 and 1. Gives a bound that too many are below.
    fn inflated_below(&self) -> Option<f64> {
        let (all, small, tiny) = (self.0.len(), self.below(0.1), self.below(0.001));
        if small > MOST_SIGNIFICANT && 5 * small > 2 * all {
            Some(0.1)
        } else {
            (tiny > MOST_SIGNIFICANT || (tiny > PANEL_GENES && 2 * tiny > all)).then_some(0.001)
        }
    }

    /// Twice as many small P-values as chance gives, and more than drivers could explain. They still rank the genes.
    fn is_miscalibrated(&self) -> bool {
        self.below(0.1) > MOST_SIGNIFICANT && 5 * self.below(0.1) > self.0.len()
    }

    fn is_cut_off(&self) -> bool {
        self.0.len() >= FEWEST_VALUES / 2 && self.0.last().is_some_and(|&most| most <= 0.1)
    }

    /// Shares of a cohort are multiples of one patient's share, and hardly a gene is mutated in half of it.
    fn is_of_frequencies(&self) -> bool {
        let positive = &self.0[self.below(f64::MIN_POSITIVE)..];
        let Some(&step) = positive.first().filter(|&&step| step >= 1e-5) else { return false };
        let multiples = positive.iter().filter(|&&value| (value / step - (value / step).round()).abs() < 0.1).count();
        self.0.len() >= 1000 && 200 * self.below(0.5) >= 199 * self.0.len() && 5 * multiples >= 4 * positive.len()
    }
}

/// Whether these P-values are the top of a longer table, whose other genes were tested and found wanting.
pub fn lists_only_significant(p: &[f64]) -> bool {
    Spread::of(p.iter().copied()).is_cut_off()
}

/// Whether too many of these P-values are small for an error rate to rest on them.
pub fn are_miscalibrated(p: &[f64]) -> bool {
    Spread::of(p.iter().copied()).is_miscalibrated()
}

/// Whether a nameless column between 0 and 1 holds P-values. If it does not, it holds frequencies.
pub(crate) fn judge_nameless(spread: &Spread, label: &str, ledger: &mut Ledger) -> Result<bool> {
    let all = spread.0.len();
    let is_even = 5 * (all - spread.below(0.5)) >= all;
    // No share of a cohort is this small.
    let has_tiny = spread.below(1e-6) > spread.below(f64::MIN_POSITIVE);
    if all < FEWEST_VALUES || is_even || spread.is_constant() || (has_tiny && 10 * spread.below(1e-3) >= all) {
        return Ok(true);
    }
    if !spread.is_of_frequencies() {
        let cause = format!(
            "column {label} has no name, and {} of its {all} values are below 0.5, so they may be frequencies or other \
             scores rather than P-values",
            spread.below(0.5)
        );
        return Err(ledger.error(cause, "Pass --score-kind raw if larger is stronger, or --score-kind p-value"));
    }
    ledger.findings.push(Check::Scores.mended(format!(
        "Column {label} of {} has no name, and its values are multiples of one small share. They are read as mutation \
         frequencies, of which larger is stronger, and not as P-values.",
        ledger.name
    )));
    Ok(false)
}

impl Study {
    /// Refuses scores that rank nothing, and P-values that no error rate can rest on.
    pub(crate) fn check_scores(&mut self, ledger: &Ledger, column: &Column) -> Result<()> {
        if !self.makes(Check::Scores) {
            return Ok(());
        }
        let spread = Spread::of(ledger.used().map(|row| column.values[row]));
        let (all, name, file) = (spread.0.len(), &column.name, &ledger.name);
        let refuse = |cause: String, advice| Err(ledger.error(cause, or_skip(advice, Check::Scores)));
        if spread.is_constant() {
            let cause = format!("the scores are constant: all {all} genes have {} in `{name}`", spread.0[0]);
            return refuse(cause, "Check the step that wrote it and the choice of column, or leave the file out");
        }
        let small = spread.below(0.1);
        self.found(match spread.inflated_below() {
            _ if !column.is_p_value => Check::Scores.passed(format!("The scores `{name}` of {file} are not constant.")),
            Some(bound) => {
                let cause = format!(
                    "the P-values are inflated: {} of the {all} in `{name}` are below {bound}, where chance gives about {:.0}",
                    spread.below(bound),
                    (bound * all as f64).ceil(),
                );
                let advice = "Check the tool's background model and its cohort, or give the mutations with --maf; if they \
                              are frequencies, give them with --scores and --score-kind raw";
                return refuse(cause, advice);
            }
            None if spread.is_miscalibrated() => Check::Scores.unknown(format!(
                "Of the {all} P-values of {file}, {small} are below 0.1, which is over twice what chance gives. They \
                 may rank the genes well, but no error rate can rest on them."
            )),
            None if spread.is_cut_off() => Check::Scores.mended(format!(
                "All {all} P-values of {file} are at most 0.1, so it lists only the significant genes. Wherever an error \
                 rate is worked out from it, the others count as tested and not significant."
            )),
            None if all >= FEWEST_VALUES && 2 * small > all => Check::Scores.unknown(format!(
                "Of the {all} P-values of {file}, {small} are below 0.1. Its genes seem to have been chosen as likely \
                 drivers, so inflation cannot be told."
            )),
            None => Check::Scores.passed(format!(
                "Of the {all} P-values of {file}, {small} are below 0.1, so they are not grossly inflated."
            )),
        });
        Ok(())
    }
}
