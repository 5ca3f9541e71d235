//! `--by`, `--where`, and the tables that they read.

use oncoprop_inputs::Division;
use oncoprop_inputs::groups::Group;

use super::*;

fn divide(maf: String, tables: &[Vec<u8>], by: &str, conditions: &[&str]) -> Result<Study> {
    let conditions = conditions.iter().map(|text| text.parse().unwrap()).collect();
    let division = Division { by: Some(by.to_owned()).filter(|by| !by.is_empty()), conditions };
    let tables = tables.iter().map(|table| (Role::Samples, table.clone()));
    let files = Vec::from_iter([(Role::Mutations, maf.into_bytes())].into_iter().chain(tables));
    try_read(&files, &Options { division, ..options(&[]) }).inspect(assert_balanced)
}

fn groups(study: &Study) -> &[Group] {
    &study.groups.as_ref().unwrap().groups
}

fn sizes(study: &Study) -> Vec<(&str, usize)> {
    groups(study).iter().map(|group| (&*group.name, group.cohort.patients.num_rows())).collect()
}

fn lines(header: &str, count: usize, row: impl Fn(usize) -> String) -> Vec<u8> {
    (format!("{header}\n") + &String::from_iter((0..count).map(|it| row(it) + "\n"))).into_bytes()
}

fn with(calls: Vec<Call>, value: impl Fn(usize) -> String) -> Vec<Call> {
    calls.into_iter().map(|it| Call { more: value(it.sample[1..].parse().unwrap()), ..it }).collect()
}

#[test]
fn a_group_is_checked_as_if_it_stood_alone() {
    // Among the others, the second group's tumours would be set aside as hypermutated.
    let parts = [exomes(), tumours(100..120, 1200, GENES)];
    let calls = with(parts.concat(), |patient| if patient < 100 { "low" } else { "high" }.into());
    let study = divide(maf("kind", &calls), &[], "Kind", &[]).unwrap();
    for (group, part) in groups(&study).iter().zip(parts.iter().rev()) {
        assert_eq!(
            select(&group.cohort.mutations, &["patient", "gene", "position", "effect"]),
            mutations(&check(part))
        );
        let chosen = divide(maf("kind", &calls), &[], "", &[&format!("kind={}", group.name)]).unwrap();
        assert_eq!(chosen.mutations.as_ref(), Some(&group.cohort.mutations));
    }
    assert_eq!((mutations(&study).len(), patients(&study, "group")[79].as_str()), (calls.len(), "high"));
}

#[test]
fn any_table_gives_the_same_groups_by_sample_or_by_patient() {
    let kind = |patient: usize| ["LumA", "Basal"][patient % 2];
    let plain = lines("sample\tsubtype", 64, |it| format!("P{it:03}\t{}", kind(it)));
    let clinical = |header: &str, row: &dyn Fn(usize) -> String| {
        lines(&format!("#A\tB\n#STRING\tSTRING\n#1\t1\n{header}"), 64, row)
    };
    let tables = [
        vec![xlsx(&[("Sheet1", std::str::from_utf8(&plain).unwrap())])],
        vec![lines("Table S1\n\nPatient ID;Subtype", 64, |it| {
            format!("p{it:03};{}", [" LumA", "Basal", "luma", "Basal "][it % 4])
        })],
        vec![lines("\"\",\"subtype\"", 64, |it| format!("\"P{it:03}\",\"{}\"", kind(it)))],
        vec![
            clinical("PATIENT_ID\tSUBTYPE", &|it| format!("case{it}\t{}", kind(it))),
            clinical("PATIENT_ID\tSAMPLE_ID", &|it| format!("case{it}\tP{it:03}")),
        ],
        vec![plain],
    ];
    for (place, tables) in tables.iter().enumerate() {
        let study = divide(maf("", &exomes()), tables, "subtype", &[]).unwrap();
        // The last four have no mutation, and count.
        assert_eq!(sizes(&study), [("Basal", 32), ("LumA", 32)], "table {place}");
        assert!(study.unmatched.is_none(), "table {place}");
    }
}

