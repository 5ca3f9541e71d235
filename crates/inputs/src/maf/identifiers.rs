//! What in the MAFs could name a patient, for a report to leave out.

use std::collections::{BTreeMap, BTreeSet};

use super::Maf;
use crate::source;

/// A file or folder with no more samples than this may be one patient's, and named after them.
const FEW_SAMPLES: usize = 10;

#[derive(Debug, Clone, Default)]
pub struct Identifiers {
    /// Every sample and patient, as the rows have them.
    pub names: BTreeSet<String>,
    /// The names of such files, with and without their endings, and of such folders.
    pub paths: BTreeSet<String>,
}

impl Identifiers {
    pub(crate) fn of<'a>(files: impl Iterator<Item = (&'a str, &'a Maf)>) -> Self {
        let (mut names, mut samples_under) = (BTreeSet::new(), BTreeMap::<Vec<&str>, usize>::new());
        for (path, Maf { words, mutations, .. }) in files {
            let [samples, patients] = [&mutations.samples, &mutations.patients]
                .map(|column| BTreeSet::from_iter(column.chunk_by(|a, b| a == b).map(|run| run[0])));
            names.extend(samples.iter().chain(&patients).map(|&word| words.get(word).to_owned()));
            let parts = Vec::from_iter(source::components(path));
            for depth in 0..parts.len() {
                // A sample without mutations leaves an empty file.
                *samples_under.entry(parts[depth..].into()).or_default() += samples.len().max(1);
            }
        }
        let personal = samples_under.iter().filter(|&(_, &samples)| samples <= FEW_SAMPLES).map(|(path, _)| path[0]);
        let forms = personal.flat_map(|name| [name, source::stem(name), name.split('.').next().unwrap_or(name)]);
        Self { names, paths: forms.map(String::from).collect() }
    }
}
