//! A study of cBioPortal's datahub, as a MAF that names each sample's patient, with its samples and their panels.

mod licence;
mod panels;
mod parts;

use std::collections::{BTreeMap, BTreeSet};

use oncoprop_base::{Error, Result};
use oncoprop_inputs::{Table, limits};

use self::parts::Parts;
use super::for_rows;
use crate::Stored;
use crate::pull::{Derived, Pull};

/// What a file is to a run when it is only kept as the study has it.
const AS_PUBLISHED: &str = "as_published";

pub fn pull(pull: &mut Pull, id: &str) -> Result<Derived> {
    let address = format!("https://datahub.assets.cbioportal.org/{id}.tar.gz");
    let (archive, answer) = pull.download(&address, limits::FILE_BYTES)?;
    let parts = Parts::of(&archive, pull)?;

    // Otherwise a patient's several samples would count as independent tumours.
    let mut patients = BTreeMap::new();
    if let Some(samples) = &parts.samples {
        for_rows(samples, ["SAMPLE_ID", "PATIENT_ID"], |[sample, patient], _| {
            patients.insert(sample.to_owned(), patient.to_owned());
            Ok(())
        })?;
    }
    let (mutations, mut sequenced) = mutations(pull, id, &parts, &patients)?;
    let mut files = vec![mutations];
    // Without the list, a sample that has no mutation may as well not have been sequenced.
    sequenced.extend(parts.sequenced_samples()?);
    if sequenced.iter().any(|sample| patients.contains_key(sample)) {
        let mut sheet = pull.sheet("sequenced_samples.tsv", "samples", &["SAMPLE_ID", "PATIENT_ID"])?;
        let patient = |sample| patients.get(sample).map_or("NA", String::as_str);
        sequenced.iter().try_for_each(|sample| sheet.row([sample, patient(sample)]))?;
        files.push(sheet.finish()?);
    }
    files.extend(panels::derive(pull, &parts, &sequenced)?);

    for (name, source) in [
        ("data_clinical_sample.txt", &parts.samples),
        ("cases_sequenced.txt", &parts.sequenced),
        ("data_gene_panel_matrix.txt", &parts.matrix),
        ("LICENSE", &parts.licence),
    ] {
        files.extend(source.as_ref().map(|source| pull.keep(name, AS_PUBLISHED, source)).transpose()?);
    }
    let terms = parts.licence.as_ref().map(parts::text).transpose()?;
    Ok(Derived {
        version: answer.day(),
        citation: parts.study.get("citation").cloned(),
        licence: Some(licence::of(parts.study.get("description").map_or("", String::as_str), terms.as_deref())),
        files,
    })
}

/// The MAF, and the samples that it has.
fn mutations(
    pull: &Pull,
    id: &str,
    parts: &Parts,
    patients: &BTreeMap<String, String>,
) -> Result<(Stored, BTreeSet<String>)> {
    let mut table = Table::open(&parts.mutations).map_err(Error::failed)?;
    table.require(&["Variant_Classification", "Consequence"]).map_err(Error::failed)?;
    let sample = table.require(&["Tumor_Sample_Barcode"]).map_err(Error::failed)?;
    let build = [&parts.study, &parts.profile].into_iter().find_map(|meta| meta.get("reference_genome"));
    let build = build.filter(|_| table.column(&["NCBI_Build"]).is_none()).map(String::as_str);
    let own = table.columns().iter().map(String::as_str);
    let header: Vec<&str> = ["patient"].into_iter().chain(build.map(|_| "NCBI_Build")).chain(own).collect();
    let (width, mut sheet) = (table.width(), pull.sheet(&format!("{id}.maf.gz"), "mutations", &header)?);
    let mut samples = BTreeSet::new();
    while let Some(row) = table.next_row().map_err(Error::failed)? {
        let sample = row.get(sample);
        if !sample.is_empty() && !samples.contains(sample) {
            samples.insert(sample.to_owned());
        }
        let patient = patients.get(sample).map_or("NA", String::as_str);
        sheet
            .row([patient].into_iter().chain(build).chain((0..width.max(row.width())).map(|column| row.get(column))))?;
    }
    Ok((sheet.finish()?, samples))
}