#[test]
fn a_relapse_stays_in_its_own_group_and_its_patient_counts_once_in_the_whole() {
    let barcode =
        |kind: &'static str| move |it: Call| Call { sample: format!("TCGA-AB-0{}-{kind}A-11D", &it.sample[1..]), ..it };
    let relapses = exomes().into_iter().filter(|it| it.sample.as_str() < "P030");
    let calls = Vec::from_iter(exomes().into_iter().map(barcode("01")).chain(relapses.clone().map(barcode("02"))));
    // Five more patients have a relapse without any mutation.
    let table = lines("SAMPLE_ID\ttime", 95, |it| match it {
        ..60 => format!("TCGA-AB-0{it:03}-01\tprimary"),
        _ => format!("TCGA-AB-0{:03}-02\trelapse", it - 60),
    });
    let stated = divide(maf("", &calls), &[table], "time", &[]).unwrap();
    assert_eq!(sizes(&stated), [("primary", 60), ("relapse", 35)]);
    assert_eq!(groups(&stated)[1].cohort.mutations.num_rows(), relapses.clone().count());

    // Nothing but their shared mutations says whose these are.
    let unnamed = relapses.map(|it| Call { sample: it.sample.replace('P', "X"), more: "relapse".into(), ..it });
    let calls = Vec::from_iter(with(exomes(), |_| "primary".into()).into_iter().chain(unnamed));
    let inferred = divide(maf("time", &calls), &[], "time", &[]).unwrap();
    assert_eq!(sizes(&inferred), [("primary", 60), ("relapse", 30)]);
    for study in [stated, inferred] {
        assert_eq!((mutations(&study).len(), patients(&study, "group").len()), (exomes().len(), 60));
        assert_eq!(patients(&study, "group")[0], "primary; relapse");
    }
}

#[test]
fn unmatched_samples_and_small_groups_are_named() {
    let table = lines("sample,type,age", 58, |it| {
        format!(
            "P{it:03},{},{it}",
            [(25, "a"), (52, "b"), (55, "rare"), (99, "NA")].iter().find(|own| it < own.0).unwrap().1
        )
    });
    let study = divide(maf("", &exomes()), std::slice::from_ref(&table), "type", &["age>=5"]).unwrap();
    assert_eq!(sizes(&study), [("a", 20), ("b", 27)]);
    assert_eq!(column(study.unmatched.as_ref().unwrap(), "sample"), ["P055", "P056", "P057", "P058", "P059"]);
    assert_notes(&study, "Unmatched samples: P055, P056");
    assert_says(finding(&study, Check::Samples).1, "too small to find drivers in: rare (3 samples)");

    for (by, condition, words) in [
        ("tpye", "age>0", "have a column `tpye`; the table has `sample`, `type`, `age`"),
        ("sample", "age>=0", "nearly every patient has a value of their own"),
        ("Variant_Classification", "age>0", "--by goes by samples"),
        ("cohort", "age>0", "--by needs two groups"),
        ("", "type=c", "names `c`, which no sample has; the values are a, b, rare"),
        ("", "type>1", "compares numbers, and a sample has `a`"),
        ("", "age>99", "no sample with mutations meets --where age>99"),
    ] {
        assert_says(
            &divide(maf("", &exomes()), std::slice::from_ref(&table), by, &[condition]).unwrap_err().to_string(),
            words,
        );
    }
}

#[test]
fn a_listed_normal_sample_is_no_unmutated_tumour() {
    let calls = Vec::from_iter(exomes().into_iter().map(|it| Call { sample: format!("{}-T", it.sample), ..it }));
    // The last ten patients have no mutation.
    let count = |other: &str| {
        let table = lines("sample", 140, |it| format!("P{:03}-{}", it / 2, ["T", other][it % 2]));
        patients(&divide(maf("", &calls), &[table], "", &[]).unwrap(), "patient").len()
    };
    assert_eq!(["N", "normal", "B", "blood"].map(count), [70; 4]);
}

#[test]
fn unmutated_samples_count_in_all_groups_or_in_none() {
    let table = |more: &'static [usize; 2]| {
        let kind = move |it: usize| if it < 60 { it % 2 } else { usize::from(it - 60 >= more[0]) };
        [lines("sample\tkind", 60 + more[0] + more[1], move |it| format!("P{it:03}\t{}", kind(it)))]
    };
    let study = |more| divide(maf("", &exomes()), &table(more), "kind", &[]);
    assert_eq!(sizes(&study(&[5, 20]).unwrap()), [("0", 35), ("1", 50)]);
    assert_eq!(sizes(&study(&[40, 90]).unwrap()), [("0", 30), ("1", 30)]);
    assert_says(&study(&[5, 40]).unwrap_err().to_string(), "in 1, half or more of the patients");
}

