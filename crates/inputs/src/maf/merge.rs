//! Joins the MAFs of a study into one table, in which a patient has each mutation once.

use arrow_array::RecordBatch;
use foldhash::{HashSet, HashSetExt};
use rayon::prelude::*;

use super::{Maf, Mutations, output};
use crate::error::{counted, listed};
use crate::genes::{Identity, Names};
use crate::ledger::Ledger;
use crate::{Error, Result, source};

pub(super) type Files<'a> = Vec<(&'a mut Ledger, Maf)>;

pub(crate) fn merge(mut files: Files<'_>, identity: &Identity, notes: &mut Vec<String>) -> Result<RecordBatch> {
    if files.iter().all(|(ledger, _)| ledger.used().next().is_none()) {
        files.iter().filter(|(ledger, _)| ledger.rows_read() > 0).try_for_each(|(ledger, _)| ledger.require_used())?;
        let name = files.first().map_or("--maf", |(ledger, _)| &ledger.name);
        return Err(Error::new(name, "no mutations are in it, or in any other MAF", "Check the step that wrote it"));
    }
    for (ledger, Maf { words, mutations, .. }) in &mut files {
        for (patient, sample) in mutations.patients.iter_mut().zip(&mutations.samples).filter(|(it, _)| **it == 0) {
            *patient = *sample;
        }
        for (row, status) in mutations.marks.iter().map(|marks| words.get(marks.status)).enumerate() {
            if super::fields::is_not_somatic(status) {
                ledger.exclude(row, &format!("not somatic: the mutation status is {status}"));
            }
        }
    }
    let words = share_words(&mut files);
    drop_repeats(&mut files, &words, notes);

    let empty: Vec<&str> =
        files.iter().filter(|(ledger, _)| ledger.rows_read() == 0).map(|(ledger, _)| &*ledger.name).collect();
    if !empty.is_empty() {
        notes.push(format!("{} without any mutation: {}.", counted(empty.len(), "MAF"), listed(empty, 3)));
    }
    for (ledger, maf) in &mut files {
        if let Some((count, line)) = maf.overlong {
            ledger.note(format!("there are more cells than the header has names in {}, first on line {line}; the extra cells are ignored", counted(count, "row")));
        }
        if let Some((count, line)) = maf.rounded {
            ledger.note(format!(
                "a spreadsheet has rounded {} to a form such as 2.01E+08, first on line {line}; the mutations are kept without them",
                counted(count, "position")
            ));
        }
    }
    output::table(&files, &words, identity)
}

/// A file's cohort is its name. A file of one patient, or with cBioPortal's fixed name, belongs to its folder's.
fn cohort_of<'a>(name: &'a str, maf: &Maf, is_alone: bool) -> &'a str {
    let is_uuid = |part: &str| part.len() == 36 && part.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let stem = source::stem(name);
    let folder = source::components(name).skip(1).find(|part| !is_uuid(part));
    let is_one_patient = maf.mutations.patients.windows(2).all(|pair| pair[0] == pair[1]);
    if stem.starts_with("data_mutations") {
        folder.unwrap_or(stem)
    } else if is_one_patient && !is_alone {
        let sample = stem.split('.').next().unwrap_or(stem);
        // Pipelines often give each sample a folder of its own name.
        let mut folders = source::components(name).skip(1);
        folders.find(|part| !is_uuid(part) && *part != sample).unwrap_or("cohort")
    } else {
        stem
    }
}

/// Renumbers every file's words into one list, so that rows of different files can be compared.
fn share_words(files: &mut Files<'_>) -> Names {
    let mut words = Names::default();
    words.add("");
    let is_alone = files.len() == 1;
    let renumber = |(ledger, maf): &(&mut Ledger, Maf)| {
        let numbers: Vec<u32> = maf.words.iter().map(|word| words.add(word)).collect();
        (numbers, words.add(cohort_of(&ledger.name, maf, is_alone)))
    };
    let numbers: Vec<_> = files.iter().map(renumber).collect();
    files.par_iter_mut().zip(numbers).for_each(|((_, maf), (numbers, cohort))| {
        let Mutations { patients, chromosomes, references, alternates, cohorts, .. } = &mut maf.mutations;
        for column in [patients, chromosomes, references, alternates, cohorts] {
            column.iter_mut().for_each(|word| *word = numbers[*word as usize]);
        }
        maf.cohort = cohort;
    });
    words
}

/// Excludes a mutation that its patient already has, as from another aliquot or an overlapping file.
fn drop_repeats(files: &mut Files<'_>, words: &Names, notes: &mut Vec<String>) {
    // Each patient's rows, as runs of a file and a range.
    let mut runs: Vec<Vec<(u32, u32, u32)>> = vec![Vec::new(); words.len()];
    for (file, (_, maf)) in files.iter().enumerate() {
        let mut start = 0;
        for run in maf.mutations.patients.chunk_by(|a, b| a == b) {
            runs[run[0] as usize].push((file as u32, start, start + run.len() as u32));
            start += run.len() as u32;
        }
    }
    let shared = &*files;
    let repeats_of = |runs: &Vec<(u32, u32, u32)>| {
        let mut seen = HashSet::with_capacity(runs.iter().map(|(_, start, end)| (end - start) as usize).sum());
        let mut repeats = Vec::new();
        for &(file, start, end) in runs {
            let (ledger, maf) = &shared[file as usize];
            for row in (start as usize..end as usize).filter(|&row| ledger.rows[row].is_used()) {
                if site(&maf.mutations, row, ledger.meaning(row).gene).is_some_and(|site| !seen.insert(site)) {
                    repeats.push((file as usize, row));
                }
            }
        }
        repeats
    };
    let repeats: Vec<(usize, usize)> = runs.par_iter().flat_map_iter(repeats_of).collect();

    let cohort = |&(file, start, _): &(u32, u32, u32)| shared[file as usize].1.cohort(start as usize);
    let in_several = |(_, runs): &(&str, &Vec<_>)| runs.iter().any(|run| cohort(run) != cohort(&runs[0]));
    let patients: Vec<&str> = words.iter().zip(&runs).filter(in_several).map(|(patient, _)| patient).collect();
    if !patients.is_empty() {
        let count = counted(patients.len(), "patient name");
        notes.push(format!(
            "Several cohorts share {count} ({}), and each name is taken for one patient.",
            listed(patients, 3)
        ));
    }
    for (file, row) in repeats {
        files[file].0.exclude(row, "the patient already has this mutation, from another aliquot or row");
    }
}

/// What makes two of a patient's mutations the same, if enough is known to tell.
#[inline]
fn site(mutations: &Mutations, row: usize, gene: u32) -> Option<(u128, u64)> {
    let place = match mutations.positions[row] {
        0 => {
            let position = Some(mutations.protein_positions[row]).filter(|&position| position > 0)?;
            let [residue, new_residue] = mutations.residues[row];
            u64::from_be_bytes([1, mutations.effects[row] as u8, residue, new_residue, 0, 0, 0, 0]) | position as u64
        }
        base => u64::from(base),
    };
    let words = [gene, mutations.chromosomes[row], mutations.references[row], mutations.alternates[row]];
    Some((words.into_iter().fold(0, |all, word| all << 32 | u128::from(word)), place))
}
