//! What a learned ranking says of itself: what the user's data added, what its calls are, and why.

use std::collections::HashSet;

use oncoprop_plugin::table;
use oncoprop_proto::{ExplainGeneRequest, GetRunRequest};

use crate::support::{Lab, QUICK, STUDY};

const PRIOR: &str = "--recipe light.toml --network network.tsv --reference reference --labels known_drivers.txt";

/// Runs `rank`, and gives what it printed as one line.
fn said(lab: &Lab, flags: &str, out: &str) -> String {
    Vec::from_iter(lab.run(&format!("rank {flags} --out {out}")).ok().out.split_whitespace()).join(" ")
}

fn verdict(lab: &Lab, run: &str, column: &str) -> f64 {
    table::numbers(&lab.parquet(&format!("{run}/verdict.parquet")), column).unwrap().value(0)
}

#[test]
fn a_cohort_gets_credit_only_if_it_has_drivers() {
    let lab = Lab::new().with_cohort().with_null_cohort();
    let prior = PRIOR.replace("known_drivers", "planted_drivers");
    for (run, headline) in [("cohort", "improved this ranking"), ("null", "not as a finding about your data")] {
        let printed = said(&lab, &format!("{prior} --maf {run}.maf"), run);
        assert!(printed.find(headline).is_some_and(|at| Some(at) < printed.find("Accuracy")), "{printed}");
        assert!(lab.read(&format!("{run}/report.html")).contains(headline));

        let [low, gap, high] = ["_low", "", "_high"].map(|end| verdict(&lab, run, &format!("data_gap{end}")));
        let [with, without] = ["stack", "without-data"].map(|model| lab.metric(run, model, "auprc"));
        assert!((with - without - gap).abs() < 1e-12 && low < gap && gap < high);
        assert_eq!((low > 0.0, low), (run == "cohort", lab.metric(run, "without-data", "auprc_gap_low")));
    }
    // Nothing of either cohort reaches the baseline, which still has the network.
    let [real, null] = ["cohort", "null"].map(|run| lab.metric(run, "without-data", "auprc"));
    assert!(real == null && real > 2.0 * verdict(&lab, "null", "chance"), "{real} {null}");
}

#[test]
fn without_its_data_a_model_keeps_the_degree_that_it_saw_or_else_nothing() {
    let lab = Lab::new();
    lab.rank(QUICK, "run");
    let auprc = |model| lab.metric("run", model, "auprc");
    assert!((auprc("without-data") - auprc("degree-logistic")).abs() < 1e-12);

    lab.rank("--recipe light.toml --scores scores.tsv --labels known_drivers.txt", "run");
    assert!((auprc("without-data") - verdict(&lab, "run", "chance")).abs() < 1e-12);

    assert!(said(&lab, &PRIOR.replace("--reference reference", ""), "run").contains("uses no mutations or scores"));
    assert!(!lab.read("run/metrics.tsv").contains("without-data"));
}

#[test]
fn scores_hold_for_all_genes_and_calls_state_their_precision() {
    let lab = Lab::new();
    let protocol = "protocol = { kind = 'positive-unlabeled', ratio = 3, predictions = 1, repeats = 3 }";
    let expected = ["training", "all-genes"].map(|calibration| {
        lab.write("own.toml", format!("extends = 'stack'\ncalibration = '{calibration}'\n{protocol}"));
        let flags = STUDY.replace("known_drivers", "planted_drivers") + " --recipe own.toml --classifier logistic";
        assert_eq!(said(&lab, &flags, "run").contains("estimated precision"), calibration == "all-genes");
        lab.numbers("run/ranking.tsv", "score").values().sum::<f64>()
    });
    let drivers = lab.read("planted_drivers.txt").lines().count() as f64;
    assert!(expected[0] > 1.5 * drivers && (expected[1] / drivers - 1.0).abs() < 0.25, "{expected:?} {drivers}");

    let rows = lab.rows("run/ranking.tsv");
    assert!(rows.iter().all(|row| (row["called"] == "true") == (row["score"].parse::<f64>().unwrap() >= 0.5)));
    let called: Vec<_> = rows.iter().filter(|row| row["called"] == "true").collect();
    let precision = called.iter().filter(|row| row["known"] == "true").count() as f64 / called.len() as f64;
    assert!((precision - verdict(&lab, "run", "estimated_precision")).abs() < 0.15, "{precision}");
}

