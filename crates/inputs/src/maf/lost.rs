//! Stops a run that would go on without a file, or without a large share of its mutations.

use std::collections::BTreeMap;

use oncoprop_genome::Effect;

use super::Maf;
use super::layout::ANNOTATE;
use crate::error::counted;
use crate::ledger::{Entry, Ledger, TITLE};
use crate::{Check, Error, Finding, Result, Row};

const NO_EFFECT: &str = "the row is cut short, or has no variant classification";
pub(super) const NO_ANNOTATION: &str = "the variant has no annotation";
pub(super) const OTHER_ALLELE: &str = "only another allele of the record is annotated";
const OTHER_SEPARATOR: &str = "the row's cells are not separated as the header's are";
pub(super) const NO_SAMPLE: &str = "the row is cut short, or names no sample";
pub(super) const UNDETERMINED: &str = "the annotator could not tell the effect";

pub(super) const STRUCTURAL: &str = "not a substitution or a small insertion or deletion";
pub(super) const IN_NO_TUMOUR: &str = "no tumour has the variant";
pub(super) const PASSED_OVER: &str = "the annotator passed the variant over";
/// Rows that are left out for these reasons held no mutation that could have counted.
const NO_LOSS: [&str; 4] = [TITLE, STRUCTURAL, IN_NO_TUMOUR, PASSED_OVER];

/// Annotators fail on 1 or 2 rows in 100. A class as large as the frameshifts or the nonsense mutations must show.
const PERCENT: usize = 5;
/// Fewer rows than this are no large share, unless they are most of a file.
const FEW: usize = 10;

/// Why a row has nothing where its effect should be.
pub(super) fn why_no_effect(row: &Row<'_>) -> &'static str {
    let is_unsplit = |separator: char| row.get(0).matches(separator).count() >= 2;
    if row.width() == 1 && ['\t', ',', ';', ' '].into_iter().any(is_unsplit) { OTHER_SEPARATOR } else { NO_EFFECT }
}

/// Refuses a file whose variants are all a normal's, or nobody's.
pub(super) fn require_called(ledger: &Ledger) -> Result<()> {
    if !ledger.rows.is_empty() || ledger.refused.iter().all(|row| ledger.texts.get(row.reason) != IN_NO_TUMOUR) {
        return Ok(());
    }
    let cause = "by its samples' names, genotypes and reads, none of its variants is in a tumour";
    Err(ledger.error(cause, "Give somatic calls, or name the tumour with --maf-columns sample=NAME"))
}

#[derive(Default)]
struct Losses<'a> {
    rows: usize,
    /// For each reason, how many rows are lost, and the first of them.
    reasons: BTreeMap<&'a str, (usize, &'a Ledger, u32)>,
}

impl<'a> Losses<'a> {
    fn add(&mut self, ledger: &'a Ledger, maf: &Maf) {
        let reason = |row: &Entry| ledger.texts.get(row.reason);
        // Between genes, a mutation rightly names none.
        let nameless = ledger.rows.iter().zip(&maf.mutations.effects);
        let nameless = nameless.filter(|(row, effect)| !row.is_used() && **effect != Effect::Noncoding);
        self.rows += ledger.rows_read();
        for row in ledger.refused.iter().chain(nameless.map(|(row, _)| row)) {
            if NO_LOSS.contains(&reason(row)) {
                self.rows -= 1;
            } else {
                self.reasons.entry(reason(row)).or_insert((0, ledger, row.line)).0 += 1;
            }
        }
    }

    fn lost(&self) -> usize {
        self.reasons.values().map(|(count, ..)| count).sum()
    }

    /// `whose` says which rows these are.
    fn require_few(&self, whose: &str) -> Result<()> {
        let (lost, rows) = (self.lost(), self.rows);
        let commonest = self.reasons.iter().max_by_key(|(_, (count, ..))| count);
        let is_large = 2 * lost > rows || (lost >= FEW && 100 * lost > PERCENT * rows);
        // These are never many, but a site at which tumours have different alleles is most likely a hotspot.
        let gravest = commonest.filter(|_| is_large).or(self.reasons.get_key_value(OTHER_ALLELE));
        let Some((&reason, &(count, ledger, line))) = gravest else { return Ok(()) };
        let advice = match reason {
            NO_EFFECT | NO_ANNOTATION | UNDETERMINED => ANNOTATE,
            OTHER_ALLELE => {
                "Annotate the VCF after merging its samples, and without VEP's --pick, or give each sample's own VCF"
            }
            OTHER_SEPARATOR => "Separate the header and the rows alike, with tabs",
            _ => "Correct these rows, or name the right columns with --maf-columns",
        };
        let cause =
            format!("{lost} of {whose} {} cannot be used. In {count} of them, as here, {reason}", counted(rows, "row"));
        Err(Error::new(&ledger.name, cause, format!("{advice}. To go on without them, pass --skip-check rows"))
            .at(line))
    }
}

/// It must follow the resolving of genes, and come before anything else excludes a row.
pub(crate) fn check_rows<'a>(files: impl Iterator<Item = (&'a Ledger, &'a Maf)>, skipped: &[Check]) -> Result<Finding> {
    if skipped.contains(&Check::Rows) {
        return Ok(Check::Rows.skipped());
    }
    let mut all = Losses::default();
    for (ledger, maf) in files {
        let mut own = Losses::default();
        own.add(ledger, maf);
        all.rows += own.rows;
        for (&reason, &(count, ledger, line)) in &own.reasons {
            all.reasons.entry(reason).or_insert((0, ledger, line)).0 += count;
        }
        // By chance, these may be many of one tumour's few rows.
        own.reasons.remove(UNDETERMINED);
        own.require_few("its")?;
    }
    all.require_few("the cohort's")?;
    Ok(match all.lost() {
        0 => Check::Rows.passed("Every row of mutations could be read."),
        lost => Check::Rows.mended(format!(
            "{lost} of {} of mutations could not be used. They are listed in excluded.tsv.",
            counted(all.rows, "row")
        )),
    })
}
