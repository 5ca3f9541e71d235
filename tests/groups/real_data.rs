//! Groups and pairs that every textbook has.

use super::{column, stronger};
use crate::real_data::lab;

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn tumour_types_differ_in_their_own_drivers() {
    let lab = lab();
    let has = |expected: &[&str]| {
        let found = stronger(&lab, "run");
        assert!(expected.iter().all(|it| found.contains(&it.to_string())), "{found:?}");
    };
    let [lgg, gbm] = ["LGG", "GBM"].map(|name| format!("data/cohorts/pancanatlas/{name}.maf.gz"));
    lab.rank(&format!("--maf {lgg} {gbm} --by cohort"), "run");
    has(&["IDH1 in LGG", "ATRX in LGG", "CIC in LGG", "EGFR in GBM", "PTEN in GBM"]);
    assert!(lab.rank(&format!("--maf {gbm}"), "alone") == lab.read("run/groups/GBM/ranking.tsv"));
    assert!(!lab.read("run/report.html").contains("TCGA-"));

    for panels in ["", "--panel data/panels/IMPACT341.txt data/panels/IMPACT410.txt"] {
        let study = format!("--maf data/cohorts/other/msk_impact_2017_subset.maf.gz {panels}");
        lab.rank(&format!("{study} --by CANCER_SITE"), "run");
        has(&["APC in COLORECTAL", "VHL in KIDNEY", "SPOP in PROSTATE"]);
        assert!(
            lab.rank(&format!("{study} --where CANCER_SITE=kidney"), "alone")
                == lab.read("run/groups/KIDNEY/ranking.tsv")
        );
        // Two groups alone must show it too, although one has no VHL mutation to show the gene on its panel.
        lab.rank(&format!("{study} --by CANCER_SITE --where CANCER_SITE=KIDNEY,PROSTATE"), "run");
        has(&["VHL in KIDNEY", "SPOP in PROSTATE"]);
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn the_drivers_of_one_pathway_exclude_each_other() {
    let lab = lab();
    for (cohort, genes) in [("firehose/LUAD", ["KRAS", "EGFR"]), ("pancanatlas/THCA", ["BRAF", "NRAS"])] {
        lab.rank(&format!("--maf data/cohorts/{cohort}.maf.gz"), "run");
        let first =
            ["gene_a", "gene_b", "relation", "called"].map(|name| column(&lab, "run/pairs.tsv", name).remove(0));
        assert_eq!(first, [genes[0], genes[1], "exclusive", "true"]);
    }
}
