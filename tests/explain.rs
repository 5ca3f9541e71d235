//! The reasons for each gene, from a folder and over gRPC. `browser/` tests the page.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::process::Command;

use oncoprop_plugin::table;
use oncoprop_proto::ExplainGeneRequest;
use tonic::Code;

use crate::support::server::{submit, watch};
use crate::support::{Lab, QUICK, Ran};

/// For each gene, each kind of evidence with its change.
fn reasons(lab: &Lab, run: &str) -> HashMap<String, Vec<(String, f64)>> {
    let table = lab.parquet(&format!("{run}/reasons.parquet"));
    let kinds = &table.schema_ref().fields()[1..];
    let of_row = |row| {
        let change = |kind: &String| (kind.clone(), table::numbers(&table, kind).unwrap().value(row));
        kinds.iter().map(|kind| change(kind.name())).collect()
    };
    let genes = table::texts(&table, "gene").unwrap().iter().flatten();
    genes.enumerate().map(|(row, gene)| (gene.into(), of_row(row))).collect()
}

fn main_reason(reasons: &[(String, f64)]) -> &str {
    &reasons.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0
}

/// From 0 to 1, and the same on every run.
fn noise(row: usize, column: u64) -> f64 {
    (oncoprop_stats::derive_seed(column, row as u64) >> 11) as f64 / (1_u64 << 53) as f64
}

/// Of the first 90 genes, the even ones stand out in `expression` and the odd ones in `methylation`. 60 are known.
fn plant_features(lab: &Lab, recipe: &str) {
    let mut table = "gene\texpression\tmethylation\tnoise\n".to_owned();
    for row in 0..900 {
        let value = |column: u64| noise(row, column) + if row < 90 && row as u64 % 2 == column { 3.0 } else { 0.0 };
        _ = writeln!(table, "G{row}\t{}\t{}\t{}", value(0), value(1), value(2));
    }
    lab.write("features.tsv", table);
    lab.write("labels.txt", (0..60).map(|row| format!("G{row}\n")).collect::<String>());
    lab.write("own.toml", recipe);
}

const PLANTED: &str = "--features features.tsv --labels labels.txt --recipe own.toml";

#[test]
fn every_classifier_points_at_the_planted_feature() {
    let lab = Lab::new();
    lab.compile("plugins/examples/c-classifier/classifier.c");
    plant_features(&lab, "");
    // The last is the example in C.
    for classifier in ["logistic", "svm", "forest", "boosting", "naive-bayes", "knn", "c45", "fisher-score"] {
        lab.write("own.toml", format!("classifier = [{{ plugin = '{classifier}', grid = [] }}]"));
        lab.rank(&format!("{PLANTED} --plugin-dir plugins"), "run");
        let reasons = reasons(&lab, "run");
        for row in 0..90 {
            let planted = ["expression", "methylation"][row % 2];
            assert_eq!(main_reason(&reasons[&format!("G{row}")]), planted, "{classifier}, G{row}");
        }
    }
}

#[test]
fn the_stack_points_at_the_planted_feature() {
    let lab = Lab::new();
    plant_features(&lab, "extends = 'stack'");
    lab.rank(PLANTED, "run");
    let reasons = reasons(&lab, "run");
    assert!((0..90).all(|row| main_reason(&reasons[&format!("G{row}")]) == ["expression", "methylation"][row % 2]));
    let told = lab.run("explain run G88").ok().out;
    assert!(told.contains("For it") && told.contains("Your feature expression is 3."), "{told}");
}

#[test]
fn a_linear_model_gives_changes_in_proportion_to_the_distance_from_the_median() {
    let lab = Lab::new();
    plant_features(&lab, "classifier = [{ plugin = 'logistic', grid = [], settings = { c = 0.01 } }]");
    lab.rank(PLANTED, "run");
    let (rows, reasons) = (lab.rows("features.tsv"), reasons(&lab, "run"));
    let mut values: Vec<f64> = rows.iter().map(|row| row["expression"].parse().unwrap()).collect();
    let changes: Vec<_> = rows.iter().map(|row| reasons[&row["gene"]][0].1).zip(values.clone()).collect();
    values.sort_by(f64::total_cmp);
    let slope = changes[0].0 / (changes[0].1 - values[450]);
    assert!(slope > 0.1);
    // The slope differs a little from split to split.
    for (change, value) in changes {
        let expected = slope * (value - values[450]);
        assert!((change - expected).abs() <= 0.01 + 0.25 * expected.abs(), "{change} for {expected}");
    }
}

