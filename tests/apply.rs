//! Saved models on a new cohort.

use crate::support::{Lab, QUICK, STUDY};

const PRIOR: &str = "--network network.tsv --functional-network functional_network.tsv --reference reference";

/// Applies the models in `run`, and gives the largest difference from that run's own scores.
#[track_caller]
fn distance(lab: &Lab, flags: &str) -> f64 {
    lab.run(&format!("apply run {flags} --out applied.tsv")).ok();
    let [ranked, applied] = ["run/ranking.tsv", "applied.tsv"].map(|file| lab.numbers(file, "score"));
    assert_eq!(ranked.len(), applied.len());
    ranked.iter().map(|(gene, score)| (score - applied[gene]).abs()).fold(0.0, f64::max)
}

#[test]
fn a_maf_alone_is_enough_and_the_runs_own_gives_its_scores() {
    let lab = Lab::new().with_cohort().with_null_cohort();
    lab.rank(&format!("--recipe light.toml {PRIOR} --maf cohort.maf --labels known_drivers.txt"), "run");
    assert!(distance(&lab, &format!("--maf cohort.maf {PRIOR} --labels known_drivers.txt")) < 1e-9);
    std::fs::remove_dir_all(lab.path("reference")).unwrap();
    std::fs::remove_file(lab.path("network.tsv")).unwrap();
    assert!(distance(&lab, "--maf cohort.maf") < 1e-9);

    // The planted drivers lose what their mutations had earned them.
    let planted = lab.read("planted_drivers.txt");
    let total = || planted.lines().map(|gene| lab.numbers("applied.tsv", "score")[gene]).sum::<f64>();
    let with_drivers = total();
    distance(&lab, "--maf null.maf");
    assert!(total() < 0.8 * with_drivers, "{} {with_drivers}", total());

    let refuse = |flags, words| lab.run(&format!("apply run {flags} --out no.tsv")).fails(2, &[words]);
    refuse("", "--maf");
    refuse("--network functional_network.tsv", "trained with --maf");
    refuse("--maf cohort.maf --scores scores.tsv", "trained without --scores");
    refuse("--maf cohort.maf --network functional_network.tsv functional_network.tsv", "1 of --network, not 2");
    assert!(!lab.path("no.tsv").exists());
}

#[test]
fn the_same_methods_must_run_as_in_the_run() {
    let lab = Lab::new().with_cohort();
    let run = "--recipe light.toml --network network.tsv --maf cohort.maf --labels known_drivers.txt";
    lab.rank(run, "bare");
    lab.run("apply bare --maf cohort.maf --reference reference --out no.tsv").fails(2, &["the run lacked"]);
    lab.rank(&format!("{run} --reference reference"), "whole");
    lab.write("placeless.maf", lab.read("cohort.maf").replacen("HGVSp_Short", "other", 1));
    lab.run("apply whole --maf placeless.maf --out no.tsv").fails(2, &["the run had"]);
}

#[test]
fn the_balanced_protocols_scores_come_again_from_inputs_and_from_a_table() {
    let lab = Lab::new().with_cohort();
    let protocol = "protocol = { kind = 'balanced', draws = 2, folds = 3 }";
    lab.write("own.toml", format!("extends = 'ensemble'\n{protocol}"));
    let classifiers = "--classifier logistic naive-bayes";
    lab.rank(&format!("--recipe own.toml {classifiers} {PRIOR} --maf cohort.maf --labels known_drivers.txt"), "run");
    assert!(distance(&lab, "--maf cohort.maf") < 1e-9 && distance(&lab, "--features run/features.parquet") < 1e-9);
}

#[test]
fn features_are_computed_anew_from_another_network_and_within_the_runs_genes() {
    let lab = Lab::new();
    lab.write("some.txt", (1..=700).map(|gene| format!("SIM{gene:04}\n")).collect::<String>());
    lab.write("own.toml", "extractor = [{ name = 'closeness' }]\nfeatures = ['closeness', 'features']\nclassifier = [{ plugin = 'logistic' }]");
    let own = "--features scores.tsv";
    lab.rank(
        &format!("--recipe own.toml --network network.tsv {own} --labels known_drivers.txt --genes some.txt"),
        "run",
    );
    assert!(distance(&lab, &format!("{own} --network network.tsv")) < 1e-9);
    assert!(distance(&lab, &format!("{own} --network functional_network.tsv")) > 0.05);

    // The features that the run was given are not yet the columns that its models need.
    lab.rank(&format!("--recipe light.toml --network network.tsv {own} --labels known_drivers.txt"), "run");
    assert!(distance(&lab, own) < 1e-9);
    lab.write("other.tsv", "gene\theat\nSIM0001\t1\nSIM0002\t2\n");
    lab.run("apply run --features other.tsv --out no.tsv").fails(2, &["the model needs the column"]);
}

#[test]
fn old_symbols_are_resolved_as_they_were_in_the_run() {
    let lab = Lab::new();
    let row = |gene| format!("SIM{gene:04}\tOLD{gene:04}\n");
    lab.write("hgnc.tsv", "symbol\tprev_symbol\n".to_owned() + &(1..=800).map(row).collect::<String>());
    lab.rank(&format!("{QUICK} --symbols hgnc.tsv"), "run");
    lab.write("old.tsv", lab.read("scores.tsv").replace("SIM", "OLD"));
    assert!(distance(&lab, "--scores old.tsv") < 1e-9);
    lab.run("apply run --scores scores.tsv --score-kind raw --out no.tsv").fails(2, &["--score-kind"]);
}

#[test]
fn a_run_on_a_server_is_applied_by_its_id() {
    let lab = Lab::new();
    let server = lab.serve("");
    let flags = format!("--server {}", server.url);
    lab.rank(&format!("{STUDY} --recipe light.toml {flags}"), "run");
    let listed = lab.run(&format!("runs list {flags}")).ok().out;
    let id = listed.split_whitespace().find(|word| oncoprop_proto::is_run_id(word)).unwrap();
    lab.run(&format!("apply {id} --scores scores.tsv --out remote.tsv {flags}")).ok();
    assert!(distance(&lab, "--scores scores.tsv") < 1e-9);
    assert_eq!(lab.read("remote.tsv"), lab.read("applied.tsv"));
}
