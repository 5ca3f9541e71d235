//! The credit for each file that an atlas is made from.

use std::collections::BTreeMap;
use std::path::Path;

use oncoprop_base::RecordBatch;
use oncoprop_inputs::sources::{Credit, HGNC, INTOGEN, REACTOME, STRING, TCGA, UNIPROT};
use oncoprop_inputs::{Report, Role, Study};

use crate::Source;

const OTHER: Credit = Credit { name: "Other", licence: "Not known", citation: "" };

pub fn of(study: &Study, is_tcga: bool, proteins: &RecordBatch) -> Vec<Source> {
    let mut sources = BTreeMap::<&str, Source>::new();
    for Report { name, role, format, .. } in study.reports() {
        let file = Path::new(&name).file_name().unwrap_or_default().to_string_lossy().into_owned();
        // A MAF may be named after its patient.
        let file = if role == Role::Mutations { "the cohorts' MAFs".into() } else { file };
        let says = |credit: &Credit| format!("{file} {format}").to_lowercase().contains(&credit.name.to_lowercase());
        let credit = match role {
            Role::Mutations => Some(TCGA).filter(|_| is_tcga),
            Role::Network => [STRING, REACTOME].into_iter().find(says),
            Role::Labels => Some(INTOGEN).filter(says),
            _ if format.starts_with("HGNC") => Some(HGNC),
            _ if format.starts_with("proteins") => {
                Some(UNIPROT).filter(|_| proteins.column_by_name("uniprot").is_some())
            }
            // Nothing else is used.
            _ => continue,
        };
        let Credit { name, licence, citation } = credit.unwrap_or(OTHER);
        let new = Source { name: name.into(), files: Vec::new(), licence: licence.into(), citation: citation.into() };
        let files = &mut sources.entry(name).or_insert(new).files;
        if let Err(place) = files.binary_search(&file) {
            files.insert(place, file);
        }
    }
    sources.into_values().collect()
}