#[test]
fn a_sample_and_a_patient_may_have_one_name() {
    let numbered = |it: Call| Call { sample: it.sample[1..].into(), ..it };
    let calls = Vec::from_iter(exomes().into_iter().map(numbered));
    // The samples 000 to 059, as a spreadsheet has them, are of the patients 1 to 60.
    let samples = lines("sample\tpatient", 60, |it| format!("{it}.0\t{}", it + 1));
    let cases = lines("cases.submitter_id\tkind", 60, |it| format!("{}\t{}", it + 1, ["+", "-"][usize::from(it < 20)]));
    let study = divide(maf("", &calls), &[samples, cases], "kind", &[]).unwrap();
    assert_eq!(sizes(&study), [("+", 40), ("-", 20)]);
    assert_eq!(column(&groups(&study)[1].cohort.patients, "samples")[..2], ["000", "009"]);

    // The last ten are not listed, and are not of the patients that have their numbers.
    let samples = lines("sample\tpatient", 50, |it| format!("{it}\t{}", it + 10));
    assert_eq!(patients(&divide(maf("", &calls), &[samples], "", &[]).unwrap(), "patient").len(), 60);

    // Nor if the MAF names their patients, and the table lacks those.
    let named = Vec::from_iter(calls.iter().map(|it| Call { more: format!("1{}", it.sample), ..it.clone() }));
    let cases = lines("patient\tkind", 60, |it| format!("{}\t{}", if it < 50 { 1000 + it } else { it }, it % 2));
    assert_eq!(sizes(&divide(maf("patient_id", &named), &[cases], "kind", &[]).unwrap()), [("0", 25), ("1", 25)]);
}

#[test]
fn numbered_tumours_beside_patients_are_samples_unless_they_could_be_taken_for_each_other() {
    let calls = Vec::from_iter(exomes().into_iter().map(|it| Call { sample: it.sample[1..].into(), ..it }));
    let study = |numbers: fn(usize) -> [usize; 2]| {
        let row = |it| format!("{}\t{}\t{}", numbers(it)[0], numbers(it)[1], ["-", "3+"][it / 40]);
        divide(maf("", &calls), &[lines("patient\ttumor_id\tHER2", 60, row)], "HER2", &[])
    };
    for numbers in [|it| [it, 100 + it], |it| [100 + it, it], |it| [it, it], |it| [it, 1]] {
        assert_eq!(column(&groups(&study(numbers).unwrap())[1].cohort.patients, "samples")[0], "040");
    }
    assert_says(&study(|it| [it, 59 - it]).unwrap_err().to_string(), "Rename it to `sample`");
}

#[test]
fn tumours_that_no_sample_goes_by_leave_the_rows_to_their_patients() {
    let barcode = |it: Call| Call { sample: format!("TCGA-AB-0{}-01A", &it.sample[1..]), ..it };
    let maf = maf("", &Vec::from_iter(exomes().into_iter().map(barcode)));
    let table = lines("patient\ttumor_id\tkind", 60, |it| format!("TCGA-AB-0{it:03}\t{}\t{}", 500 + it, it % 2));
    let study = divide(maf, &[table], "kind", &[]).unwrap();
    assert!(sizes(&study) == [("0", 30), ("1", 30)] && study.unmatched.is_none(), "{:?}", study.unmatched);
}

#[test]
fn tumours_keep_their_names_where_they_join_two_tables_or_part_a_patient() {
    let owners = lines("patient\ttumor_id", 60, |it| format!("P{it:03}\tT{it}"));
    let kinds = lines("tumor_id\tkind", 60, |it| format!("T{it}\t{}", it % 2));
    assert_eq!(sizes(&divide(maf("", &exomes()), &[owners, kinds], "kind", &[]).unwrap()), [("0", 30), ("1", 30)]);
    let twice = lines("patient\ttumor_id\tkind", 70, |it| format!("P{:03}\tT{it}\t{}", it % 60, (it + it / 60) % 2));
    assert_eq!(sizes(&divide(maf("", &exomes()), &[twice], "kind", &[]).unwrap()), [("0", 25), ("1", 25)]);
}

