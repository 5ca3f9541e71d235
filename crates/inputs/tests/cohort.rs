//! The checks of a cohort. A simulated exome study is spoiled in one way, and must come out as it went in.

mod calls;
mod groups;
mod panels;
mod patients;
mod recurrence;

use oncoprop_inputs::{Check, DriverLists, Drivers, Options, Result, Role, Source, Status, Study};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::support::*;

const GENES: u32 = 18_000;
/// The genes below this number are known to drive.
const DRIVERS: u32 = 10;

#[derive(Clone)]
struct Call {
    sample: String,
    gene: u32,
    base: u32,
    effect: &'static str,
    /// The cells of any further columns.
    more: String,
}

fn call(patient: usize, gene: u32, base: u32, effect: &'static str) -> Call {
    Call { sample: format!("P{patient:03}"), gene, base, effect, more: String::new() }
}

/// Passengers in the first `genes`, and a hotspot of the first gene in two patients of three.
fn tumours(patients: std::ops::Range<usize>, load: usize, genes: u32) -> Vec<Call> {
    let mut random = Pcg64::seed_from_u64(patients.start as u64);
    let mut calls = Vec::new();
    for patient in patients {
        for _ in 0..load {
            let effect = match random.random_range(0..20) {
                0..5 => "Silent",
                5 => "Frame_Shift_Del",
                _ => "Missense_Mutation",
            };
            calls.push(call(patient, random.random_range(0..genes), random.random_range(100..3000), effect));
        }
        calls.extend((patient % 3 > 0).then(|| call(patient, 0, 35, "Missense_Mutation")));
    }
    calls
}

fn exomes() -> Vec<Call> {
    tumours(0..60, 40, GENES)
}

fn maf(more: &str, calls: &[Call]) -> String {
    let header = "Hugo_Symbol Variant_Classification Tumor_Sample_Barcode Chromosome Start_Position Protein_position";
    let row = |Call { sample, gene, base, effect, more }: &Call| {
        format!("G{gene} {effect} {sample} {} {} {} {more}\n", gene % 22 + 1, gene * 10_000 + base, base / 3 + 1)
    };
    (format!("{header} {more}\n") + &calls.iter().map(row).collect::<String>()).replace(' ', "\t")
}

fn options(skipped: &[Check]) -> Options {
    let drivers =
        Drivers { selected: (0..DRIVERS).map(|gene| format!("G{gene}")).collect(), listed: vec!["G99".into()] };
    Options { drivers, driver_lists: DriverLists::WithoutLabels, skipped_checks: skipped.into(), ..Options::default() }
}

fn check_files(files: &[(Role, &str, String)], skipped: &[Check]) -> Result<Study> {
    let source = |(role, name, content): &(Role, &str, String)| (*role, Source::from_bytes(*name, content.clone()));
    Study::read(files.iter().map(source).collect(), &options(skipped)).inspect(assert_balanced)
}

fn check(calls: &[Call]) -> Study {
    check_with("", calls, &[]).unwrap()
}

fn check_with(more: &str, calls: &[Call], skipped: &[Check]) -> Result<Study> {
    check_files(&[(Role::Mutations, "study.maf", maf(more, calls))], skipped)
}

fn mutations(study: &Study) -> Vec<String> {
    select(study.mutations.as_ref().unwrap(), &["patient", "gene", "position", "effect"])
}

fn patients(study: &Study, name: &str) -> Vec<String> {
    column(study.patients.as_ref().unwrap(), name)
}

fn finding(study: &Study, check: Check) -> (Status, &str) {
    study.checks.iter().find(|it| it.check == check).map(|it| (it.status, it.detail.as_str())).unwrap()
}

#[test]
fn a_clean_cohort_loses_nothing() {
    let study = check(&exomes());
    assert_eq!((mutations(&study).len(), patients(&study, "patient").len()), (exomes().len(), 60));
    assert!(study.panels.is_none() && study.require_patients().is_ok());
    assert!(
        study
            .checks
            .iter()
            .all(|it| it.status == Status::Passed || it.check == Check::Marked || it.check == Check::Names)
    );
}

#[test]
fn the_order_of_rows_and_files_changes_nothing() {
    let mut random = Pcg64::seed_from_u64(1);
    let mut calls = [exomes(), tumours(60..61, 1500, GENES)].concat();
    calls.extend(calls.clone().into_iter().map(|it| Call { sample: format!("{}b", it.sample), ..it }));
    calls.extend(calls.clone().into_iter().step_by(3).map(|it| Call { effect: "Nonsense_Mutation", ..it }));
    for call in &mut calls {
        call.more =
            format!("{} {} 0.{}", random.random_range(5..8), random.random_range(20..23), random.random_range(0..3));
    }
    let mut read = || {
        calls.shuffle(&mut random);
        let file = |(name, part): (&'static str, &[Call])| {
            let part = Vec::from_iter(part.iter().map(|it| Call { more: format!("{} ours", it.more), ..it.clone() }));
            (Role::Mutations, name, maf("t_alt_count t_ref_count SIFT cohort", &part))
        };
        let mut files = Vec::from_iter(["a.maf", "b.maf", "c.maf"].into_iter().zip(calls.chunks(4000)).map(file));
        let mut rows = Vec::from_iter((0..10).map(|patient| format!("P{patient:03},case{}\n", patient / 2)));
        rows.shuffle(&mut random);
        files.push((Role::Samples, "samples.csv", format!("sample,case\n{}", rows.concat())));
        files.shuffle(&mut random);
        let study = check_files(&files, &[]).unwrap();
        let checks = study.findings().into_iter().filter(|it| it.check > Check::Names);
        (study.mutations, study.patients, Vec::from_iter(checks))
    };
    let first = read();
    assert!((0..3).all(|_| read() == first));
}

