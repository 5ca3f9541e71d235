//! Who is a patient.

use super::*;

/// Each of a tumour's mutations is in each region but one.
fn regions(calls: &[Call], count: usize, name: impl Fn(&str, usize) -> String) -> Vec<Call> {
    let copies = calls.iter().enumerate().flat_map(|(row, it)| (0..count).map(move |region| (row, it, region)));
    let kept = copies.filter(|(row, _, region)| row % count != *region);
    kept.map(|(_, it, region)| Call { sample: name(&it.sample, region), ..it.clone() }).collect()
}

/// Each patient's mutations, whatever the patients are called.
fn by_patient(study: &Study) -> Vec<Vec<String>> {
    let rows = mutations(study);
    let rows: Vec<_> = rows.iter().map(|row| row.split_once(' ').unwrap()).collect();
    let mut all: Vec<Vec<String>> =
        rows.chunk_by(|a, b| a.0 == b.0).map(|own| own.iter().map(|it| it.1.into()).collect()).collect();
    all.sort();
    all
}

#[test]
fn samples_that_share_their_mutations_are_one_patient_whatever_their_names() {
    let scrambled =
        |patient: &str, region: usize| blake3::hash(format!("{patient} {region}").as_bytes()).to_hex()[..8].into();
    for (patients, count) in [(60, 3), (6, 30)] {
        let clean = tumours(0..patients, 40, GENES);
        let calls = regions(&clean, count, scrambled);
        assert!(by_patient(&check(&calls)) == by_patient(&check(&clean)), "{count} regions");
        let apart = check_with("", &calls, &[Check::Patients, Check::Inherited, Check::Artefacts]).unwrap();
        assert_eq!(super::patients(&apart, "patient").len(), patients * count);
    }
}

#[test]
fn the_names_of_some_pairs_tell_the_pairs_that_share_too_little() {
    let mut calls = regions(&tumours(0..30, 9, 400), 3, |patient, region| format!("{patient}-R{region}"));
    for (patient, region) in (30..50).flat_map(|patient| [(patient, 0), (patient, 1)]) {
        let own = call(patient, 20 + region, 100 + patient as u32, "Missense_Mutation");
        calls.push(Call { sample: format!("{}-R{region}", own.sample), ..own });
    }
    let samples = patients(&check(&calls), "samples");
    assert_eq!((samples.len(), samples[49].as_str()), (50, "P049-R0; P049-R1"));
}

#[test]
fn hotspots_contamination_and_thousands_of_panels_join_nobody() {
    let mut calls = tumours(0..3000, 3, 300);
    calls.extend((0..3000).flat_map(|patient| {
        (1..4).filter(move |_| patient % 7 == 0).map(move |gene| call(patient, gene, 50, "Nonsense_Mutation"))
    }));
    assert_eq!(patients(&check(&calls), "patient").len(), 3000);

    let stray = exomes().into_iter().step_by(3).filter(|it| it.sample.as_str() < "P020");
    let calls = [exomes(), stray.map(|it| Call { sample: "P059".into(), ..it }).collect()].concat();
    assert_eq!(patients(&check(&calls), "patient").len(), 60);
}

#[test]
fn a_column_or_a_table_settles_it() {
    let calls = regions(&exomes(), 3, |patient, region| format!("{patient}_{region}"));
    let own: Vec<Call> = calls.iter().map(|it| Call { more: it.sample.to_lowercase(), ..it.clone() }).collect();
    assert_eq!(patients(&check_with("Patient_ID", &own, &[Check::Inherited]).unwrap(), "patient").len(), 180);

    // Tumours that share nothing, one that has no mutation, and cBioPortal's lines above the header.
    let rows: String = (0..61).map(|sample| format!("case{}\tp{sample:03}\t5\n", sample / 2)).collect();
    let clinical =
        format!("#Patient\tSample\tCount\n#STRING\tSTRING\tNUMBER\n#1\t1\t1\nPATIENT_ID\tSAMPLE_ID\tMUTATIONS\n{rows}");
    let with = |samples: String| {
        check_files(&[(Role::Mutations, "a.maf", maf("", &exomes())), (Role::Samples, "s.txt", samples)], &[])
    };
    let study = with(clinical).unwrap();
    assert_eq!((patients(&study, "patient").len(), patients(&study, "samples")[0].as_str()), (31, "P000; P001"));
    assert_eq!(patients(&study, "mutations").iter().filter(|count| *count == "0").count(), 1);

    let refusal = |samples: &str| with(samples.into()).unwrap_err().to_string();
    assert_says(
        &refusal("sample,patient\nS1,A\n"),
        "none of its samples (P000, P001, P002 and 57 more) is in the table",
    );
    assert_says(&refusal("sample,patient\nP001,A\nP001,B\n"), "the sample P001 is listed with two patients, A and B");
    assert_says(&refusal("gene,p\nTP53,0.1\n"), "s.txt: there is no column `sample`");
}