#[test]
fn a_patient_with_two_names_counts_once() {
    let barcode = |kind: &'static str| {
        move |it: Call| Call { sample: format!("TCGA-AB-0{}-{kind}A", &it.sample[1..]), more: it.sample.clone(), ..it }
    };
    let first = Vec::from_iter(exomes().into_iter().map(barcode("01")));
    let both = Vec::from_iter(first.iter().cloned().chain(tumours(0..10, 30, GENES).into_iter().map(barcode("02"))));
    let plain =
        |calls: &[Call]| maf("", &Vec::from_iter(calls.iter().map(|it| Call { more: "".into(), ..it.clone() })));
    let second = |it| format!("TCGA-AB-0{:03}-02A\t", it - 60);
    let named = |it| if it < 60 { format!("TCGA-AB-0{it:03}-01A\tu{it}") } else { second(it) };
    let short = |it| format!("TCGA-AB-0{:03}-0{}", it % 60, 1 + it / 60);
    for (maf, table) in [
        (plain(&both), lines("sample\tcase_id", 60, named)),
        (plain(&both), lines("sample\tcase_id", 70, named)),
        (maf("patient_id", &both), lines("sample", 60, short)),
        (maf("patient_id", &both), lines("sample\tpatient", 60, |it| format!("{}\tTCGA-AB-0{it:03}", short(it)))),
        (maf("patient_id", &first), lines("sample", 70, short)),
    ] {
        assert_eq!(patients(&divide(maf, &[table], "", &[]).unwrap(), "patient").len(), 60);
    }
}

#[test]
fn unmutated_patients_are_counted_by_person_and_not_by_sample() {
    let calls = Vec::from_iter(exomes().into_iter().map(|it| Call { sample: format!("{}-T", it.sample), ..it }));
    let table = lines("sample", 190, |it| format!("P{:03}-{}", it / 2, ["T", "B"][it % 2]));
    assert_eq!(patients(&divide(maf("", &calls), &[table], "", &[]).unwrap(), "patient").len(), 95);
}

#[test]
fn an_n_in_a_barcode_makes_no_normal_sample() {
    let barcode = |it: Call| Call { sample: format!("TCGA-AB-{}T-01", &it.sample[1..]), ..it };
    let calls = Vec::from_iter(exomes().into_iter().map(barcode));
    let table = lines("sample", 65, |it| format!("TCGA-AB-{:03}{}-01", it % 60, ["T", "N"][it / 60]));
    assert_eq!(patients(&divide(maf("", &calls), &[table], "", &[]).unwrap(), "patient").len(), 65);
}

#[test]
fn an_unmutated_row_of_a_panel_matrix_is_of_its_barcodes_patient() {
    let barcode = |it: Call| Call { sample: format!("P-0{}-T01-IM3", &it.sample[1..]), ..it };
    let calls = Vec::from_iter(tumours(0..100, 8, 300).into_iter().map(barcode));
    // Ten patients have no mutation, and ten others a second sample without any.
    let matrix = lines("SAMPLE_ID\tmutations", 120, |it| format!("P-0{:03}-T0{}-IM3\tours", it % 110, 1 + it / 110));
    let mut files = vec![
        (Role::Mutations, "a.maf", maf("", &calls)),
        (Role::Panel, "ours.txt", String::from_iter((0..300).map(|gene| format!("G{gene}\n")))),
        (Role::Panel, "matrix.txt", String::from_utf8(matrix).unwrap()),
    ];
    assert_eq!(patients(&check_files(&files, &[]).unwrap(), "patient").len(), 110);
    let cases = lines("PATIENT_ID\tAGE", 110, |it| format!("P-0{it:03}\t60"));
    files.push((Role::Samples, "cases.txt", String::from_utf8(cases).unwrap()));
    assert_eq!(patients(&check_files(&files, &[]).unwrap(), "panel"), ["ours"; 110]);
}

#[test]
fn a_barcode_takes_the_row_of_its_own_vial_and_never_that_of_another_specimen() {
    let barcode = |it: Call| Call { sample: format!("TCGA-AB-0{}-01B-11D", &it.sample[1..]), ..it };
    let calls = Vec::from_iter(exomes().into_iter().map(barcode));
    let table = lines("sample\tkind", 60, |it| match it {
        ..20 => format!("TCGA-AB-0{it:03}-01B\ta\nTCGA-AB-0{it:03}-01C\tother"),
        20..40 => format!("TCGA-AB-0{it:03}-01A\tb"),
        40..58 => format!("TCGA-AB-0{it:03}\tc"),
        _ => format!("TCGA-AB-0{it:03}-06A\ta"),
    });
    let study = divide(maf("", &calls), &[table], "kind", &[]).unwrap();
    assert_eq!(column(&groups(&study)[0].cohort.mutations, "patient").last().unwrap(), "TCGA-AB-0019");
    assert_eq!(sizes(&study)[1..], [("b", 20), ("c", 18)]);
    assert!(column(study.unmatched.as_ref().unwrap(), "sample").contains(&"TCGA-AB-0059-01B-11D".into()));
}

