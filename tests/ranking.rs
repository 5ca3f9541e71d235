//! What `rank`, `embed`, `extract` and `apply` give.

use std::collections::{BTreeMap, HashSet};

use oncoprop_plugin::arrow_array::Int64Array;
use oncoprop_plugin::table;

use crate::support::{Lab, QUICK, STUDY};

#[test]
fn threads_processes_and_shared_libraries_do_not_change_the_ranking() {
    let lab = Lab::new();
    let expected = lab.rank(&format!("{STUDY} --threads 1"), "one");
    let mopro = |threads| lab.rank(&format!("{STUDY} --recipe mopro --threads {threads}"), "mopro");
    assert!(mopro(1).starts_with("gene\trank\tscore\tknown\tcalled\tlogistic\tsvm\tforest\tboosting\n"));
    assert_eq!(lab.read("mopro/ranking.tsv"), mopro(2));
    assert_eq!(lab.rank(&format!("{STUDY} --threads 2"), "two"), expected);
    assert_ne!(lab.rank(&format!("{QUICK} --seed 1"), "a"), lab.rank(QUICK, "b"));

    let embedding = lab.serve("embedding");
    let orchestrator = lab.serve(&format!("orchestrator --embedding {}", embedding.url));
    assert_eq!(lab.rank(&format!("{STUDY} --server {}", orchestrator.url), "remote"), expected);
    assert!(embedding.log().contains("embedded"));

    lab.install("oncoprop_classifiers_shared");
    lab.install("oncoprop_extractors_shared");
    assert_eq!(lab.rank(&format!("{STUDY} --plugin-dir plugins"), "loaded"), expected);
    assert_eq!(lab.read("loaded/metrics.tsv"), lab.read("one/metrics.tsv"));
    let plugins = |run| lab.manifest(run)["plugins"].as_object().unwrap().clone();
    assert!(plugins("loaded").values().all(|plugin| plugin["library"].is_string()));
    assert!(plugins("one").values().all(|plugin| plugin["library"].is_null()));
}

#[test]
fn the_run_folder_lets_anyone_recompute_the_metrics() {
    let lab = Lab::new();
    lab.rank(&format!("{QUICK} --classifier logistic naive-bayes"), "run");
    let holdout = lab.parquet("run/holdout.parquet");
    let integers = |name| table::column::<Int64Array>(&holdout, name).unwrap();
    let mut rows: BTreeMap<(&str, i64), Vec<(bool, f64)>> = BTreeMap::new();
    for row in 0..holdout.num_rows() {
        let key = (table::texts(&holdout, "model").unwrap().value(row), integers("split").value(row));
        rows.entry(key)
            .or_default()
            .push((integers("label").value(row) == 1, table::numbers(&holdout, "score").unwrap().value(row)));
    }
    for model in ["consensus", "logistic", "naive-bayes", "degree-logistic", "score-logistic"] {
        let average_precision = |rows: &Vec<(bool, f64)>| {
            let precision = |score| {
                let above: Vec<_> = rows.iter().filter(|row| row.1 >= score).collect();
                above.iter().filter(|row| row.0).count() as f64 / above.len() as f64
            };
            oncoprop_stats::mean_and_sd(
                &rows.iter().filter(|row| row.0).map(|row| precision(row.1)).collect::<Vec<_>>(),
            )
            .0
        };
        let splits: Vec<f64> =
            rows.iter().filter(|(key, _)| key.0 == model).map(|(_, rows)| average_precision(rows)).collect();
        assert!((oncoprop_stats::mean_and_sd(&splits).0 - lab.metric("run", model, "auprc")).abs() < 1e-12, "{model}");
    }

    let ranking = lab.rows("run/ranking.tsv");
    let number = |row: &std::collections::HashMap<String, String>, name: &str| row[name].parse::<f64>().unwrap();
    assert!(ranking.is_sorted_by(|a, b| number(a, "score") >= number(b, "score")));
    assert!(
        ranking.iter().all(|row| number(row, "score") == (number(row, "logistic") + number(row, "naive-bayes")) / 2.0)
    );
    assert_eq!(
        (lab.parquet("run/features.parquet").num_columns(), lab.parquet("run/ranking.parquet").num_rows()),
        (37, ranking.len())
    );
}

#[test]
fn every_input_row_is_used_or_excluded() {
    let lab = Lab::new();
    lab.write(
        "scores.tsv",
        lab.read("scores.tsv").lines().take(700).collect::<Vec<_>>().join("\n") + "\n=cmd()\t0.5\n",
    );
    lab.write("known_drivers.txt", lab.read("known_drivers.txt") + "NOWHERE\n");
    assert!(lab.run(&format!("rank {QUICK} --out run")).ok().err.contains("NOWHERE"));
    let excluded = lab.rows("run/excluded.tsv");
    assert!(excluded.iter().any(|row| row["gene"] == "'=cmd()"));
    for input in lab.manifest("run")["inputs"].as_array().unwrap() {
        let name = input["name"].as_str().unwrap();
        let left_out = excluded.iter().filter(|row| row["input"] == name).count() as u64;
        let rows = lab.read(name).lines().count() as u64 - u64::from(name.ends_with("tsv"));
        assert!(left_out > 0 && input["rows_used"].as_u64().unwrap() + left_out == rows, "{input}");
    }
}