#[test]
fn a_model_that_has_memorised_a_gene_does_not_explain_it() {
    let lab = Lab::new();
    plant_features(&lab, "classifier = [{ plugin = 'knn', grid = [], settings = { k = 1 } }]");
    lab.write("labels.txt", (300..360).map(|row| format!("G{row}\n")).collect::<String>());
    lab.rank(PLANTED, "run");
    // These labels are noise. A fit that had seen one would lose its nearest neighbour, itself, with any change.
    let reasons = reasons(&lab, "run");
    let is_raised = |row: &usize| reasons[&format!("G{row}")].iter().any(|(_, change)| *change > 9.0);
    assert!((300..360).filter(is_raised).count() < 20);
}

#[test]
fn drivers_are_explained_by_their_own_score_or_else_by_their_neighbours() {
    let lab = Lab::new();
    lab.rank(QUICK, "run");
    let (reasons, planted) = (reasons(&lab, "run"), lab.read("planted_drivers.txt"));
    let planted: HashSet<&str> = planted.lines().collect();
    let drivers_with = |p: std::ops::Range<f64>| {
        let rows = lab.rows("scores.tsv").into_iter();
        let rows = rows.filter(|row| planted.contains(&*row["gene"]) && p.contains(&row["p"].parse().unwrap()));
        rows.map(|row| &reasons[&row["gene"]]).collect::<Vec<_>>()
    };
    // Most drivers lie in a few pathways, and only some of them have a small P-value too.
    let (significant, silent) = (drivers_with(0.0..1e-4), drivers_with(0.2..1.0));
    assert!(significant.len() >= 5 && silent.len() >= 5 && significant[0][0].0 == "own score");
    let own = significant.iter().map(|reasons| reasons[0].1);
    assert!(own.clone().all(|change| change > 0.0) && own.sum::<f64>() > significant.len() as f64, "{significant:?}");
    let by_network = silent.iter().filter(|reasons| reasons[1..].iter().any(|other| other.1 > reasons[0].1.max(0.5)));
    assert!(5 * by_network.count() >= 4 * silent.len(), "{silent:?}");
}

#[test]
fn clustered_and_truncated_drivers_are_told_apart_and_their_mutations_counted() {
    let lab = Lab::new().with_cohort();
    let steps = "extractor = [{ name = 'oncodriveclust' }, { name = 'oncodrivefm' }]";
    lab.write("own.toml", format!("fill = true\n{steps}\nclassifier = [{{ plugin = 'logistic' }}]"));
    lab.rank("--maf cohort.maf --reference reference --labels planted_drivers.txt --recipe own.toml", "run");
    // The simulation truncates its first driver, and gives the second two hotspots.
    let (reasons, planted) = (reasons(&lab, "run"), lab.read("planted_drivers.txt"));
    let [truncated, clustered] = [0, 1].map(|place| planted.lines().nth(place).unwrap());
    assert_eq!(main_reason(&reasons[truncated]), "oncodrivefm");
    assert!(
        reasons[clustered][0].1 > 0.5 && reasons[truncated][0].1 < 0.5,
        "{:?}",
        [truncated, clustered].map(|gene| &reasons[gene])
    );

    let rows: Vec<_> = lab.rows("cohort.maf").into_iter().filter(|row| row["Hugo_Symbol"] == clustered).collect();
    let changes = rows.iter().filter(|row| row["Variant_Classification"] != "Silent").map(|row| &row["HGVSp_Short"]);
    let hotspot =
        changes.clone().max_by_key(|&change| changes.clone().filter(|&other| other == change).count()).unwrap();
    let (all, there) = (changes.clone().count(), changes.filter(|&other| other == hotspot).count());
    let expected = format!("Mutations: {all} altering (0 truncating; {there} at {})", &hotspot[2..hotspot.len() - 1]);
    let told = lab.run(&format!("explain run {clustered}")).ok().out;
    assert!(told.contains(&expected), "{expected} in {told}");
}

