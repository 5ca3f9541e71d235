//! The checks on real cohorts, clean and spoiled.

use std::collections::BTreeSet;

use crate::real_data::lab;
use crate::support::Lab;

/// The called genes of the default recipe and of `burden`, best first.
fn calls(lab: &Lab, maf: &str) -> [Vec<String>; 2] {
    lab.rank(&format!("--maf data/{maf}"), "run");
    lab.run(&format!("extract burden --maf data/{maf} --reference data/reference --out burden.tsv")).ok();
    let called = |file| lab.rows(file).into_iter().filter(|row| row["called"] == "true").map(|row| row["gene"].clone());
    ["run/ranking.tsv", "burden.tsv"].map(|file| called(file).collect())
}

fn has(genes: &[String], wanted: &str) -> bool {
    wanted.split(' ').all(|gene| genes.iter().any(|own| own == gene))
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn a_spoiled_cohort_gives_the_clean_ones_drivers() {
    let lab = lab();
    let sets = |maf: &str| calls(&lab, &format!("cases/{maf}.maf.gz")).map(BTreeSet::from_iter);
    let clean = sets("clean");
    assert!(clean.iter().all(|genes| genes.contains("TP53") && (8..30).contains(&genes.len())), "{clean:?}");
    for maf in ["multi-region", "filter-column", "per-transcript"] {
        assert_eq!(sets(maf), clean, "{maf}");
    }
    assert_eq!(lab.rows("run/drivers.tsv")[0]["patients"], "50");
    for genes in calls(&lab, "cases/unnamed-samples") {
        assert!(has(&genes, "GNAQ GNA11 BAP1 SF3B1 EIF1AX") && genes.len() < 9, "{genes:?}");
    }
    let [_, burden] = calls(&lab, "cases/few-silent.maf.gz");
    assert!((15..30).contains(&burden.len()), "{burden:?}");
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn what_cannot_be_mended_is_refused_by_its_cause() {
    let lab = lab();
    for (maf, cause) in [("germline", "inherited"), ("one-patient", "too few"), ("only-hypermutator", "too few")] {
        for command in ["check", "rank --out run", "extract burden --reference data/reference --out x.tsv"] {
            lab.run(&format!("{command} --maf data/cases/{maf}.maf.gz")).fails(2, &[cause]);
        }
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn only_a_panels_genes_are_tested_and_its_textbook_drivers_lead() {
    let lab = lab();
    for maf in ["cases/panel.maf.gz", "cohorts/other/lung_msk_2017.maf.gz"] {
        let [drivers, burden] = calls(&lab, maf);
        assert!(has(&drivers[..5], "TP53 KRAS EGFR STK11 KEAP1"), "{maf}: {drivers:?}");
        assert!(has(&burden, "TP53 KRAS STK11 KEAP1") && burden.len() < 30, "{maf}: {burden:?}");
        assert!(["run/ranking.tsv", "burden.tsv"].iter().all(|file| lab.rows(file).len() < 420));
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn clean_cohorts_keep_their_patients_and_their_hotspots() {
    let lab = lab();
    let others = ["ampca_bcm_2016", "brca_sanger", "gbm_cptac_2021", "paad_utsw_2015", "skcm_ucla_2016"];
    let others = others.map(|name| format!("other/{name}.maf.gz"));
    let tcga = lab.list("data/cohorts/firehose").into_iter().map(|file| format!("firehose/{file}"));
    for maf in others.into_iter().chain(tcga) {
        // A barcode would settle whose a sample is.
        let file = std::fs::File::open(lab.path(&format!("data/cohorts/{maf}"))).unwrap();
        let text = std::io::read_to_string(flate2::read::GzDecoder::new(file)).unwrap();
        lab.write("cohort.maf", text.replace("TCGA-", "X-"));
        lab.run("check --maf cohort.maf --out checks.tsv").ok();
        assert!(lab.rows("checks.patients.tsv").iter().all(|row| !row["samples"].contains(';')), "{maf}");
        assert_eq!(super::status(&lab, "checks.tsv", "panel"), "passed", "{maf}");
    }
    for (maf, gene, least) in [
        ("pancanatlas/THCA", "BRAF", 0.58),
        ("other/paad_utsw_2015", "KRAS", 0.91),
        ("pancanatlas/THYM", "GTF2I", 0.45),
    ] {
        lab.rank(&format!("--maf data/cohorts/{maf}.maf.gz"), "run");
        let first = &lab.rows("run/drivers.tsv")[0];
        assert!(first["gene"] == gene && first["frequency"].parse::<f64>().unwrap() > least, "{first:?}");
    }
}
