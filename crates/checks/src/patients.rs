//! Who is a patient: what the user or a column says, and otherwise the samples that share their mutations.

mod naming;
mod sharing;
mod studies;

use std::collections::{BTreeMap, BTreeSet};

use crate::cleaning::Cleaning;
use crate::words::counted;
use crate::{Check, Patient, Refusal, repeats};

/// Samples join their nearest relatives first, and those groups each other.
const MOST_ROUNDS: usize = 6;

/// `said` is what else there is to tell of the samples.
pub fn settle(cohort: &mut Cleaning, mut said: Vec<String>) -> Result<(), Refusal> {
    let is_checked = cohort.does(Check::Patients);
    let apart = if is_checked { studies::apart(cohort)? } else { BTreeSet::new() };
    let mut numbers: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (place, sample) in cohort.samples.iter().enumerate().filter(|it| !cohort.withdrawn.contains(&it.0)) {
        let study = apart
            .get(&sample.cohort)
            .filter(|_| sample.patient.is_none())
            .map_or(String::new(), |study| format!("{study}/"));
        numbers.entry(study + sample.owner()).or_default().push(place);
    }
    let mut patients = Vec::from_iter(numbers);
    let stated = patients.len();
    if is_checked {
        join(cohort, &mut patients);
    }
    // Names that mean other people in another cohort follow no habit.
    if is_checked && apart.is_empty() {
        join_by_name(cohort, &mut patients);
    }

    let owners = owners(&patients, cohort.samples.len());
    cohort.calls.iter_mut().for_each(|call| call.owner = owners[call.owner as usize]);
    let patient = |(name, samples): (String, Vec<usize>)| {
        let first = samples.iter().map(|&sample| &cohort.samples[sample].cohort).min();
        Patient { name, cohort: first.cloned().unwrap_or_default(), samples, ..Patient::default() }
    };
    cohort.patients = patients.into_iter().map(patient).collect();
    cohort.sort();
    let repeated = if cohort.given.skipped.contains(&Check::Transcripts) { 0 } else { repeats::keep_one(cohort) };

    let is_across = |it: &&Patient| it.samples.iter().any(|&sample| cohort.samples[sample].cohort != it.cohort);
    let (samples, patients) = (cohort.samples.len() - cohort.withdrawn.len(), cohort.patients.len());
    if !cohort.withdrawn.is_empty() {
        said.push(format!("That is without {} whose calls are redacted.", counted(cohort.withdrawn.len(), "sample")));
    }
    if !apart.is_empty() {
        said.push(
            "Some cohorts have the same names for other people, who are kept apart; --samples can say otherwise."
                .into(),
        );
    }
    said.insert(0, format!("There are {} of {}.", counted(samples, "sample"), counted(patients, "patient")));
    if patients < stated {
        said.push(format!(
            "No column says whose they are, so samples that share their mutations were joined, which left {patients} \
             of {stated}; patients.tsv lists them, and --samples can say otherwise."
        ));
    }
    if let across @ 1.. = cohort.patients.iter().filter(is_across).count() {
        said.push(format!(
            "Several cohorts share {}, and each is taken for one patient.",
            counted(across, "patient name")
        ));
    }
    if repeated > 0 {
        said.push(format!("Left out {} that the patient has in another sample.", counted(repeated, "call")));
    }
    let finding = if patients < samples || said.len() > 1 {
        Check::Patients.mended(said.join(" "))
    } else {
        Check::Patients.passed(said.join(" "))
    };
    cohort.findings.extend(is_checked.then_some(finding));
    Ok(())
}

/// Each sample's place among the patients.
fn owners(patients: &[(String, Vec<usize>)], samples: usize) -> Vec<u32> {
    let mut owners = vec![0; samples];
    (0..).zip(patients).for_each(|(place, (_, own))| own.iter().for_each(|&sample| owners[sample] = place));
    owners
}

/// Whether nothing is stated of whose these samples are.
fn is_open(cohort: &Cleaning, samples: &[usize]) -> bool {
    samples.iter().all(|&sample| cohort.samples[sample].patient.is_none())
}

/// Each group keeps the first of its names.
fn join(cohort: &Cleaning, patients: &mut Vec<(String, Vec<usize>)>) {
    for _ in 0..MOST_ROUNDS {
        let open: Vec<bool> = patients.iter().map(|(_, samples)| is_open(cohort, samples)).collect();
        if !open.contains(&true) {
            return;
        }
        let pairs = sharing::pairs(&cohort.calls, &owners(patients, cohort.samples.len()), &open);
        if pairs.is_empty() {
            return;
        }
        unite(patients, pairs);
    }
}

fn join_by_name(cohort: &Cleaning, patients: &mut Vec<(String, Vec<usize>)>) {
    let open = patients.iter().enumerate().filter(|(_, (_, samples))| is_open(cohort, samples));
    let names = open.flat_map(|(place, (_, own))| own.iter().map(move |&it| (cohort.samples[it].name.as_str(), place)));
    let pairs = naming::pairs(&names.collect::<Vec<_>>());
    unite(patients, pairs);
}

fn unite(patients: &mut Vec<(String, Vec<usize>)>, pairs: Vec<(usize, usize)>) {
    let mut parents: Vec<usize> = (0..patients.len()).collect();
    let root = |parents: &mut [usize], mut member: usize| {
        while parents[member] != member {
            parents[member] = parents[parents[member]];
            member = parents[member];
        }
        member
    };
    for (a, b) in pairs {
        let (a, b) = (root(&mut parents, a), root(&mut parents, b));
        parents[a.max(b)] = a.min(b);
    }
    for member in 0..patients.len() {
        let samples = std::mem::take(&mut patients[member].1);
        patients[root(&mut parents, member)].1.extend(samples);
    }
    patients.retain(|(_, samples)| !samples.is_empty());
    patients.iter_mut().for_each(|(_, samples)| samples.sort_unstable());
}
