//! `drivers` on real cohorts and real tools' tables, with nothing but the built-in atlas.

use std::collections::BTreeSet;
use std::io::Read;

use serde_json::json;

use super::{called, column, summary};
use crate::real_data::lab;
use crate::support::Lab;

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn a_real_maf_needs_no_other_file_and_counts_no_patient_twice() {
    let lab = lab();
    for (cohort, textbook, left_out) in [
        ("other/brca_sanger", ["TP53", "PIK3CA", "GATA3"], json!([])),
        ("firehose/UVM", ["GNAQ", "GNA11", "BAP1"], json!(["UVM"])),
        ("gdc/GBM", ["PTEN", "EGFR", "IDH1"], json!(["GBM"])),
    ] {
        let ran = lab.run(&format!("rank --maf data/cohorts/{cohort}.maf.gz --out run")).ok();
        assert!(textbook.iter().all(|&gene| called(&lab, "run").contains(gene)), "{}", ran.out);
        assert_eq!(summary(&lab, "run")["left_out"], left_out);
        let notes = ran.err.lines().filter(|line| !line.starts_with("Check of"));
        assert!(ran.out.lines().count() + notes.count() <= 25, "{}{}", ran.out, ran.err);
        assert!(!lab.read("run/report.html").contains("TCGA-"));
    }
    // The test alone has the same atlas.
    lab.run("extract selection --maf data/cohorts/gdc/GBM.maf.gz --out alone/ranking.tsv").ok();
    assert!(column(&lab, "alone", "expected_missense") == column(&lab, "run", "expected_missense"));
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn mutsigs_own_tables_are_weighed() {
    let lab = lab();
    for (table, textbook) in [
        ("scores/by-type/LUAD.sig_genes.txt.gz --tumour-type LUAD", ["KRAS", "KEAP1", "STK11"]),
        ("tool-outputs/mutsig/BRCA.mutsig1.txt.gz", ["PIK3CA", "GATA3", "CDH1"]),
        ("tool-outputs/mutsig/LAML.mutsig2cv.txt.gz --tumour-type AML", ["FLT3", "NPM1", "DNMT3A"]),
        ("tool-outputs/mutsig/COADREAD.cbioportal.txt --tumour-type COADREAD", ["APC", "KRAS", "TP53"]),
    ] {
        lab.rank(&format!("--recipe drivers --scores data/{table}"), "run");
        let drivers = called(&lab, "run");
        assert!(
            textbook.iter().all(|&gene| drivers.contains(gene)) && !drivers.contains("TTN"),
            "{table}: {drivers:?}"
        );
    }
    assert_eq!(summary(&lab, "run")["left_out"], json!(["COAD", "READ"]));
}

/// The census of 2023 and the Network of Cancer Genes, as the product spells them.
fn cancer_genes(lab: &Lab) -> BTreeSet<String> {
    lab.write("lists.txt", lab.read("data/labels/census_2023.txt") + "\n" + &lab.read("data/labels/ncg7.txt"));
    lab.rank("--maf data/cohorts/pancanatlas/UVM.maf.gz --labels lists.txt", "listed");
    column(lab, "listed", "known").into_iter().filter(|(_, known)| known == "true").map(|(gene, _)| gene).collect()
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn cohorts_with_artefacts_keep_their_textbook_drivers_and_call_few_unlisted_genes() {
    let lab = lab();
    let listed = cancer_genes(&lab);
    for (cohort, textbook) in [
        ("firehose/COAD", "APC TP53 KRAS PIK3CA FBXW7 SMAD4 BRAF NRAS"),
        ("firehose/PAAD", "KRAS TP53 SMAD4 CDKN2A"),
        ("firehose/STAD", "TP53 ARID1A PIK3CA CDH1 RHOA SMAD4 KRAS"),
        ("pancanatlas/LAML", "DNMT3A FLT3 NPM1 IDH1 IDH2 RUNX1 NRAS"),
        ("other/paad_utsw_2015", "KRAS TP53 SMAD4 CDKN2A"),
    ] {
        lab.rank(&format!("--maf data/cohorts/{cohort}.maf.gz"), "run");
        let drivers = called(&lab, "run");
        let unlisted = drivers.iter().filter(|&gene| !listed.contains(gene)).count();
        assert!(textbook.split(' ').all(|gene| drivers.contains(gene)), "{cohort}: {drivers:?}");
        assert!(100 * unlisted <= 15 * drivers.len(), "{cohort}: {unlisted} of {drivers:?}");
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn a_batch_of_false_calls_in_cancer_genes_makes_no_driver_and_no_frequency() {
    let lab = lab();
    for cohort in ["COAD", "READ"] {
        lab.rank(&format!("--maf data/cohorts/firehose/{cohort}.maf.gz"), "run");
        let drivers = called(&lab, "run");
        assert!("EGFR NF2 MET PTCH1 KIT RB1 VHL".split(' ').all(|gene| !drivers.contains(gene)), "{drivers:?}");
        assert_eq!(column(&lab, "run", "role")["TP53"], "suppressor");
        // TCGA (2012) has SMAD4 in 10 % of the tumours that are not hypermutated.
        assert!(column(&lab, "run", "frequency")["SMAD4"].parse::<f64>().unwrap() < 0.15);
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn the_commonest_drivers_lead_and_without_its_drivers_a_cohort_has_none() {
    let lab = lab();
    for (cohort, first) in [("LGG", "IDH1 TP53 ATRX CIC"), ("UVM", "GNAQ GNA11 SF3B1 BAP1 EIF1AX")] {
        lab.rank(&format!("--maf data/cohorts/pancanatlas/{cohort}.maf.gz"), "run");
        let genes = Vec::from_iter(lab.rows("run/drivers.tsv").into_iter().map(|row| row["gene"].clone())).join(" ");
        assert!(genes.starts_with(first), "{genes}");
    }
    let (listed, renamed) = (cancer_genes(&lab), lab.read("run/renamed.tsv"));
    let today =
        |gene| renamed.lines().filter_map(|line| line.split_once('\t')).find(|it| it.1 == gene).map_or(gene, |it| it.0);
    let mut maf = String::new();
    let file = std::fs::File::open(lab.path("data/cohorts/pancanatlas/UVM.maf.gz")).unwrap();
    flate2::read::GzDecoder::new(file).read_to_string(&mut maf).unwrap();
    let rows = maf.lines().filter(|line| !listed.contains(today(line.split('\t').next().unwrap())));
    lab.write("passengers.maf", Vec::from_iter(rows).join("\n"));
    lab.rank("--maf passengers.maf", "run");
    assert_eq!(called(&lab, "run"), BTreeSet::new());
}