#[test]
fn reasons_are_told_by_the_counts_and_names_in_the_inputs() {
    let lab = Lab::new().with_cohort();
    let steps = "extractor = [{ name = 'burden' }, { name = 'closeness' }]";
    lab.write("own.toml", format!("p_values = 'log'\n{steps}\nclassifier = [{{ plugin = 'logistic' }}]"));
    let inputs = "--maf cohort.maf --reference reference --network network.tsv --labels planted_drivers.txt";
    lab.rank(&format!("{inputs} --recipe own.toml"), "run");
    let told =
        |gene: &str| Vec::from_iter(lab.run(&format!("explain run {gene}")).ok().out.split_whitespace()).join(" ");
    let planted = lab.read("planted_drivers.txt");

    // The simulation truncates its first driver.
    let gene = planted.lines().next().unwrap();
    let is_cut = |class: &str| ["Nonsense", "Splice_Site", "Frame_Shift"].iter().any(|start| class.starts_with(start));
    let calls = lab.rows("cohort.maf").into_iter();
    let calls = calls.filter(|row| row["Hugo_Symbol"] == gene && is_cut(&row["Variant_Classification"]));
    let patients = HashSet::<String>::from_iter(calls.map(|row| row["Tumor_Sample_Barcode"].clone())).len();
    let tested = lab.rows("run/methods/burden.tsv").into_iter().find(|row| row["gene"] == gene).unwrap();
    let expected: f64 = format!("{:.1e}", tested["expected_truncating"].parse::<f64>().unwrap()).parse().unwrap();
    let sentence = format!("Truncated in {patients} patients, where {expected} are expected.");
    assert!(told(gene).contains(&sentence), "{sentence} in {}", told(gene));

    let edges = lab.read("network.tsv");
    let known_partners = |gene: &str| {
        let pairs = edges.lines().map(|line| Vec::from_iter(line.split('\t').take(2)));
        let others = pairs.filter(|pair| pair.contains(&gene)).flatten();
        HashSet::<&str>::from_iter(others.filter(|other| *other != gene && planted.lines().any(|own| own == *other)))
    };
    let gene = planted.lines().max_by_key(|gene| known_partners(gene).len()).unwrap();
    let (said, partners) = (told(gene), known_partners(gene));
    let (_, named) = said.split_once(&format!("Interacts with {} known drivers: ", partners.len())).expect(&said);
    assert!(partners.contains(named.split([',', ' ']).next().unwrap()) && !said.contains("closeness"), "{said}");
}

#[tokio::test]
async fn the_server_and_the_folder_give_the_same_answer() {
    let lab = Lab::new();
    lab.rank(QUICK, "run");
    let best = lab.rows("run/ranking.tsv").remove(0);
    let gene = &best["gene"];
    let server = lab.serve("--store store");
    let api = &mut server.link().orchestrator();
    let spec = lab.upload_study(api, "quick.toml").await;
    let id = submit(api, &spec, "").await.unwrap().id;
    watch(api, &id, |_| false).await;
    let told = lab.run(&format!("explain run {}", gene.to_lowercase())).ok().out;
    assert_eq!(lab.run(&format!("explain {id} {gene} --server {}", server.url)).ok().out, told);

    let mut ask =
        async |gene: &str| api.explain_gene(ExplainGeneRequest { run_id: id.clone(), gene: gene.into() }).await;
    let answer = ask(gene).await.unwrap().into_inner().explanation.unwrap();
    assert_eq!((answer.rank, answer.score), (1, best["score"].parse().unwrap()));
    assert_eq!(answer.reasons[0].evidence, main_reason(&reasons(&lab, "run")[gene]));
    let (edges, known) = (lab.read("network.tsv"), lab.read("known_drivers.txt"));
    let pairs = edges.lines().map(|line| line.split('\t').take(2).collect::<Vec<_>>());
    let others = pairs.filter(|pair| pair.contains(&gene.as_str())).flatten().filter(|other| other != gene);
    let others: HashSet<&str> = others.collect();
    let around = answer.neighbourhood.unwrap();
    assert_eq!(around.degree as usize, others.len());
    assert_eq!(around.known as usize, known.lines().filter(|gene| others.contains(gene)).count());

    let verdict = answer.verdict.unwrap();
    let gap = |end: &str| lab.metric("run", &format!("{}-logistic", verdict.baseline), &format!("auprc_gap{end}"));
    assert!(
        (verdict.gap - gap("")).abs() < 1e-12 && (verdict.gap_low, verdict.gap_high) == (gap("_low"), gap("_high"))
    );
    assert_eq!(verdict.auprc_degree_matched, Some(lab.metric("run", "logistic", "auprc_degree_matched")));

    let unknown = ask("SMI0001").await.unwrap_err();
    assert!(unknown.code() == Code::NotFound && unknown.message().contains("Near matches: SIM0001"), "{unknown}");
    assert_eq!(ask(&"x".repeat(100_000)).await.unwrap_err().code(), Code::NotFound);
    assert_eq!(ask(" ").await.unwrap_err().code(), Code::InvalidArgument);
}

