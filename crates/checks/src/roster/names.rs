//! How the names of samples are compared.

use std::collections::{BTreeMap, BTreeSet};

use super::rows::Rows;
use crate::Sample;
use crate::division::whole_number;

/// R turns hyphens into dots, and a spreadsheet turns `061` into `61`.
pub fn folded(name: &str) -> String {
    whole_number(name).map_or_else(|| name.to_uppercase().replace('.', "-"), String::from)
}

/// The start of a TCGA or TARGET barcode that the aliquots of one tumour share, and that cBioPortal names it by.
pub fn specimen(name: &str) -> Option<String> {
    match name.split('-').collect::<Vec<_>>()[..] {
        [project @ ("TCGA" | "TARGET"), site, case, kind, ..] => Some([project, site, case, kind.get(..2)?].join("-")),
        _ => None,
    }
}

/// Folded, and a barcode cut to its specimen.
pub fn shortest(name: &str) -> String {
    let name = folded(name);
    specimen(&name).unwrap_or(name)
}

/// The folded names of the samples, beside which the name of one without a mutation is judged.
pub struct Tumours {
    names: BTreeSet<String>,
    /// None if several have that stem.
    owners: BTreeMap<String, Option<String>>,
    most_words: usize,
}

impl Tumours {
    pub fn new(samples: &[Sample], rows: &Rows) -> Self {
        let mut owners = BTreeMap::new();
        for Sample { name, patient, .. } in samples {
            let own = Some(patient.as_ref().unwrap_or(name).clone());
            let held = owners.entry(stem(&folded(name)).to_owned()).or_insert_with(|| own.clone());
            if *held != own {
                *held = None;
            }
        }
        // Several listed samples of one stem are of one patient, even if none has a mutation.
        let mut stems = BTreeSet::new();
        for own in rows.samples.keys().map(|name| stem(name)).filter(|own| !stems.insert(*own)) {
            owners.entry(own.to_owned()).or_insert_with(|| Some(own.to_owned()));
        }
        let names = samples.iter().map(|sample| folded(&sample.name)).chain(rows.samples.keys().cloned()).collect();
        let most_words = samples.iter().map(|sample| sample.name.split_whitespace().count()).max().unwrap_or(1);
        Self { names, owners, most_words }
    }

    /// Such as `P1-N1` beside the tumour `P1-T1`.
    pub fn is_normal(&self, name: &str) -> bool {
        let has_tumour = |(before, after)| self.names.contains(&format!("{before}T{after}"));
        ["NORMAL", "GERMLINE"].iter().any(|word| name.contains(word))
            || match specimen(name) {
                // The letters of a barcode mean nothing.
                Some(own) => own.rsplit('-').next().is_some_and(|it| it.starts_with('1')),
                None => name.rsplit_once('N').is_some_and(has_tumour),
            }
    }

    /// The patient of `PD12a` for `PD12b`, or of `P1` for `P1_BLOOD`.
    pub fn owner(&self, name: &str) -> Option<String> {
        self.owners.get(stem(name)).filter(|_| !stem(name).is_empty())?.clone()
    }

    /// Whether it is a sentence below the table.
    pub fn is_footnote(&self, name: &str) -> bool {
        name.split_whitespace().count() > self.most_words + 1
    }
}

/// Up to its last digit.
fn stem(name: &str) -> &str {
    name.trim_end_matches(|c: char| !c.is_ascii_digit())
}
