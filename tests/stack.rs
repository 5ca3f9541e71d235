//! The recipe `stack`.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::support::{Lab, STUDY};

const MUTATIONS: &str = "--recipe stack --maf cohort.maf --reference reference";

fn column(lab: &Lab, file: &str, name: &str) -> BTreeMap<String, String> {
    lab.rows(file).into_iter().map(|row| (row["gene"].clone(), row[name].clone())).collect()
}

#[test]
fn all_evidence_is_used_and_the_saved_models_give_the_ranking_again() {
    let lab = Lab::new().with_cohort();
    lab.write("scores.tsv", lab.read("scores.tsv") + "LONER\t1e-12\n");
    let more = "--network functional_network.tsv --functional-network functional_network.tsv";
    let ranking = lab.rank(&format!("{STUDY} {MUTATIONS} {more} --later-labels planted_drivers.txt"), "run");
    assert!(
        ranking.starts_with("gene\trank\tscore\tknown\tcalled\tlogistic\t")
            && ranking.contains("\tlow\thigh\trole\tpatients\tfrequency\tsupported\n")
    );
    // A gene outside every network is ranked too.
    assert!(ranking.lines().count() == 802 && ranking.contains("\nLONER\t"));
    let (features, aware) =
        (lab.parquet("run/features.parquet"), lab.parquet("run/models/features/label-aware.parquet"));
    for name in ["simon", "patterns_hotspot", "diffusion-2_heat", "methods_total_mean_k1_t0", "traits_length"] {
        assert!(features.column_by_name(name).is_some(), "{name}");
    }
    assert!(["closeness_partners", "closeness-2_count", "fln"].iter().all(|name| aware.column_by_name(name).is_some()));

    let (rows, planted) = (lab.rows("run/ranking.tsv"), lab.read("planted_drivers.txt"));
    let number = |row: &HashMap<String, String>, name: &str| row[name].parse::<f64>().unwrap();
    assert!(rows.iter().all(|row| ["low", "score", "high"].map(|name| number(row, name)).is_sorted()));
    assert!(rows.iter().all(|row| number(row, "low") < number(row, "high")));
    let with_role: Vec<_> = rows.iter().filter(|row| !row["role"].is_empty()).collect();
    assert!(with_role.iter().filter(|row| planted.contains(&row["gene"])).count() * 4 > with_role.len() * 3);

    let metric = |model, name| lab.metric("run", model, name);
    for name in ["auprc", "later_auprc"] {
        let [low, gap, high] =
            ["_low", "", "_high"].map(|end| lab.metric("run", "degree-logistic", &format!("{name}_gap{end}")));
        assert!((gap - (metric("stack", name) - metric("degree-logistic", name))).abs() < 1e-12);
        assert!(0.0 < low && low < gap && gap < high, "{name}: {low} {gap} {high}");
    }
    assert!(metric("stack", "calibration_error") < 0.1 && metric("stack", "later_top100_hits") >= 12.0);

    lab.run("apply run --features run/features.parquet --out again.tsv").ok();
    let again = column(&lab, "again.tsv", "score");
    assert!(rows.iter().all(|row| (number(row, "score") - again[&row["gene"]].parse::<f64>().unwrap()).abs() < 1e-12));
}

#[test]
fn any_one_kind_of_evidence_is_enough() {
    let lab = Lab::new().with_cohort();
    for evidence in ["--scores scores.tsv", "--features scores.tsv", "--network network.tsv", "--maf cohort.maf"] {
        lab.rank(&format!("--recipe light.toml {evidence} --labels planted_drivers.txt"), "run");
        assert!(lab.metric("run", "stack", "auprc") > 0.25, "{evidence}");
    }
    lab.rank("--recipe light.toml --scores scores.tsv --reference reference --labels planted_drivers.txt", "run");
    assert!(lab.parquet("run/features.parquet").column_by_name("traits_expression").is_some());
    lab.run("rank --labels planted_drivers.txt --out none").fails(2, &["--scores"]);
}

#[test]
fn repeats_steady_the_ranking() {
    let lab = Lab::new();
    let spread = [0, 12].map(|repeats| {
        let protocol = format!("protocol = {{ kind = 'positive-unlabeled', repeats = {repeats} }}");
        lab.write("own.toml", format!("extends = 'stack'\n{protocol}"));
        let [first, second] = [1, 2].map(|seed| {
            lab.rank(&format!("{STUDY} --recipe own.toml --classifier logistic --seed {seed}"), "run");
            lab.numbers("run/ranking.tsv", "score")
        });
        first.iter().map(|(gene, score)| (score - second[gene]).powi(2)).sum::<f64>().sqrt()
    });
    assert!(spread[1] < spread[0] / 2.0, "{spread:?}");
}

#[test]
fn labels_that_mean_nothing_are_not_found_again_in_the_final_scores() {
    let lab = Lab::new();
    lab.write("any.txt", (1..=100).map(|gene| format!("SIM{:04}\n", 8 * gene)).collect::<String>());
    lab.rank("--recipe light.toml --network network.tsv functional_network.tsv --labels any.txt", "run");
    let known = lab.rows("run/ranking.tsv").into_iter().filter(|row| row["known"] == "true");
    let mean_rank = known.map(|row| row["rank"].parse::<f64>().unwrap()).sum::<f64>() / 100.0;
    // Chance gives 400, give or take 23.
    assert!(mean_rank > 320.0, "{mean_rank}");
}

#[test]
fn a_users_classifier_is_stacked_and_calibrated_alone() {
    let lab = Lab::new();
    let ranking = lab.rank(&format!("{STUDY} --classifier naive-bayes"), "run");
    assert!(ranking.starts_with("gene\trank\tscore\tknown\tcalled\tnaive-bayes\tlow\t"));
    assert!(lab.metric("run", "stack", "calibration_error") < 0.1);
}

#[test]
fn a_held_out_genes_label_cannot_change_its_score() {
    let lab = Lab::new().with_cohort();
    let known: HashSet<String> = lab.read("planted_drivers.txt").lines().map(String::from).collect();
    // The same folds twice, with the labels of several genes in fold 0 turned over.
    let scores = [false, true].map(|flipped| {
        let row = |gene: usize| {
            let name = format!("SIM{gene:04}");
            format!(
                "{name}\t{}\t{}\n",
                u8::from(known.contains(&name) != (flipped && gene.is_multiple_of(60))),
                gene % 3
            )
        };
        lab.write("folds.tsv", "gene\tlabel\trep0\n".to_owned() + &(1..=800).map(row).collect::<String>());
        let networks = "--network network.tsv --functional-network functional_network.tsv";
        lab.rank(&format!("{networks} {MUTATIONS} --scores scores.tsv --folds folds.tsv"), "run");
        column(&lab, "run/ranking.tsv", "score")
    });
    for (gene, (before, after)) in (1..).zip(scores[0].values().zip(scores[1].values())) {
        assert_eq!(before == after, gene % 3 == 0, "{gene}");
    }
}