#[test]
fn a_held_out_genes_label_cannot_change_its_score() {
    let lab = Lab::new().with_cohort();
    let known: HashSet<String> = lab.read("planted_drivers.txt").lines().map(String::from).collect();
    lab.write(
        "leaky.toml",
        "extractor = [{ name = 'fln' }]\nclassifier = [{ plugin = 'logistic' }]\ncall = { recall = 0.5 }",
    );
    // The same folds twice, with the label of one gene in fold 0 turned over.
    let scores = [false, true].map(|flipped| {
        let row = |gene: usize| {
            let name = format!("SIM{gene:04}");
            format!("{name}\t{}\t{}\n", u8::from(known.contains(&name) != (flipped && gene == 3)), gene % 3)
        };
        lab.write("folds.tsv", "gene\tlabel\trep0\n".to_owned() + &(1..=800).map(row).collect::<String>());
        lab.rank(
            "--recipe leaky.toml --scores scores.tsv --functional-network functional_network.tsv --folds folds.tsv",
            "run",
        );
        lab.rows("run/ranking.tsv")
            .into_iter()
            .map(|row| (row["gene"].clone(), row["score"].clone()))
            .collect::<BTreeMap<_, _>>()
    });
    assert_eq!(scores[0]["SIM0003"], scores[1]["SIM0003"]);
    assert_ne!(scores[0]["SIM0004"], scores[1]["SIM0004"]);
}

#[test]
fn later_labels_only_judge_and_need_no_new_unit() {
    let lab = Lab::new();
    let (later, cached) = ("--later-labels planted_drivers.txt", format!("{QUICK} --store store"));
    let plain = lab.rank(&cached, "plain");
    assert_eq!(lab.rank(&format!("{QUICK} {later}"), "fresh"), plain);
    assert_eq!(lab.rank(&format!("{cached} {later}"), "judged"), plain);
    let [first, second] = ["plain", "judged"].map(|run| lab.manifest(run)["units"].clone());
    let units: u64 = ["computed", "reused"].iter().filter_map(|kind| first[kind].as_u64()).sum();
    assert!(units > 0 && second["computed"] == 0 && second["reused"] == units, "{first} and then {second}");

    let planted = lab.read("planted_drivers.txt");
    let new = lab.rows("plain/ranking.tsv").into_iter().filter(|row| row["known"] == "false");
    let hits = new.take(50).filter(|row| planted.contains(&row["gene"])).count();
    assert!(hits > 0 && lab.metric("judged", "logistic", "later_top50_hits") == hits as f64);
}

#[test]
fn gene_lists_shape_the_splits() {
    let lab = Lab::new();
    let (planted, list) =
        (lab.read("planted_drivers.txt"), |genes: std::ops::Range<usize>| genes.map(|gene| format!("SIM{gene:04}\n")));
    lab.write("chosen.txt", list(1..701).collect::<String>());
    lab.write("spared.txt", list(1..301).collect::<String>());
    lab.write("negatives.txt", list(400..600).filter(|gene| !planted.contains(gene)).collect::<String>());
    let negatives = |flags: &str| {
        lab.rank(&format!("{QUICK} {flags}"), "run");
        let splits = lab.parquet("run/splits.parquet");
        let rows =
            table::texts(&splits, "gene").unwrap().iter().zip(table::column::<Int64Array>(&splits, "label").unwrap());
        let numbers: Vec<usize> =
            rows.filter(|row| row.1 == Some(0)).map(|row| row.0.unwrap()[3..].parse().unwrap()).collect();
        (*numbers.iter().min().unwrap(), *numbers.iter().max().unwrap())
    };
    let (least, most) = negatives("--genes chosen.txt --not-negative spared.txt");
    assert!(least > 300 && most <= 700 && lab.rows("run/ranking.tsv").len() == 700);
    let (least, most) = negatives("--negatives negatives.txt");
    assert!(least >= 400 && most < 600 && lab.rows("run/ranking.tsv").len() == 800);
}