#[test]
fn tables_with_barcodes_of_different_lengths_are_about_one_specimen() {
    let barcode = |it: Call| Call { sample: format!("TCGA-AB-0{}-01A-11D", &it.sample[1..]), ..it };
    let calls = Vec::from_iter(exomes().into_iter().map(barcode));
    let kinds = |header, end: &str| lines(header, 60, |it| format!("TCGA-AB-0{it:03}{end}\t{}\tu{it}", it % 2));
    for tables in [
        vec![kinds("sample\tkind\tx", "-01"), lines("sample\tpurity", 20, |it| format!("TCGA-AB-0{it:03}-01A\t0.5"))],
        vec![kinds("sample\tkind\tx", "-01A"), lines("sample\tkind", 20, |it| format!("TCGA-AB-0{it:03}-01B\t0"))],
        vec![kinds("sample\tkind\tx", "-01A-11D-A27D-08")],
        vec![kinds("sample\tkind\tcase_id", "")],
        vec![kinds("sample\tx\tcase_id", "-01A"), kinds("sample\tkind\tx", "-01A")],
        vec![kinds("sample\tx\tcase_id", "-01A"), kinds("bcr_patient_barcode\tkind\tx", "")],
        vec![kinds("sample\tx\tcase_id", "-01A"), lines("case_id\tkind", 60, |it| format!("u{it}\t{}", it % 2))],
    ] {
        let study = divide(maf("", &calls), &tables, "kind", &[]).unwrap();
        assert!(sizes(&study) == [("0", 30), ("1", 30)] && study.unmatched.is_none(), "{:?}", sizes(&study));
    }
}

#[test]
fn odd_rows_and_values_make_no_patient_and_no_group() {
    let kind = |it: usize| match it {
        0 => "a\nP000\tb",
        1 => "not reported",
        2 => "-",
        59 => "b\n* Two were reviewed twice.\t",
        _ => ["a", "b"][it % 2],
    };
    for header in ["Tumor\tkind", "tumor_id\tkind", "\"patient\"\t\"kind\""] {
        let table = lines(header, 60, |it| format!("P{it:03}\t{}", kind(it)));
        let study = divide(maf("", &exomes()), &[table], "kind", &[]).unwrap();
        assert_eq!(sizes(&study), [("a", 28), ("b", 29)], "{header}");
        let unmatched = study.unmatched.as_ref().unwrap();
        assert_eq!(column(unmatched, "sample"), ["P000", "P001", "P002"]);
        assert_says(&column(unmatched, "detail")[0], "two values");
    }
    // R's write.table leaves the row names out of the header.
    let table = lines("\"kind\" \"age\"", 60, |it| format!("\"P{it:03}\" \"{}\" {}", ["a", "b"][it % 2], 20 + it));
    assert_eq!(sizes(&divide(maf("", &exomes()), &[table], "kind", &[]).unwrap()), [("a", 30), ("b", 30)]);
}

#[test]
fn a_misspelt_sample_does_not_count_a_second_time_as_unmutated() {
    let table = lines("sample", 60, |it| if it < 50 { format!("P{it:03}") } else { format!("Pt{it}") });
    let study = divide(maf("", &exomes()), &[table], "", &[]).unwrap();
    assert_eq!((patients(&study, "patient").len(), study.unmatched.unwrap().num_rows()), (60, 20));
}

#[test]
fn groups_share_an_inferred_panel_only_if_they_seem_to_have_had_the_same() {
    let has_own_gene = |(genes, endings): (u32, [&str; 2])| {
        let own = (0..40).map(|patient| call(patient, 5000, 30 * patient as u32, "Nonsense_Mutation"));
        let calls = [tumours(0..200, 12, 400), own.collect(), tumours(200..400, 12, genes)].concat();
        let name = |patient: usize| format!("P{patient:03}{}", endings[patient % 2]);
        let named = |it: Call| Call { sample: name(it.sample[1..].parse().unwrap()), ..it };
        let calls = Vec::from_iter(calls.into_iter().map(named));
        let table = lines("sample\tassay\tkind", 400, |it| format!("{}\ttargeted\t{}", name(it), it / 200));
        let study = divide(maf("", &calls), &[table], "kind", &[]).unwrap();
        let has = |panels: &Option<_>| column(panels.as_ref().unwrap(), "gene").contains(&"G5000".into());
        assert!(!has(&groups(&study)[1].cohort.panels));
        has(&groups(&study)[1].shared_panels)
    };
    let cases = [(400, [""; 2]), (330, [""; 2]), (330, ["-IM3"; 2]), (330, ["-IM3", "-IM5"])];
    assert_eq!(cases.map(has_own_gene), [true, false, true, false]);
}