#[test]
fn a_placeholder_means_a_patient_for_each_file() {
    let clean = tumours(0..6, 40, GENES);
    for (sample, path) in
        [("__UNKNOWN__", "in/P.maf.gz"), ("TUMOR", "in/P/somatic.KIND.maf"), ("any_name", "in/KIND/P.maf")]
    {
        let mut files = Vec::new();
        for (patient, own) in clean.chunk_by(|a, b| a.sample == b.sample).map(|own| (&own[0].sample, own)) {
            let own: Vec<Call> = own.iter().map(|it| Call { sample: sample.into(), ..it.clone() }).collect();
            let parts = if path.contains("KIND") {
                vec![("snvs", &own[1..]), ("indels", &own[..1])]
            } else {
                vec![("", &own[..])]
            };
            files.extend(
                parts.into_iter().map(|(kind, own)| (path.replace('P', patient).replace("KIND", kind), maf("", own))),
            );
        }
        let files = Vec::from_iter(files.iter().map(|(name, text)| (Role::Mutations, name.as_str(), text.clone())));
        let study = check_files(&files, &[]).unwrap();
        assert!(by_patient(&study) == by_patient(&check(&clean)), "{path}");
        assert!(
            patients(&study, "patient")[0].starts_with("P000") && patients(&study, "cohort") == ["in"; 6],
            "{path}"
        );
    }
}

#[test]
fn a_relapse_that_keeps_little_of_its_primary_is_joined_to_it() {
    let kept = exomes().into_iter().step_by(6).filter(|it| it.sample.as_str() < "P030");
    let own = tumours(100..130, 40, GENES).into_iter().map(|it| Call { sample: it.sample.replace("P1", "P0"), ..it });
    let relapses = kept.chain(own).map(|it| Call { sample: it.sample.replace('P', "R"), ..it });
    let samples = patients(&check(&exomes().into_iter().chain(relapses).collect::<Vec<_>>()), "samples");
    assert_eq!((samples.len(), samples[7].as_str()), (60, "P007; R007"));
}

#[test]
fn two_studies_with_the_same_names_stay_apart_and_one_studys_files_do_not() {
    let count = |first: Vec<Call>, second: Vec<Call>| {
        let files = [("a.maf", first), ("b.maf", second)].map(|(name, calls)| (Role::Mutations, name, maf("", &calls)));
        patients(&check_files(&files, &[]).unwrap(), "patient").len()
    };
    let other = tumours(100..140, 30, GENES).into_iter().map(|it| Call { sample: it.sample.replace("P1", "P0"), ..it });
    assert_eq!(count(exomes(), other.clone().collect()), 100);
    let (indels, others): (Vec<_>, Vec<_>) = other.clone().partition(|it| it.effect.starts_with('F'));
    let files = [("a.maf", exomes()), ("b_indels.maf", indels), ("b_snvs.maf", others)];
    let refusal = check_files(&files.map(|(name, calls)| (Role::Mutations, name, maf("", &calls))), &[]).unwrap_err();
    assert_says(&refusal.to_string(), "a and b_snvs have the same names for other people");
    let stated = |calls: Vec<Call>| maf("", &calls).replace("\tP0", "\tTCGA-AB-00");
    let files = [(Role::Mutations, "a.maf", stated(exomes())), (Role::Mutations, "b.maf", stated(other.collect()))];
    assert_eq!(patients(&check_files(&files, &[]).unwrap(), "patient").len(), 60);
    assert_eq!(count(exomes(), exomes().into_iter().take(900).collect()), 60);
    let ways: [fn(&Call) -> bool; 3] = [|it| it.base % 2 == 0, |it| it.gene % 22 < 5, |it| it.effect.starts_with('F')];
    for is_first in ways {
        let (first, second) = exomes().into_iter().partition(is_first);
        assert_eq!(count(first, second), 60);
    }
}
