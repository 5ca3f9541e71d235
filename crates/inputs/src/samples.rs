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
        let is_distinct = |&it: &usize| BTreeSet::from_iter(table.values(it)).len() == table.values(it).count();
        let names_them = |it: &usize| is_distinct(it) && table.content(*it) != Content::Nothing;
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
    let has_vague_column = table.column(&SAMPLE_COLUMNS).is_none();
    while let Some(row) = table.next_row()? {
        row.check_width(width)?;
        let [sample, patient, panel] = columns.map(|it| Some(row.get(it?)).filter(|cell| !is_missing(cell)));
        if patient.or(sample).is_none() {
            ledger.refuse(&row, "", "the row names no sample or patient")?;
            continue;
        }
        ledger.keep_plain(&row)?;
        // A matrix has no panel for an exome, nor for a sample that was not sequenced.
        if panel.is_some() || !is_matrix {
            let (sample, patient) =
                (sample.map(String::from), patient.map(|it| maf::patient_of(it).unwrap_or(it.into())));
            let implied = sample.as_deref().and_then(maf::patient_of);
            // A patient's barcode names no sample, whatever its column is called.
            let is_whole = sample.as_ref().zip(implied.as_ref()).is_some_and(|(it, own)| it.len() == own.len());
            let (sample, patient, implied) = if is_whole { (None, implied, None) } else { (sample, patient, implied) };
            let values = header.places.iter().map(|&it| values::of_cell(row.get(it?)).map(String::from)).collect();
            let is_vague = has_vague_column && sample.is_some() && patient.is_some() && implied.is_none();
            listed.push(Listed { sample, patient, is_vague, implied, panel: panel.map(String::from), values });
        }
    }
    if let Some(column) = columns[0].filter(|_| has_vague_column && has_shared_numbers(&listed)) {
        let cause = format!("column {} and the patients have the same numbers", table.label(column));
        return Err(table.error(cause, "Rename it to `sample` if the MAF's samples go by it, or else remove it"));
    }
    Ok((listed, header))
}

/// Whether a sample has the number of another patient than its own.
fn has_shared_numbers(listed: &[Listed]) -> bool {
    let number = |name: &Option<String>| name.as_ref()?.parse::<f64>().ok().map(f64::to_bits);
    let patients = BTreeSet::from_iter(listed.iter().filter_map(|row| number(&row.patient)));
    listed
        .iter()
        .any(|row| number(&row.sample).is_some_and(|own| patients.contains(&own) && Some(own) != number(&row.patient)))
}
