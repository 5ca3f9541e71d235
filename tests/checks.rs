//! The checks of a cohort, as each command meets them.

mod real_data;

use std::collections::BTreeSet;

use crate::support::Lab;

const COHORT: &str = "--maf cohort.maf --reference reference";
const DIRTY: &str = "--maf dirty.maf --reference reference";

/// Has `dirty.maf` too: the cohort with a second sample of each tumour, and a tumour in which every gene is mutated.
fn lab() -> Lab {
    let lab = Lab::new().with_cohort();
    let maf = lab.read("cohort.maf");
    let (header, rows) = maf.split_once('\n').unwrap();
    let place = |name| header.split('\t').position(|own| own == name).unwrap();
    let (sample, position) = (place("Tumor_Sample_Barcode"), place("Start_Position"));
    let copy = |row: &str, name: &dyn Fn(&str) -> String, shift: u32| {
        let mut cells = Vec::from_iter(row.split('\t').map(String::from));
        cells[sample] = name(&cells[sample]);
        cells[position] = (cells[position].parse::<u32>().unwrap() + shift).to_string();
        cells.join("\t") + "\n"
    };
    let relapses = rows.lines().map(|row| copy(row, &|name| format!("{name}-relapse"), 0));
    let hypermutated = rows.lines().step_by(2).map(|row| copy(row, &|_| "Z9999".into(), 500_000_000));
    lab.write("dirty.maf", maf.clone() + &relapses.chain(hypermutated).collect::<String>());
    lab
}

fn status(lab: &Lab, file: &str, check: &str) -> String {
    lab.rows(file).into_iter().find(|row| row["check"] == check).unwrap()["status"].clone()
}

#[test]
fn every_method_gets_the_cleaned_cohort_and_the_run_says_what_was_done() {
    let lab = lab();
    let ran = lab.run(&format!("rank {DIRTY} --out dirty")).ok();
    assert_eq!(lab.read("dirty/ranking.tsv"), lab.rank(COHORT, "clean"));
    for check in ["patients", "hypermutated"] {
        assert_eq!(
            ["clean", "dirty"].map(|run| status(&lab, &format!("{run}/checks.tsv"), check)),
            ["passed", "mended"]
        );
        assert!(ran.err.contains(&format!("Check of {check}: ")), "{}", ran.err);
    }
    let aside = lab.rows("dirty/patients.tsv").into_iter().filter(|row| !row["set_aside"].is_empty());
    assert_eq!(Vec::from_iter(aside.map(|row| row["patient"].clone())), ["Z9999"]);
    let page = lab.read("dirty/report.html");
    assert!(page.contains("Set aside 1 hypermutated tumour") && !page.contains("Z9999"));

    for method in ["burden", "oncodriveclust", "mutation-count"] {
        let [clean, dirty] = [COHORT, DIRTY].map(|flags| {
            lab.run(&format!("extract {method} {flags} --out {method}.tsv")).ok();
            lab.read(&format!("{method}.tsv"))
        });
        assert!(clean == dirty, "{method}");
        assert_eq!(status(&lab, &format!("{method}.checks.tsv"), "patients"), "mended");
    }
}

#[test]
fn check_does_only_that_step_here_or_on_a_server_and_each_remedy_can_be_turned_off() {
    let lab = lab();
    let server = lab.serve("");
    let here = lab.run(&format!("check {DIRTY} --out found.tsv")).ok().out;
    assert_eq!(lab.run(&format!("check {DIRTY} --server {}", server.url)).ok().out, here);
    lab.rank(DIRTY, "run");
    assert_eq!(lab.read("found.tsv"), lab.read("run/checks.tsv"));
    assert_eq!(lab.read("found.patients.tsv"), lab.read("run/patients.tsv"));

    lab.run(&format!("check {DIRTY} --skip-check patients,hypermutated,transcripts --out off.tsv")).ok();
    assert_eq!(["patients", "hypermutated"].map(|check| status(&lab, "off.tsv", check)), ["skipped"; 2]);
    assert_eq!(lab.rows("off.mutations.tsv").len(), lab.rows("dirty.maf").len());
    lab.run(&format!("check {DIRTY} --skip-check pateints")).fails(2, &["pateints", "patients"]);
    lab.run("check").fails(2, &["--maf"]);
}

#[test]
fn a_gene_is_tested_only_where_it_was_sequenced_and_has_its_own_denominator() {
    let lab = Lab::new().with_cohort();
    let rows = lab.rows("cohort.maf");
    let samples = BTreeSet::from_iter(rows.iter().map(|row| row["Tumor_Sample_Barcode"].as_str()));
    let on_large = BTreeSet::from_iter(samples.iter().copied().step_by(3));
    let genes = |count| Vec::from_iter((1..=count).map(|n| format!("SIM{n:04}")));
    lab.write("small.txt", genes(200).join("\n"));
    lab.write("large.txt", genes(400).join("\n"));
    let row = |sample| format!("{sample},{}\n", if on_large.contains(sample) { "large" } else { "small" });
    lab.write("samples.csv", "sample,panel\n".to_owned() + &samples.iter().map(row).collect::<String>());
    let flags = format!("{COHORT} --panel small.txt large.txt --samples samples.csv");

    lab.rank(&flags, "run");
    assert_eq!(lab.rows("run/ranking.tsv").len(), 400);
    for gene in lab.rows("run/ranking.tsv") {
        let sequenced = if *gene["gene"] <= *"SIM0200" { &samples } else { &on_large };
        let own =
            rows.iter().filter(|row| row["Hugo_Symbol"] == gene["gene"] && row["Variant_Classification"] != "Silent");
        let carriers = BTreeSet::from_iter(own.map(|row| row["Tumor_Sample_Barcode"].as_str()));
        let frequency = carriers.intersection(sequenced).count() as f64 / sequenced.len() as f64;
        assert_eq!((gene["sequenced"].parse(), gene["frequency"].parse()), (Ok(sequenced.len()), Ok(frequency)));
    }
    lab.run(&format!("extract burden {flags} --out burden.tsv")).ok();
    assert_eq!(lab.rows("burden.tsv").len(), 400);
}
