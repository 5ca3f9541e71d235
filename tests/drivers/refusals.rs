//! What `drivers` refuses. Each refusal has exit status 2, says what to do, and writes nothing.

use super::{COHORT, patients};
use crate::support::{Lab, STUDY};

#[track_caller]
fn refuses(lab: &Lab, flags: &str, words: &[&str]) {
    let before = lab.list("");
    lab.run(&format!("rank {flags} --out run")).fails(2, words);
    assert_eq!(lab.list(""), before);
}

#[test]
fn a_flag_that_means_nothing_to_the_recipe_names_the_one_that_takes_it() {
    let lab = Lab::new().with_cohort();
    for flag in [
        "--classifier forest",
        "--hops 1",
        "--later-labels planted_drivers.txt",
        "--genes planted_drivers.txt",
        "--features scores.tsv",
        "--gene-sets pathways.gmt",
        "--functional-network network.tsv",
        "--import mutsig=scores.tsv",
        "--tumour-type LUAD",
        "--tier 1",
    ] {
        refuses(&lab, &format!("{COHORT} {flag}"), &[flag.split(' ').next().unwrap(), "--recipe stack"]);
    }
    for flag in ["--fdr 0.1", "--atlas none", "--atlas scores.tsv"] {
        refuses(&lab, &format!("{STUDY} {flag}"), &[flag.split(' ').next().unwrap(), "--recipe drivers"]);
    }
    for rate in ["0", "1", "5", "-0.1", "nan"] {
        refuses(&lab, &format!("{COHORT} --fdr {rate}"), &["above 0 and below 1"]);
    }
    refuses(&lab, "--recipe drivers --labels known_drivers.txt", &["--maf", "--scores"]);
    refuses(&lab, &format!("{COHORT} --atlas none --network network.tsv"), &["--labels"]);
}

#[test]
fn a_cohort_that_is_too_small_or_of_unknown_genes_is_told_so() {
    let lab = Lab::new().with_cohort();
    let (maf, names) = (lab.read("cohort.maf"), Vec::from_iter(patients(&lab)));
    let of = |patient: &String| Vec::from_iter(maf.lines().filter(|line| line.split('\t').any(|cell| cell == patient)));
    let write =
        |name, rows: Vec<&str>| lab.write(name, [&[maf.lines().next().unwrap()], &rows[..]].concat().join("\n"));
    write("three.maf", names[..3].iter().flat_map(of).collect());
    write("sparse.maf", names[..12].iter().map(|patient| of(patient)[0]).collect());
    refuses(&lab, "--maf three.maf --reference reference", &["too few patients"]);
    refuses(&lab, "--maf sparse.maf --reference reference", &["too few mutations"]);
    refuses(&lab, "--maf cohort.maf", &["--reference"]);
}

#[test]
fn scores_must_be_one_column_of_p_values() {
    let lab = Lab::new();
    lab.write("heights.tsv", "gene\theight\nTP53\t7\nKRAS\t3\n");
    lab.write("more.tsv", lab.read("scores.tsv"));
    lab.write(
        "inflated.tsv",
        (0..3000).fold("gene\tp\n".to_owned(), |text, i| text + &format!("GENE{i}\t{}e-6\n", i + 1)),
    );
    refuses(&lab, "--recipe drivers --scores inflated.tsv", &["inflated", "--maf"]);
    refuses(&lab, "--recipe drivers --scores scores.tsv --atlas none --tumour-type BRCA", &["none is used"]);
    refuses(&lab, "--recipe drivers --scores heights.tsv", &["`height`", "--score-kind p-value"]);
    refuses(&lab, "--recipe drivers --scores scores.tsv more.tsv", &["one column of P-values"]);
    refuses(&lab, "--recipe drivers --scores scores.tsv --tumour-type breast", &["`breast`", "BRCA"]);
}

#[test]
fn a_run_has_no_model_to_apply() {
    let lab = Lab::new().with_cohort();
    lab.rank(COHORT, "run");
    lab.run("apply run --features scores.tsv --out applied.tsv").fails(2, &["no model to apply", "rank --maf"]);
}