#[test]
fn tumours_far_above_their_study_are_set_aside_and_a_study_of_them_is_kept() {
    let unstable = (0..60).map(|gene| call(61, 500 + gene, 200, "Frame_Shift_Ins"));
    let calls = [exomes(), tumours(60..61, 1200, GENES), unstable.collect()].concat();
    let study = check(&calls);
    assert_eq!(mutations(&study), mutations(&check(&exomes())));
    assert_eq!(study.reports()[0].match_rate, 1.0);
    assert_eq!(patients(&study, "set_aside")[59..], ["_", "hypermutated", "microsatellite-unstable"]);
    assert_eq!(mutations(&check_with("", &calls, &[Check::Hypermutated]).unwrap()).len(), calls.len());

    let files = [("leukaemia.maf", exomes()), ("melanoma.maf", tumours(100..120, 1200, GENES))];
    let study = check_files(&files.map(|(name, calls)| (Role::Mutations, name, maf("", &calls))), &[]).unwrap();
    assert_eq!(patients(&study, "set_aside"), ["_"; 80]);
}

#[test]
fn tumours_with_false_calls_in_famous_genes_are_set_aside_but_not_those_of_a_lymphoma() {
    let famous = "APC BRAF EGFR KIT NF2 PTEN RB1 TP53 VHL";
    let among = |usual: Vec<Call>, genes: &str, noisy: usize, is_one_site: bool| {
        let errors = (0..noisy).flat_map(|patient| {
            let base = if is_one_site { 9 } else { 9 * patient as u32 };
            let gene = GENES + patient as u32 % 9;
            [call(patient, gene, base, "Silent"), call(patient, gene, base + 4, "Missense_Mutation")]
        });
        let maf = maf("", &Vec::from_iter(usual.into_iter().chain(errors)));
        let named = (GENES..).zip(genes.split(' ')).fold(maf, |maf, it| maf.replace(&format!("G{}", it.0), it.1));
        (Role::Mutations, "study.maf", named)
    };
    let read = |genes, noisy, is_one_site, skipped| check_files(&[among(exomes(), genes, noisy, is_one_site)], skipped);
    let at_load = |load| check_files(&[among(tumours(0..60, load, GENES), famous, 36, false)], &[]);
    let study = read(famous, 36, false, &[]).unwrap();
    assert_eq!(patients(&study, "set_aside"), [&["noisy"; 36][..], &["_"; 24]].concat());
    assert_eq!(mutations(&study).len(), exomes().iter().filter(|it| it.sample.as_str() >= "P036").count());
    // Here the errors are 2 % of the silent sites.
    assert_eq!(patients(&at_load(120).unwrap(), "set_aside"), patients(&study, "set_aside"));
    for (noisy, status) in [(0, Status::Unknown), (36, Status::Mended)] {
        let panel = (Role::Mutations, "panel.maf", maf("", &tumours(100..200, 8, 300)));
        let study = check_files(&[among(exomes(), famous, noisy, false), panel], &[]).unwrap();
        assert_eq!(finding(&study, Check::Noisy).0, status);
        assert_says(finding(&study, Check::Noisy).1, "could not judge 100 tumours");
    }
    assert_says(&read(famous, 55, false, &[]).unwrap_err().to_string(), "92 % of the tumours seem to have false calls");
    for study in [
        read(famous, 36, false, &[Check::Noisy]),
        read(famous, 36, true, &[]),
        read(famous, 36, false, &[Check::Panel]),
        read("APC BRAF EGFR KIT NF2 PTEN RB1", 36, false, &[]),
        // As many sites are 1 % of those of more mutated tumours.
        at_load(240),
        read("BCL2 BCL6 BTG1 BTG2 IRF4 MYC PIM1 SGK1 SOCS1", 36, false, &[]),
    ] {
        assert_eq!(patients(&study.unwrap(), "set_aside"), ["_"; 60]);
    }
}

#[test]
fn what_a_filter_left_of_the_silent_calls_goes_too() {
    let without = |calls: Vec<Call>, is_kept: &dyn Fn(usize, &Call) -> bool| -> Vec<Call> {
        calls
            .into_iter()
            .enumerate()
            .filter(|(row, it)| it.effect != "Silent" || is_kept(*row, it))
            .map(|it| it.1)
            .collect()
    };
    let all = || tumours(0..60, 80, GENES);
    let none = mutations(&check(&without(all(), &|_, _| false)));
    assert_eq!(mutations(&check(&without(all(), &|row, _| row % 10 == 0))), none);
    // One of two studies that were joined in a file.
    assert_eq!(mutations(&check(&without(all(), &|_, it| it.sample.as_str() < "P040"))), none);
    let few = without(all(), &|row, _| row % 10 == 0);
    assert_eq!(mutations(&check_with("", &few, &[Check::Silent]).unwrap()).len(), few.len());
}

#[test]
fn a_few_patients_are_read_but_are_too_few_to_rank() {
    let calls = tumours(0..4, 300, GENES);
    assert_says(&check(&calls).require_patients().unwrap_err().to_string(), "study.maf: too few patients");
    assert!(check_with("", &calls, &[Check::Size]).unwrap().require_patients().is_ok());
}
