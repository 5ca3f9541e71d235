//! The samples and cohorts that files' names stand for, where their rows do not say.

use std::collections::{BTreeMap, BTreeSet};

use oncoprop_checks::Sample;
use oncoprop_checks::words::key;

use super::{Maf, fields};
use crate::source;

/// What converters and callers write for a sample whose name they were not told.
const PLACEHOLDERS: [&str; 9] =
    ["unknown", "tumor", "tumour", "sample", "tumorsample", "tumoursample", "unnamed", "default", "primary"];
/// So many files that all name one sample, and only that one, are not one patient's.
const FILES_OF_ONE_SAMPLE: usize = 5;
/// One sample's files differ by these words.
const KINDS_OF_CALL: [&str; 6] = ["snv", "snvs", "snp", "snps", "indel", "indels"];

pub(super) struct FileNames {
    sample: String,
    cohort: String,
    /// Whether its sample's name is a placeholder, whatever it is.
    is_unnamed: bool,
}

pub(super) fn of_files(files: &[(&str, &Maf)]) -> Vec<FileNames> {
    let only: Vec<Option<&str>> = files.iter().map(|(_, maf)| maf.only(&maf.mutations.samples)).collect();
    let filled = || files.iter().zip(&only).filter(|((_, maf), _)| !maf.mutations.samples.is_empty());
    let names: BTreeSet<Option<&str>> = filled().map(|(_, &name)| name).collect();
    let is_by_chromosome =
        filled().all(|((_, maf), _)| maf.only(&maf.mutations.chromosomes).is_some_and(|it| !it.is_empty()));
    let is_unnamed =
        filled().count() >= FILES_OF_ONE_SAMPLE && names.len() == 1 && !names.contains(&None) && !is_by_chromosome;
    let samples = by_path(&Vec::from_iter(files.iter().map(|(name, _)| *name)));
    let of_file = |((name, _), (only, sample)): (&(&str, &Maf), (&Option<&str>, String))| FileNames {
        cohort: cohort_of(name, &sample, only.is_some() && files.len() > 1).into(),
        sample,
        is_unnamed,
    };
    files.iter().zip(only.iter().zip(samples)).map(of_file).collect()
}

impl Maf {
    /// The word that every row has in a column, if there is one.
    fn only(&self, column: &[u32]) -> Option<&str> {
        column.first().filter(|first| column.iter().all(|word| word == *first)).map(|&word| self.words.get(word))
    }
}

impl FileNames {
    /// From what a row says, of which the last two may be empty.
    pub fn sample(&self, [name, patient, cohort]: [&str; 3]) -> Sample {
        let is_unnamed = self.is_unnamed || PLACEHOLDERS.contains(&key(name).as_str());
        let stated = Some(patient).filter(|it| !(it.is_empty() || (is_unnamed && *it == name))).map(String::from);
        Sample {
            name: if is_unnamed { &self.sample } else { name }.into(),
            patient: stated.or_else(|| fields::patient_of(&self.sample).filter(|_| is_unnamed)),
            cohort: if cohort.is_empty() { &self.cohort } else { cohort }.into(),
            ..Sample::default()
        }
    }
}

/// What tells each file from the others: its own name or, where files share that, its folders too.
fn by_path(files: &[&str]) -> Vec<String> {
    let own = |file: &str| {
        let words = source::stem(file).split_inclusive(['.', '_', '-']);
        let kept: String = words.filter(|word| !KINDS_OF_CALL.contains(&key(word).as_str())).collect();
        kept.trim_end_matches(['.', '_', '-']).to_owned()
    };
    let mut places: BTreeMap<String, BTreeSet<Vec<&str>>> = BTreeMap::new();
    files.iter().for_each(|file| _ = places.entry(own(file)).or_default().insert(folders(file)));
    let name = |file: &&str| {
        let (own, all) = (own(file), folders(file));
        let others = &places[&own];
        let shared =
            others.first().zip(others.last()).map_or(0, |(a, b)| a.iter().zip(b).take_while(|(a, b)| a == b).count());
        Vec::from_iter(all[shared..].iter().copied().chain([own.as_str()])).join("/")
    };
    files.iter().map(name).collect()
}

/// From the outermost.
fn folders(file: &str) -> Vec<&str> {
    let mut folders =
        Vec::from_iter(source::components(file).skip(1).filter(|it| !KINDS_OF_CALL.contains(&key(it).as_str())));
    folders.reverse();
    folders
}

/// A file's cohort is its name. A file of one patient, or with cBioPortal's fixed name, belongs to its folder's.
fn cohort_of<'a>(name: &'a str, sample: &str, is_one_of_many: bool) -> &'a str {
    let is_uuid = |part: &str| part.len() == 36 && part.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let (stem, mut folders) = (source::stem(name), source::components(name).skip(1).filter(|part| !is_uuid(part)));
    if stem.starts_with("data_mutations") {
        folders.next().unwrap_or(stem)
    } else if is_one_of_many {
        // Pipelines often give each sample a folder of its own name.
        let is_own = |part: &str| {
            stem.split('.').next() == Some(part)
                || sample.split('/').any(|own| own == part)
                || KINDS_OF_CALL.contains(&key(part).as_str())
        };
        folders.find(|part| !is_own(part)).unwrap_or("cohort")
    } else {
        stem
    }
}

/// The samples in order, each once, and the place of each that was given. Rows that leave a sample's patient blank go
/// with those that name it.
pub(super) fn distinct(mut samples: Vec<Sample>) -> (Vec<Sample>, Vec<u32>) {
    let mut patients: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    samples.iter().for_each(|it| patients.entry(it.name.clone()).or_default().extend(it.patient.clone()));
    for sample in &mut samples {
        if let own = &patients[&sample.name]
            && own.len() == 1
        {
            sample.patient = own.first().cloned();
        }
    }
    let mut distinct = samples.clone();
    distinct.sort();
    distinct.dedup();
    let places = samples.iter().map(|sample| distinct.partition_point(|other| other < sample) as u32).collect();
    (distinct, places)
}