#[test]
fn a_gene_that_is_renamed_left_out_or_unknown_is_accounted_for() {
    let lab = Lab::new();
    lab.write("scores.tsv", lab.read("scores.tsv").replace("SIM0007\t", "SIM0007|77\t") + "LONER\t0.001\n");
    lab.rank(QUICK, "run");
    assert!(lab.run("explain run SIM0007|77").ok().out.starts_with("SIM0007: rank"));
    lab.run("explain run loner").fails(2, &["scores.tsv, line 802", "not in the network"]);
    lab.run("explain run SMI0007").fails(2, &["not among the 800 ranked genes", "Near matches: SIM0007"]);
    lab.run("explain nowhere SIM0007").fails(2, &["nowhere", "manifest.json"]);

    // As a folder from a version that kept no reasons.
    let whole = lab.run("explain run SIM0007").ok().out;
    let mut manifest = lab.manifest("run");
    manifest.as_object_mut().unwrap().remove("checksums");
    let later = ["reasons.parquet", "profiles.parquet", "glossary.parquet", "verdict.parquet"];
    manifest["files"].as_array_mut().unwrap().retain(|name| !later.iter().any(|later| name == later));
    lab.write("run/manifest.json", manifest.to_string());
    let part = lab.run("explain run SIM0007").ok();
    assert_eq!(part.out.lines().next(), whole.lines().next());
    assert!(part.out.contains("degree") && !part.out.contains("log odds") && part.err.contains("Rank again"));

    lab.write("run/ranking.parquet", "damaged");
    lab.run("explain run SIM0007").fails(2, &["ranking.parquet"]);
}

#[test]
fn a_name_like_a_formula_is_found_and_none_can_steer_the_terminal() {
    let lab = Lab::new();
    for file in ["network.tsv", "scores.tsv", "known_drivers.txt"] {
        lab.write(file, lab.read(file).replace("SIM0007", "=SIM"));
    }
    lab.rank(QUICK, "run");
    let told = lab.run("explain run =SIM").ok().out;
    assert!(told.starts_with("=SIM: rank") && told.contains("P = "), "{told}");
    lab.run("explain run SIM\u{1b}[2J").fails(2, &["`SIM [2J` is not"]);
}

#[test]
#[ignore = "needs bash, and runs the demo again"]
fn the_tutorial_runs_as_written() {
    let (lab, page) = (Lab::new(), include_str!("../docs/tutorial.md"));
    let blocks: Vec<&str> = page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_oncoprop")).parent().unwrap();
    let mut bash = Command::new("bash");
    bash.current_dir(lab.path("")).env_clear().env("HOME", lab.path(""));
    bash.env("PATH", format!("{}:/usr/bin:/bin", folder.display())).args(["-euxc", &blocks.concat()]);
    let ran = Ran::of(&mut bash).ok();
    assert!(ran.out.contains("Without the prior") && ran.out.contains("What raised or lowered its score"));
    let reports = page.split('`').filter(|word| word.ends_with("/report.html"));
    assert!(reports.clone().count() >= 2 && reports.clone().all(|report| lab.path(report).exists()));
}