#[test]
fn tuning_searches_the_embeddings_settings() {
    let lab = Lab::new();
    lab.write(
        "search.toml",
        lab.read("quick.toml") + "\n[embedding]\nhops = [0, 1]\nsteps = [0, 1]\npath = ['none', 'max']",
    );
    lab.rank(&format!("{STUDY} --recipe search.toml"), "run");
    let features = lab.parquet("run/features.parquet");
    assert!(features.column_by_name("max.sd_k1_t1").is_some() && features.num_columns() == 21);
    // The score alone misses the drivers that only the network shows, so it must lose.
    let chosen = lab.manifest("run")["chosen"]["logistic"].as_array().unwrap().clone();
    assert!(
        chosen.iter().any(|choice| choice["embedding"]["hops"] == 1 || choice["embedding"]["steps"] == 1),
        "{chosen:?}"
    );
}

#[test]
fn a_printed_recipe_runs_and_its_ablations_equal_the_smaller_embeddings() {
    let lab = Lab::new();
    lab.write("mine.toml", lab.run("recipes show mopro-ablation").ok().out);
    lab.rank(&format!("{STUDY} --recipe mine.toml"), "all");
    for (model, flag) in [("propagation-only", "--hops 0"), ("moments-only", "--steps 0")] {
        lab.rank(&format!("{QUICK} {flag}"), "part");
        assert_eq!(lab.metric("all", model, "auprc"), lab.metric("part", "logistic", "auprc"));
    }
}

#[test]
fn saved_models_give_the_ranking_again() {
    let lab = Lab::new();
    lab.rank(&format!("{QUICK} --classifier c45 logistic"), "run");
    lab.run("apply run --features run/features.parquet --out again.tsv").ok();
    let scores =
        |name| lab.rows(name).into_iter().map(|row| (row["gene"].clone(), row["score"].clone())).collect::<Vec<_>>();
    assert_eq!(scores("again.tsv"), scores("run/ranking.tsv"));
    lab.run("embed --network network.tsv --scores scores.tsv --hops 1 --out few.arrow").ok();
    lab.run("apply run --features few.arrow --out no.tsv").fails(2, &["mean_k2_t0"]);
}

#[test]
fn embed_takes_several_scores_and_a_server() {
    let lab = Lab::new();
    lab.write("net.csv", "A,B,0.5\nB,C,1\nC,D,1\n");
    lab.write("first.tsv", "gene\tp\nA\t0.01\nB\t0.1\nC\t1\n");
    lab.write("second.tsv", "gene\tp\nA\t1\nB\t0\n");
    let (server, flags) =
        (lab.serve("embedding"), "embed --network net.csv --scores first.tsv second.tsv --hops 1 --steps 0 --path max");
    lab.run(&format!("{flags} --excluded --out here.tsv")).ok();
    lab.run(&format!("{flags} --out there.tsv --server {}", server.url)).ok();
    assert_eq!(lab.read("here.tsv"), lab.read("there.tsv"));
    let column = |name: &str| lab.rows("here.tsv").iter().map(|row| row[name].clone()).collect::<Vec<_>>();
    assert_eq!(column("first_mean_k1_t0"), ["0.5", "0.5", "1.0"]);
    assert_eq!(column("second_score_t0"), ["0.0", "16.0", ""]);
    assert_eq!(lab.rows("here.excluded.tsv")[0]["gene"], "C D");
}

#[test]
fn an_import_replaces_a_method_and_a_missing_input_skips_one() {
    let lab = Lab::new().with_cohort();
    let inputs = "--maf cohort.maf --reference reference --network network.tsv";
    lab.run(&format!("extract burden {inputs} --out burden.tsv")).ok();
    assert!(lab.read("burden.tsv").starts_with("gene\tp\tq\t"));
    lab.run(&format!("extract memo {inputs} --out memo.csv")).ok();
    lab.run("extract netbox --maf cohort.maf --out no.csv").fails(2, &["netbox needs --network"]);

    lab.write("few.toml", "extends = 'ensemble-paper'\n[protocol]\nkind = 'balanced'\ndraws = 2\nfolds = 3");
    let flags =
        "--recipe few.toml --labels known_drivers.txt --import mutsig=scores.tsv --classifier naive-bayes --out run";
    assert!(
        lab.run(&format!("rank {inputs} {flags}")).ok().err.contains("Skipped: fln, flnp need --functional-network")
    );
    let methods = lab.rows("run/methods.tsv");
    let first = methods.iter().find(|row| row["gene"] == "SIM0001").unwrap();
    assert_eq!(first["mutsig"].parse::<f64>(), lab.rows("scores.tsv")[0]["p"].parse());
    assert!(!first.contains_key("burden"));

    // The paper's negatives are mutated at most once.
    let splits = lab.parquet("run/splits.parquet");
    let drawn: HashSet<&str> = table::texts(&splits, "gene").unwrap().iter().flatten().collect();
    let known = lab.read("known_drivers.txt");
    let negatives = methods.iter().filter(|row| drawn.contains(&*row["gene"]) && !known.contains(&row["gene"]));
    assert!(negatives.map(|row| row["mutation-count"].parse().unwrap_or(0.0)).reduce(f64::max) <= Some(1.0));
}
