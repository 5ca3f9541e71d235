//! Tables with a row for each sample or patient: the user's own, and cBioPortal's clinical files and panel matrix.

use std::collections::BTreeSet;

use oncoprop_checks::{Division, Listed};

use crate::ledger::Ledger;
use crate::number::is_missing;
use crate::table::Content;
use crate::table::vocabulary::{PATIENT_COLUMNS, SAMPLE_COLUMNS};
use crate::values::{self, Header};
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

/// A vaguer name, or R's row names, count only where nothing names the samples or the patients.
fn sample_column(table: &Table) -> Option<usize> {
    let own = table.column(&["tumor_id", "tumour_id", "specimen_id"]);
    if has_header(table) {
        // Beside a patient, it may only count the tumours.
        let is_distinct = |it: usize| BTreeSet::from_iter(table.values(it)).len() == table.values(it).count();
        let names_them = |&it: &usize| is_distinct(it) && table.content(it) == Content::Text;
        return table.column(&SAMPLE_COLUMNS).or(own.filter(names_them));
    }
    let names = table.column(&["ModelID", "DepMap_ID", "submitter_id", "barcode", "id", "name"]);
    let has_row_names = table.columns().first().is_some_and(String::is_empty) && !table.is_index(0);
    own.or(names).or(has_row_names.then_some(0)).or(table.column(&["tumor", "tumour", "specimen"]))
}

pub(crate) fn read(mut table: Table, ledger: &mut Ledger, division: &Division) -> Result<(Vec<Listed>, Header)> {
    table.require_rows()?;
    if sample_column(&table).or(patient_column(&table)).is_none() {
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
    let (columns, width) = ([sample_column(&table), patient_column(&table), panel], table.width());
    let (mut listed, header) = (Vec::new(), Header::of(&table, division));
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
            let of_barcode = |name: &str| maf::patient_of(name).filter(|_| !is_matrix);
            // A patient's barcode names no sample, whatever its column is called.
            let (sample, patient) = match sample.and_then(|it| of_barcode(it).filter(|own| own.len() == it.len())) {
                Some(patient) => (None, Some(patient)),
                None => (sample, of_barcode(name).or(patient.map(String::from))),
            };
            let values = header.places.iter().map(|&it| values::of_cell(row.get(it?)).map(String::from)).collect();
            listed.push(Listed { sample: sample.map(String::from), patient, panel: panel.map(String::from), values });
        }
    }
    Ok((listed, header))
}
