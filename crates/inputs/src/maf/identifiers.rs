//! What in the MAFs could name a patient, for a report to leave out.

use std::collections::{BTreeMap, BTreeSet};

use super::{Maf, naming};
use crate::source;

/// A file or folder with no more patients than this may be one patient's, and named after them: a sample counts as a
/// patient unless its rows say whose it is.
const FEW_PATIENTS: usize = 10;

#[derive(Debug, Clone, Default)]
pub struct Identifiers {
    /// Every sample and patient.
    pub names: BTreeSet<String>,
    /// The names of such files, with and without their endings, and of such folders.
    pub paths: BTreeSet<String>,
}

impl Identifiers {
    pub(crate) fn of<'a>(files: impl Iterator<Item = (&'a str, &'a Maf)>) -> Self {
        let (files, mut names) = (Vec::from_iter(files), BTreeSet::new());
        let mut patients_under: BTreeMap<Vec<&str>, BTreeSet<String>> = BTreeMap::new();
        for (&(path, maf), file) in files.iter().zip(naming::of_files(&files)) {
            let (mut seen, mut patients) = (foldhash::HashSet::<(u32, u32)>::default(), BTreeSet::new());
            let rows = maf.mutations.samples.iter().copied().zip(maf.mutations.patients.iter().copied());
            for (name, patient) in rows.filter(|&row| seen.insert(row)) {
                let name = maf.words.get(name);
                let sample = file.sample([name, maf.words.get(patient), ""]);
                // A placeholder, such as `sample`, is an ordinary word.
                if sample.name == name {
                    names.insert(name.to_owned());
                }
                patients.insert(sample.patient.unwrap_or(sample.name));
            }
            let parts = Vec::from_iter(source::components(path));
            for depth in 0..parts.len() {
                // One patient may have many files, such as one for each chromosome.
                patients_under.entry(parts[depth..].into()).or_default().extend(patients.iter().cloned());
            }
            names.extend(patients);
        }
        let personal = patients_under.iter().filter(|(_, own)| own.len() <= FEW_PATIENTS).map(|(path, _)| path[0]);
        let forms = personal.flat_map(|name| [name, source::stem(name), name.split('.').next().unwrap_or(name)]);
        Self { names, paths: forms.map(String::from).collect() }
    }
}
