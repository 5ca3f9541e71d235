//! Calls that are marked, and mutations with several rows.

use super::*;

/// The clean calls with the first cells, and as many again of the same patients with the others.
fn spoiled(clean: &str, dirty: &str) -> Vec<Call> {
    let with = |more: &str, shift: u32| -> Vec<Call> {
        exomes().into_iter().map(|it| Call { more: more.into(), base: it.base + shift, ..it }).collect()
    };
    [with(clean, 0), with(dirty, 4000)].concat()
}

#[test]
fn what_a_column_marks_is_left_out() {
    let clean = mutations(&check(&exomes()));
    for (columns, good, bad) in [
        ("FILTER", "PASS", "germline;panel_of_normals"),
        ("FILTER", "wga", "oxog,wga"),
        ("FILTER", ".", "some_new_filter"),
        ("FILTER", "Tier2", "Tier5"),
        ("FILTER", "PASS;rescued", "PASS;LowQual"),
        ("judgement", "KEEP", "REJECT"),
        ("gnomAD_AF", "4e-04", "0.02"),
        ("MAX_AF", "0.002", "0.02"),
        ("Mutation_Status", "Non-germline", "Likely_germline"),
        ("ExAC_AF GMAF", "", "NA T:0,3"),
        ("AF AFR_AF", "", "0.2 0.1"),
        ("Mutation_Status", "Unknown", "GERMLINE"),
        ("Mutation_Status", "Somatic", "None"),
        ("Validation_Status", "Untested", "Redacted"),
        ("t_alt_count t_ref_count", "9 40", "0 55"),
        ("t_alt_count t_ref_count n_alt_count n_depth", "40 40 6 50", "40 40 24 50"),
    ] {
        let study = check_with(columns, &spoiled(good, bad), &[]).unwrap();
        assert!(mutations(&study) == clean, "{columns}: {bad}");
        assert_eq!(finding(&study, Check::Marked).0, Status::Mended);
    }
    let kept = check_with("FILTER", &spoiled("PASS", "oxog"), &[Check::Marked, Check::Artefacts]).unwrap();
    assert_eq!((mutations(&kept).len(), finding(&kept, Check::Marked).0), (2 * clean.len(), Status::Skipped));
}

#[test]
fn what_is_said_of_whole_samples_or_of_nothing_removes_no_call() {
    let with = |cells: &dyn Fn(&Call) -> &'static str| -> Vec<Call> {
        exomes().into_iter().map(|it| Call { more: cells(&it).into(), ..it }).collect()
    };
    for (columns, calls) in [
        ("FILTER", with(&|it| if it.sample.as_str() < "P050" { "frozen_tissue" } else { "PASS" })),
        ("FILTER", with(&|it| if it.sample.as_str() < "P050" { "no_matched_normal" } else { "follow_up" })),
        ("Mutation_Status", with(&|it| if it.sample.as_str() < "P030" { "None" } else { "Somatic" })),
        ("Mutation_Status", with(&|it| if it.base % 9 == 0 { "Unknown" } else { "None" })),
        ("Validation_Status", with(&|it| if it.base % 9 == 0 { "Valid" } else { "None" })),
        ("t_alt_count t_ref_count", with(&|_| "0 30")),
        ("AF", with(&|_| "0.4")),
    ] {
        assert_eq!(mutations(&check_with(columns, &calls, &[]).unwrap()).len(), calls.len(), "{columns}");
    }
    let redacted = with(&|it| if it.sample.as_str() < "P010" { "Redacted" } else { "Valid" });
    assert_eq!(patients(&check_with("Validation_Status", &redacted, &[]).unwrap(), "patient").len(), 50);
    let refusal = check_with("FILTER", &with(&|_| "germline"), &[]).unwrap_err().to_string();
    assert_says(&refusal, "every call is marked as not somatic or not there: 2440 (filtered: FILTER is germline)");
}

#[test]
fn the_most_severe_transcript_counts_wherever_its_row_stands() {
    let milder = exomes().into_iter().map(|it| Call { effect: "Intron", ..it });
    let calls = [milder.clone().collect(), exomes(), milder.collect()].concat();
    assert_eq!(mutations(&check(&calls)), mutations(&check(&exomes())));

    let rows = ["TP53 Missense_Mutation S1 17 9 p.R43H YES", "TP53 Missense_Mutation S1 17 9 p.R175H _"];
    let overlapping = ["WRAP53 5'Flank S1 17 9 _ YES", "A1 Nonsense_Mutation S1 17 9 p.R1* YES"];
    let read = |last: &str| {
        let columns = format!("Chromosome Start_Position HGVSp_Short {last}");
        let study = read(Role::Mutations, crate::mutations::maf(&columns, &[rows, overlapping].concat()));
        select(study.mutations.as_ref().unwrap(), &["gene", "protein_position"])
    };
    assert_eq!([read("CANONICAL"), read("other")], [["A1 1", "TP53 43"], ["A1 1", "TP53 175"]]);
}
