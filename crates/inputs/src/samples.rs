//! Tables with a row for each sample or patient: the user's own, and cBioPortal's clinical files and panel matrix.

use oncoprop_checks::Listed;

use crate::ledger::Ledger;
use crate::number::is_missing;
use crate::table::vocabulary::{PATIENT_COLUMNS, SAMPLE_COLUMNS};
use crate::{Result, Role, Table, maf};

pub(crate) const PANEL_COLUMNS: [&str; 5] = ["panel", "gene_panel", "panel_id", "SEQ_ASSAY_ID", "assay"];

pub(crate) fn has_header(table: &Table) -> bool {
    table.column(&SAMPLE_COLUMNS).or(patient_column(table)).is_some()
}

fn patient_column(table: &Table) -> Option<usize> {
    table.column(&PATIENT_COLUMNS).or(table.column(&[
        "case_id",
        "case",
        "donor",
        "subject",
        "individual",
        "participant",
    ]))
}

pub(crate) fn read(mut table: Table, ledger: &mut Ledger) -> Result<Vec<Listed>> {
    table.require_rows()?;
    if !has_header(&table) {
        return Err(table.lacks("sample", "Name its columns `sample` and `patient`; it needs one of the two"));
    }
    let is_matrix = ledger.role == Role::Panel;
    // In a clinical table, `mutations` would be their number.
    let panel = table.column(&PANEL_COLUMNS).or(table.column(&["mutations"]).filter(|_| is_matrix));
    if is_matrix && panel.is_none() {
        return Err(
            table.lacks("panel", "Give each sample's panel in a column `panel`, or `mutations` as cBioPortal does")
        );
    }
    ledger.describe(if is_matrix { "panel of each sample" } else { "table of samples" });
    let (columns, width) = ([table.column(&SAMPLE_COLUMNS), patient_column(&table), panel], table.width());
    let mut listed = Vec::new();
    while let Some(row) = table.next_row()? {
        row.check_width(width)?;
        let [sample, patient, panel] = columns.map(|it| Some(row.get(it?)).filter(|cell| !is_missing(cell)));
        let Some(name) = patient.or(sample) else {
            ledger.refuse(&row, "", "the row names no sample or patient")?;
            continue;
        };
        ledger.keep_plain(&row)?;
        // A matrix has no panel for an exome, nor for a sample that was not sequenced.
        if panel.is_some() || !is_matrix {
            let patient = maf::patient_of(name).filter(|_| !is_matrix).or(patient.map(String::from));
            listed.push(Listed { sample: sample.map(String::from), patient, panel: panel.map(String::from) });
        }
    }
    Ok(listed)
}