#[test]
fn the_papers_rules_are_named_and_two_splits_give_no_interval() {
    let lab = Lab::new();
    let printed = said(&lab, QUICK, "run");
    assert!(printed.contains("the MoPro paper's rule") && !printed.contains("estimated precision"), "{printed}");
    let known = lab.read("known_drivers.txt");
    let explained = lab.run(&format!("explain run {}", known.lines().next().unwrap())).ok().out;
    assert!(explained.contains("too few for an interval"), "{explained}");

    let balanced = "protocol = { kind = 'balanced', draws = 2, folds = 2 }\nclassifier = [{ plugin = 'naive-bayes' }]";
    lab.write("own.toml", balanced);
    lab.write(
        "later.txt",
        lab.read("planted_drivers.txt")
            .lines()
            .filter(|gene| !known.contains(gene))
            .take(3)
            .collect::<Vec<_>>()
            .join("\n"),
    );
    let printed = said(&lab, &format!("{STUDY} --recipe own.toml --later-labels later.txt"), "run");
    let metrics = lab.read("run/metrics.tsv");
    assert!(printed.contains("the ensemble paper's rule"), "{printed}");
    assert!(metrics.contains("later_auprc_gap\t") && !metrics.contains("later_auprc_gap_low"));
}

#[test]
fn only_a_genes_own_mutations_support_it_or_count_as_its_reason() {
    let lab = Lab::new().with_cohort();
    let printed = said(&lab, &format!("{PRIOR} --maf cohort.maf"), "run");
    let (rows, planted) = (lab.rows("run/ranking.tsv"), lab.read("planted_drivers.txt"));
    let supported: HashSet<&str> =
        rows.iter().filter(|row| row["supported"] == "true").map(|row| &*row["gene"]).collect();
    let real = supported.iter().filter(|gene| planted.contains(*gene)).count();
    assert!(real >= 5 && 2 * real > supported.len(), "{real} of {supported:?}");
    let (_, lists) = printed.split_once("their own mutations behind them").unwrap();
    let (first, second) = lists.split_once("other evidence alone").unwrap();
    for (list, is_supported) in [(first, true), (second, false)] {
        let genes: Vec<&str> = list.split([' ', ',', '.']).filter(|word| word.starts_with("SIM")).collect();
        assert!(!genes.is_empty() && genes.iter().all(|gene| supported.contains(gene) == is_supported), "{list}");
    }

    let reasons = lab.parquet("run/reasons.parquet");
    let moved = |kind, is_altered: bool| {
        let changes = table::numbers(&reasons, kind).unwrap().values().iter().zip(&rows);
        changes.filter(|(change, row)| **change != 0.0 && (row["patients"] != "0") == is_altered).count()
    };
    for kind in ["patterns", "burden", "methods"] {
        assert!(moved(kind, true) > 0 && moved(kind, false) == 0, "{kind}");
    }
    // What its neighbours' mutations say of it still counts.
    assert!(moved("size", true) == 0 && moved("size", false) > 0 && moved("diffusion", false) > 0);

    // A method's rank is among the genes that it tested.
    let tested: Vec<_> =
        lab.rows("run/methods.tsv").into_iter().filter(|row| !row["oncodriveclust"].is_empty()).collect();
    let explained = lab.run(&format!("explain run {}", tested[0]["gene"])).ok().out;
    let line = explained.lines().find(|line| line.contains("oncodriveclust") && line.contains("P = ")).unwrap();
    assert!(tested.len() < 800 && line.contains(&format!(" of {}", tested.len())), "{line}");
}

#[tokio::test]
async fn the_api_gives_the_verdict_with_the_run_and_with_each_gene() {
    let lab = Lab::new();
    let server = lab.serve("");
    let id = lab.run(&format!("rank {QUICK} --detach --server {}", server.url)).ok().out.trim().to_owned();
    let api = &mut server.link().orchestrator();
    crate::support::server::watch(api, &id, |_| false).await.outcome().unwrap();
    let run = api.get_run(GetRunRequest { run_id: id.clone() }).await.unwrap().into_inner().run.unwrap();
    let summary = run.summary.unwrap();
    let verdict = summary.verdict.unwrap();
    let gap = summary.metrics.iter().find(|row| row.model == "without-data" && row.metric == "auprc_gap").unwrap();
    assert!((verdict.data_added.unwrap().gap - gap.mean).abs() < 1e-12 && verdict.headline.starts_with("Your scores"));
    let answer = api.explain_gene(ExplainGeneRequest { run_id: id, gene: "SIM0007".into() }).await.unwrap();
    assert_eq!(answer.into_inner().explanation.unwrap().verdict, Some(verdict));
}
