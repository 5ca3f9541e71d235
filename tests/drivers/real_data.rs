//! `drivers` on real cohorts and real tools' tables, with nothing but the built-in atlas.

use serde_json::json;

use super::{called, column, summary};
use crate::real_data::lab;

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
        assert!(ran.out.lines().count() + ran.err.lines().count() <= 25, "{}{}", ran.out, ran.err);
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
        ("tool-outputs/mutsig/COADREAD.cbioportal.txt", ["APC", "KRAS", "TP53"]),
    ] {
        lab.rank(&format!("--recipe drivers --scores data/{table}"), "run");
        let drivers = called(&lab, "run");
        assert!(
            textbook.iter().all(|&gene| drivers.contains(gene)) && !drivers.contains("TTN"),
            "{table}: {drivers:?}"
        );
    }
}
