//! A study of cBioPortal's datahub, as a MAF that names each sample's patient.

use std::collections::HashMap;
use std::io::Read;

use oncoprop_base::{Error, Result};
use oncoprop_inputs::{Source, Table, limits};

use super::for_rows;
use crate::archive::{damaged, spool, untar};
use crate::pull::{Derived, Pull};

const META_BYTES: u64 = 64 << 10;
const MOST_META_FILES: usize = 1000;

/// The `key: value` lines of a meta file.
type Meta = HashMap<String, String>;

pub fn pull(pull: &mut Pull, id: &str) -> Result<Derived> {
    let address = format!("https://datahub.assets.cbioportal.org/{id}.tar.gz");
    let (archive, answer) = pull.download(&address, limits::FILE_BYTES)?;
    let metas = meta_files(&archive)?;
    let stated = |key: &str| metas.iter().find_map(|meta| meta.get(key));
    // A study's files may have any names; its meta files tell what each is.
    let file_of = |key: &str, value: &str, usual: &'static str| {
        let mut fitting = metas.iter().filter(|meta| meta.get(key).is_some_and(|own| own == value));
        fitting.find_map(|meta| meta.get("data_filename")?.rsplit('/').next()).unwrap_or(usual)
    };
    let names = [
        file_of("genetic_alteration_type", "MUTATION_EXTENDED", "data_mutations.txt"),
        file_of("datatype", "SAMPLE_ATTRIBUTES", "data_clinical_sample.txt"),
    ];
    let mut files = [None, None];
    untar(&archive, |name, entry| {
        if let Some(place) = names.iter().position(|&own| own == name).filter(|&place| files[place].is_none()) {
            files[place] = Some(spool(&archive, name, entry, pull.scratch()?)?);
        }
        Ok(())
    })?;
    let [Some(mutations), samples] = files else {
        return Err(Error::bad_input(format!("the study has no mutations: its archive lacks {}", names[0])));
    };

    // Otherwise a patient's several samples would count as independent tumours.
    let mut patients = HashMap::new();
    if let Some(samples) = &samples {
        for_rows(samples, ["SAMPLE_ID", "PATIENT_ID"], |[sample, patient], _| {
            patients.insert(sample.to_owned(), patient.to_owned());
            Ok(())
        })?;
    }
    let mut table = Table::open(&mutations).map_err(Error::failed)?;
    table.require(&["Variant_Classification", "Consequence"]).map_err(Error::failed)?;
    let sample = table.require(&["Tumor_Sample_Barcode"]).map_err(Error::failed)?;
    let build = stated("reference_genome").filter(|_| table.column(&["NCBI_Build"]).is_none()).map(String::as_str);
    let own = table.columns().iter().map(String::as_str);
    let header: Vec<&str> = ["patient"].into_iter().chain(build.map(|_| "NCBI_Build")).chain(own).collect();
    let (width, mut sheet) = (table.width(), pull.sheet(&format!("{id}.maf.gz"), "mutations", &header)?);
    while let Some(row) = table.next_row().map_err(Error::failed)? {
        let patient = patients.get(row.get(sample)).map_or("NA", String::as_str);
        sheet
            .row([patient].into_iter().chain(build).chain((0..width.max(row.width())).map(|column| row.get(column))))?;
    }
    Ok(Derived { citation: stated("citation").cloned(), ..Derived::new(answer.day(), [sheet])? })
}

fn meta_files(archive: &Source) -> Result<Vec<Meta>> {
    let mut metas = Vec::new();
    untar(archive, |name, entry| {
        if name.contains("meta") && !name.starts_with(['.', '_']) && metas.len() < MOST_META_FILES {
            let mut bytes = Vec::new();
            entry.take(META_BYTES).read_to_end(&mut bytes).map_err(|error| damaged(archive, error))?;
            let text = String::from_utf8_lossy(&bytes);
            let pairs = text.lines().filter_map(|line| line.split_once(':'));
            metas.push(pairs.map(|(key, value)| (key.trim().into(), value.trim().into())).collect());
        }
        Ok(())
    })?;
    Ok(metas)
}
