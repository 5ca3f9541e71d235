//! Mistakes get exit status 2 and a message that names the cause, and leave the folder as it was.

use crate::support::{Lab, QUICK};

#[test]
fn a_bad_input_is_named_and_nothing_is_written() {
    let lab = Lab::new();
    lab.write("other.tsv", "gene\tp\nTP53\t0.1\nKRAS\t0.2\n");
    lab.write("three.txt", "SIM0001\nSIM0002\nSIM0003\n");
    lab.write("nan.tsv", lab.read("network.tsv").replacen('\n', "\nSIM0001\tSIM0002\tNaN\n", 1));
    lab.write("negative.tsv", lab.read("network.tsv").replacen('\n', "\nSIM0001\tSIM0002\t-0.5\n", 1));
    lab.write("range.toml", "extends = 'mopro'\nclassifier = [{ plugin = 'svm', settings = { c = -1 } }]");
    let before = lab.list("");
    for (from, to, words) in [
        ("network.tsv", "absent.tsv", &["absent.tsv", "cannot be read"][..]),
        ("scores.tsv", "other.tsv", &["no overlap", "TP53", "SIM0001"]),
        ("known_drivers.txt", "three.txt", &["too few positives: 3"]),
        ("network.tsv", "nan.tsv", &["nan.tsv, line 2", "NaN"]),
        ("network.tsv", "negative.tsv", &["negative.tsv, line 2", "-0.5"]),
        ("--labels known_drivers.txt", "", &["--labels"]),
        ("--scores scores.tsv", "", &["--scores"]),
        ("quick.toml", "mopr", &["no recipe `mopr`", "mopro"]),
        ("quick.toml", "range.toml", &["`c` of svm must be a number from"]),
        ("quick.toml", "quick.toml --classifier xgboost", &["no classifier `xgboost`", "boosting"]),
        ("quick.toml", "quick.toml --import mutsig=scores.tsv", &["--import mutsig"]),
        ("quick.toml", "quick.toml --negatives known_drivers.txt", &["both a known driver and a negative"]),
        ("quick.toml", "quick.toml --hops 99", &["--hops"]),
    ] {
        lab.run(&format!("rank {} --out deep/run", QUICK.replace(from, to))).fails(2, words);
        assert_eq!(lab.list(""), before, "{to}");
    }
    lab.run("embed --network network.tsv --scores scores.tsv --out table.xlsx").fails(2, &[".parquet"]);
}

#[test]
fn a_misspelled_column_in_a_reference_table_skips_no_method_but_ends_the_run() {
    let lab = Lab::new().with_cohort();
    let flags = "--recipe stack --maf cohort.maf --reference reference --labels known_drivers.txt --out run";
    for (file, column) in [("site_counts_hg38", "AT_GC_silent"), ("proteins", "sequence"), ("phosphosites", "position")]
    {
        let name = format!("reference/{file}.tsv");
        let sound = lab.read(&name);
        lab.write(&name, sound.replacen(column, "misspelled", 1));
        lab.run(&format!("rank {flags}")).fails(2, &[column, &name]);
        assert!(!lab.path("run").exists());
        lab.write(&name, sound);
    }
}

#[test]
fn only_an_earlier_result_is_ever_replaced() {
    let lab = Lab::new();
    lab.run("embed --network network.tsv --scores scores.tsv --out ./scores.tsv").fails(2, &["is an input"]);
    lab.write("mine/ranking.tsv", "my own");
    lab.run(&format!("rank {QUICK} --out mine")).fails(2, &["not from a run"]);
    lab.run(&format!("rank {QUICK} --out scores.tsv")).fails(2, &["cannot write"]);

    lab.write("run/notes.txt", "my notes");
    let first = lab.rank(QUICK, "run");
    lab.run(&format!("rank {QUICK} --features run/features.parquet --out run")).fails(2, &["is an input"]);
    lab.run(&format!("rank {QUICK} --classifier none --out run")).fails(2, &[]);
    assert_eq!(lab.read("run/ranking.tsv"), first);
    assert_ne!(lab.rank(&format!("{QUICK} --classifier naive-bayes"), "run"), first);
    assert_eq!(lab.list("run/models"), ["bundle.json", "inputs", "naive-bayes.parquet"]);
    assert_eq!(lab.read("run/notes.txt"), "my notes");
    assert_eq!(lab.read("mine/ranking.tsv"), "my own");
}
