//! The account that the user gets of the inputs.

use oncoprop_base::table::{self, of_texts};
use oncoprop_base::{RecordBatch, Result};
use oncoprop_inputs::{Finding, Report, Role, Status, Study};

/// How a note starts that tells what a check did.
pub const CHECK_NOTE: &str = "Check of";

/// Each input's match rate, the input layer's notes, and what the checks did.
pub fn describe_inputs(study: &Study) -> Vec<String> {
    let acted = study.checks.iter().filter(|finding| matches!(finding.status, Status::Mended | Status::Skipped));
    let acted = acted.map(|finding| format!("{CHECK_NOTE} {}: {}", finding.check, finding.detail));
    [match_rates(study), study.notes(), acted.collect()].concat()
}

pub fn match_rates(study: &Study) -> Vec<String> {
    /// More files of one role than this get one line together.
    const LISTED: usize = 6;
    let line = |report: &Report| {
        let Report { name, format, rows_read, rows_used, genes, genes_matched, match_rate, .. } = report;
        let matched = format!("; {genes_matched} of {genes} genes matched ({:.1} %)", 100.0 * match_rate);
        format!("{name}: {format}; {rows_used} of {rows_read} rows used{}", if *genes > 0 { &matched } else { "" })
    };
    let mut lines = Vec::new();
    // The manifest and the report account for the reference too.
    let mut reports = study.reports();
    reports.retain(|report| !matches!(report.role, Role::Reference | Role::Symbols));
    for group in reports.chunk_by(|a, b| a.role == b.role) {
        if group.len() <= LISTED {
            lines.extend(group.iter().map(line));
        } else {
            let (used, read) = group.iter().fold((0, 0), |sum, file| (sum.0 + file.rows_used, sum.1 + file.rows_read));
            lines.push(format!("{} files for --{}: {used} of {read} rows used", group.len(), group[0].role));
        }
    }
    lines
}

/// What was looked for in the inputs, what was found, and what was done about it.
pub fn checks_table(findings: &[Finding]) -> Result<RecordBatch> {
    table::new([
        ("check", of_texts(findings.iter().map(|finding| finding.check.name()))),
        ("status", of_texts(findings.iter().map(|finding| finding.status.name()))),
        ("detail", of_texts(findings.iter().map(|finding| &finding.detail))),
    ])
}

/// Each gene with each other name that an input gave it.
pub fn renamed(study: &Study) -> Result<RecordBatch> {
    let names = study.original_names();
    let pairs = || names.iter().flat_map(|(gene, originals)| originals.iter().map(move |original| (gene, original)));
    table::new([("gene", of_texts(pairs().map(|pair| pair.0))), ("original", of_texts(pairs().map(|pair| pair.1)))])
}
