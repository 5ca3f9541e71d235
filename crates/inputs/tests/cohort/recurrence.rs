//! Inherited variants and artefacts that nothing marks.

use super::*;

/// One site in each of `genes`, each in a part of the 60 patients.
fn sites(genes: std::ops::Range<u32>, carriers: usize, effect: &'static str) -> Vec<Call> {
    let of_gene = |gene: u32| {
        let mut patients: Vec<usize> = (0..60).collect();
        patients.shuffle(&mut Pcg64::seed_from_u64(gene.into()));
        patients.into_iter().take(carriers).map(move |patient| call(patient, gene, 50, effect))
    };
    genes.flat_map(of_gene).collect()
}

fn is_kept(planted: &[Call]) -> bool {
    let (found, clean) = (mutations(&check(&[&exomes(), planted].concat())), mutations(&check(&exomes())));
    assert!(found == clean || found.len() == clean.len() + planted.len(), "a part of them was left out");
    found != clean
}

#[test]
fn sites_go_on_a_sign_that_they_are_no_hotspots() {
    let like_silent = [sites(100..106, 5, "Silent"), sites(106..110, 6, "Missense_Mutation")].concat();
    for planted in [
        like_silent,
        sites(100..112, 4, "In_Frame_Del"),
        sites(100..106, 12, "Missense_Mutation"),
        sites(100..101, 30, "Missense_Mutation"),
    ] {
        assert!(!is_kept(&planted), "{} calls", planted.len());
        let all = [exomes(), planted].concat();
        assert_eq!(mutations(&check_with("", &all, &[Check::Inherited, Check::Artefacts]).unwrap()).len(), all.len());
    }
    let study = check(&[exomes(), sites(100..101, 30, "Missense_Mutation")].concat());
    assert_says(finding(&study, Check::Artefacts).1, "G100 (30)");
}

#[test]
fn hotspots_stay() {
    // In a known driver however common, in a few new genes, and at a codon that is hit in other ways too.
    let others = (0..2).map(|patient| call(patient, 100, 49, "Missense_Mutation"));
    let mixed = (2..42).map(|patient| call(patient, 100, 50, "Missense_Mutation")).chain(others).collect();
    for planted in [sites(1..3, 58, "Missense_Mutation"), sites(100..103, 12, "Missense_Mutation"), mixed] {
        assert!(is_kept(&planted), "{} calls", planted.len());
    }
}

#[test]
fn a_list_of_drivers_decides_nothing_in_a_run_that_learns_from_labels() {
    let kept = |planted: &[Call], labels_are_prior: bool| {
        let driver_lists = if labels_are_prior { DriverLists::Always } else { DriverLists::WithoutLabels };
        let text = maf("", &[&exomes(), planted].concat()).replace("\nG20000\t", "\nPRKACA\t");
        let inputs = [(Role::Mutations, text), (Role::Labels, "G1\nG99\n".into())];
        mutations(&try_read(&inputs, &Options { driver_lists, ..options(&[]) }).unwrap()).len() - exomes().len()
    };
    // G99 is listed, and PRKACA drives a rare tumour.
    let many = [99..106, 20_000..20_001].map(|genes| sites(genes, 12, "Missense_Mutation")).concat();
    assert_eq!([kept(&many, true), kept(&many, false)], [24, 0]);
    // Without the lists, a common site is not unheard of.
    let one = sites(100..101, 30, "Missense_Mutation");
    assert_eq!([kept(&one, true), kept(&one, false)], [0, 30]);
}

#[test]
fn a_genes_reputation_decides_where_the_calls_cannot() {
    for (gene, carriers, is_kept) in [("PRKACA", 30, true), ("OR4C6", 8, false), ("TTN", 8, false), ("NEW1", 8, true)] {
        let calls = [exomes(), sites(20_000..20_001, carriers, "Missense_Mutation")].concat();
        let text = maf("", &calls).replace("\nG20000\t", &format!("\n{gene}\t"));
        let study = check_files(&[(Role::Mutations, "a.maf", text)], &[]).unwrap();
        assert_eq!(mutations(&study).len() == calls.len(), is_kept, "{gene}");
    }
}

#[test]
fn many_silent_sites_tell_on_rarer_ones_in_a_large_cohort() {
    let clean = tumours(0..300, 40, GENES);
    let planted = [sites(100..120, 5, "Silent"), sites(120..150, 6, "Missense_Mutation")].concat();
    assert!(mutations(&check(&[clean.clone(), planted].concat())) == mutations(&check(&clean)));
}

#[test]
fn a_panel_without_silent_calls_is_refused_for_several_lone_sites_in_its_drivers() {
    let panel = tumours(0..60, 6, 300).into_iter().filter(|it| it.effect != "Silent");
    let calls = Vec::from_iter(panel.chain(sites(1..6, 20, "Missense_Mutation")));
    assert_says(&check_with("", &calls, &[]).unwrap_err().to_string(), "has the very same change in a tenth");
}

#[test]
fn a_site_that_is_always_in_few_reads_is_an_artefact() {
    for (reads, is_kept) in [("4 96", false), ("30 70", true)] {
        let with =
            |calls: Vec<Call>, more: &str| Vec::from_iter(calls.into_iter().map(|it| Call { more: more.into(), ..it }));
        let calls = [with(exomes(), "35 65"), with(sites(100..101, 8, "Missense_Mutation"), reads)].concat();
        let study = check_with("t_alt_count t_ref_count", &calls, &[]).unwrap();
        assert_eq!(mutations(&study).len(), if is_kept { calls.len() } else { exomes().len() });
    }
}

#[test]
fn a_cohort_full_of_inherited_variants_is_refused_and_its_patients_stay_apart() {
    let exome = [exomes(), sites(100..300, 20, "Missense_Mutation"), sites(300..500, 20, "Silent")].concat();
    let panel = [tumours(0..60, 6, 100), sites(1..9, 25, "Missense_Mutation"), sites(9..20, 25, "Silent")].concat();
    for calls in [exome, panel] {
        assert_says(
            &check_with("", &calls, &[]).unwrap_err().to_string(),
            "seem to include inherited (germline) variants",
        );
        assert_eq!(patients(&check_with("", &calls, &[Check::Inherited]).unwrap(), "patient").len(), 60);
    }
}
