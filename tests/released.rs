//! What the released program wrote, and a plugin built for it, still work. `released/make.sh` says where they are from.

use std::collections::HashMap;

use flate2::read::GzDecoder;
use oncoprop_proto::Run;
use prost::Message;

use crate::support::{Lab, QUICK};

fn unpack(archive: &[u8]) -> Lab {
    let lab = Lab::new();
    tar::Archive::new(GzDecoder::new(archive)).unpack(lab.path("")).unwrap();
    lab
}

/// The scores in `file` are those that the release gave, to the tolerance between instruction sets.
#[track_caller]
fn assert_same_scores(lab: &Lab, file: &str, released: &str, columns: &[&str]) {
    let then: HashMap<_, _> = lab.rows(released).into_iter().map(|row| (row["gene"].clone(), row)).collect();
    let now = lab.rows(file);
    assert_eq!((now.len(), then.len()), (138, 138));
    for (row, &column) in now.iter().flat_map(|row| columns.iter().map(move |column| (row, column))) {
        let [now, then]: [f64; 2] = [row, &then[&row["gene"]]].map(|row| row[column].parse().unwrap());
        assert!((now - then).abs() < 1e-4, "{column} of {}: {now}, not {then}", row["gene"]);
    }
}

#[test]
fn a_run_folder_explains_its_genes_and_every_classifiers_saved_model_applies() {
    let lab = unpack(include_bytes!("released/run.tar.gz"));
    let best = &lab.rows("run/ranking.tsv")[0]["gene"];
    let answer = lab.run(&format!("explain run {best}")).ok().out;
    for part in ["rank 1 of 138", "own value", "direct neighbours", "P = ", "Stability", "Mutations", "AUPRC"] {
        assert!(answer.contains(part), "{part} in {answer}");
    }
    lab.run("apply run --features run/features.parquet --out applied.tsv").ok();
    let columns = ["score", "boosting", "c45", "decorate", "forest", "knn", "logistic", "naive-bayes", "smo", "svm"];
    assert_same_scores(&lab, "applied.tsv", "expected.tsv", &columns);

    lab.run("apply run --scores scores.tsv --out applied.tsv").fails(2, &["--features alone, or rank again"]);

    // Its manifest has no checksums, but tells what is missing.
    std::fs::remove_file(lab.path("run/models/knn.parquet")).unwrap();
    lab.run("apply run --features run/features.parquet --out applied.tsv").fails(2, &["models/knn.parquet is missing"]);
    lab.rank(QUICK, "run");
    assert_eq!(lab.list("run/models"), ["bundle.json", "inputs", "logistic.parquet"]);
}

#[test]
fn a_store_lists_explains_applies_and_resumes_its_run() {
    let lab = unpack(include_bytes!("released/store.tar.gz"));
    let (id, columns) = (&lab.list("store/runs")[0], ["score", "logistic", "naive-bayes"]);
    lab.write(&format!("store/runs/{id}/results/report.html"), "left out of the archive");
    let ranking = lab.read(&format!("store/runs/{id}/results/ranking.tsv"));

    let server = lab.serve("--store store");
    let remote = |arguments: &str| lab.run(&format!("{arguments} --server {}", server.url)).ok().out;
    assert!(remote("runs list").lines().any(|line| line.contains(id) && line.contains("succeeded")));
    let best = ranking.lines().nth(1).unwrap().split('\t').next().unwrap();
    assert!(remote(&format!("explain {id} {best}")).contains("rank 1 of 138"));
    remote(&format!("runs download {id} --out fetched"));
    assert_eq!(lab.read("fetched/ranking.tsv"), ranking);
    remote(&format!("apply {id} --features fetched/features.parquet --out applied.tsv"));
    assert_same_scores(&lab, "applied.tsv", "expected.tsv", &columns);

    // As if the upgrade had come before the run's end. The other build's units are not taken.
    drop(server);
    std::fs::remove_file(lab.path(&format!("store/runs/{id}/ended"))).unwrap();
    let server = lab.serve("--store store");
    lab.run(&format!("runs download {id} --out resumed --server {}", server.url)).ok();
    assert_same_scores(&lab, "resumed/ranking.tsv", "fetched/ranking.tsv", &columns);
    assert_eq!(lab.manifest("resumed")["units"]["reused"], 0);
}

#[test]
fn a_stores_record_without_a_checksum_is_not_taken_for_whole_when_it_is_cut_short() {
    let lab = unpack(include_bytes!("released/store.tar.gz"));
    let id = &lab.list("store/runs")[0];
    let name = format!("store/runs/{id}/ended");
    let ended = std::fs::read(lab.path(&name)).unwrap();
    // Cut between two fields, it is still a protobuf message.
    let with_files = |count| (0..).find(|&end| Run::decode(&ended[..end]).is_ok_and(|run| run.files.len() == count));
    for length in [with_files(0), with_files(3), Some(100)] {
        lab.write(&name, &ended[..length.unwrap()]);
        let server = lab.serve("--store store");
        lab.run(&format!("runs download {id} --out fetched --server {}", server.url)).fails(1, &["damaged"]);
    }
}

#[test]
fn a_plugin_built_with_its_header_passes_the_checks_and_ranks() {
    let lab = Lab::new();
    // The compiler takes the header beside the source before the present one.
    let library = lab.compile("tests/released/classifier.c");
    assert!(lab.run(&format!("plugins check {library}")).ok().out.contains("All checks passed"));
    lab.rank(&format!("{QUICK} --classifier fisher-score --plugin-dir plugins"), "run");
    assert!(lab.metric("run", "fisher-score", "auroc") > 0.7);
}
