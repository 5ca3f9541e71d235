//! Names, score tables, labels and features, as each recipe meets them.

use crate::real_data;
use crate::support::{Lab, QUICK, STUDY};

/// The rows of a table below its header, in the opposite order.
fn reversed(text: &str, header: usize) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    lines[header..].reverse();
    lines.join("\n")
}

#[test]
fn every_recipe_refuses_what_is_no_evidence_on_human_genes() {
    let lab = Lab::new().with_cohort();
    let rows = |header: &str, row: fn(usize) -> String| (1..=800).fold(header.to_owned(), |text, n| text + &row(n));
    lab.write("flat.tsv", rows("gene\tp\n", |n| format!("SIM{n:04}\t1\n")));
    lab.write("inflated.tsv", rows("gene\tp\n", |n| format!("SIM{n:04}\t{n}e-9\n")));
    lab.write("bands.tsv", rows("gene\tp\n", |n| format!("{}q{}\t0.{n}\n", n % 22 + 1, n / 22)));
    lab.write("mouse.tsv", "gene\tp\nTrp53\t0.001\nKras\t0.01\nTtn\t0.9\n");
    for (file, cause) in
        [("flat", "constant"), ("inflated", "inflated"), ("bands", "cytobands"), ("mouse", "mouse genes")]
    {
        let learned = "--network network.tsv --labels known_drivers.txt --recipe";
        for flags in [
            "--recipe drivers --scores ".to_owned(),
            format!("{learned} mopro --scores "),
            format!("{learned} stack --import mutsig="),
        ] {
            lab.run(&format!("rank {flags}{file}.tsv --out run")).fails(2, &[cause, "--skip-check"]);
        }
    }
    lab.write("mice.maf", lab.read("cohort.maf").replace("\nSIM0001\t", "\nTrp53\t").replace("\nSIM", "\nSim"));
    lab.run("extract burden --maf mice.maf --out x.tsv").fails(2, &["mouse genes (Trp53)", "--reference"]);
}

#[test]
fn p_values_that_are_somewhat_inflated_give_no_error_rate() {
    let lab = Lab::new();
    let rows = (1..=9000).map(|n| format!("SIM{n:04}\t{}\n", (f64::from(n) / 9000.0).powi(2)));
    lab.write("p.tsv", format!("gene\tp\n{}", rows.collect::<String>()));
    // The square root of 0.1 of them are below 0.1.
    assert!(lab.run("check --scores p.tsv").ok().out.contains("2846"));
    lab.run("rank --recipe drivers --scores p.tsv --out run").fails(2, &["inflated", "--recipe stack"]);
    lab.rank("--recipe drivers --scores p.tsv --skip-check scores", "run");
}

#[test]
fn an_earlier_ranking_is_no_feature_even_without_its_labels() {
    let lab = Lab::new();
    let ranking = lab.rank(QUICK, "first");
    let without_known = |line: &str| {
        Vec::from_iter(line.split('\t').enumerate().filter(|it| it.0 != 3).map(|it| it.1)).join("\t") + "\n"
    };
    lab.write("cut.tsv", ranking.lines().map(without_known).collect::<String>());
    for flags in ["--features first/ranking.tsv", "--features first/ranking.parquet", "--features cut.tsv"] {
        lab.run(&format!("rank {QUICK} {flags} --out run")).fails(2, &["earlier ranking", "restates the labels"]);
    }
    lab.rank(&format!("{QUICK} --features first/features.parquet"), "run");
}

#[test]
fn a_table_of_only_the_significant_genes_gives_no_smaller_q_than_the_whole() {
    let (lab, atlas) = (Lab::new(), oncoprop_atlas::Atlas::built_in().unwrap().load().unwrap());
    let count = atlas.genes().count();
    let p = |n: usize| if n < 15 { 1e-12 } else { n as f64 / count as f64 };
    let table = |rows| {
        (atlas.genes().enumerate().take(rows))
            .fold("gene\tp\n".to_owned(), |text, (n, gene)| text + &format!("{gene}\t{}\n", p(n)))
    };
    let calls = |rows| {
        lab.write("p.tsv", table(rows));
        lab.rank("--recipe drivers --atlas none --scores p.tsv", "run");
        lab.rows("run/drivers.tsv").len()
    };
    assert_eq!([calls(count), calls(200)], [15, 15]);
    lab.run(&format!("explain run {}", atlas.genes().last().unwrap())).ok();
}

#[test]
fn the_order_of_rows_and_of_files_changes_no_ranking() {
    let lab = Lab::new();
    lab.write("more.tsv", oncoprop_simulate::study(800, 2).files[2].1.clone());
    lab.write(
        "small.toml",
        "extends = 'stack'\nclassifier = [{ plugin = 'forest', grid = [], settings = { trees = 20 } }]\n\
         protocol = { kind = 'positive-unlabeled', predictions = 1 }",
    );
    let others = "--functional-network functional_network.tsv --gene-sets pathways.gmt --recipe small.toml";
    let first = lab.rank(&format!("{STUDY} --scores more.tsv {others}"), "first");
    for name in ["network.tsv", "functional_network.tsv", "scores.tsv", "more.tsv", "known_drivers.txt", "pathways.gmt"]
    {
        lab.write(name, reversed(&lab.read(name), name.ends_with(".tsv").into()));
    }
    assert!(lab.rank(&format!("--scores more.tsv {STUDY} {others}"), "second") == first);
    assert!(lab.read("first/enrichment.tsv") == lab.read("second/enrichment.tsv"));
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn the_cases_of_names_and_scores_are_refused_or_read() {
    let lab = real_data::lab();
    let learned = "rank --network data/networks/hin.sif.gz --labels data/labels/census_2020.txt --recipe quick.toml";
    for command in
        ["rank --out run", "extract burden --out x.tsv", "extract burden --reference data/reference --out x.tsv"]
    {
        lab.run(&format!("{command} --maf data/cases/mouse.maf.gz")).fails(2, &["mouse"]);
    }
    for command in ["rank", "rank --recipe drivers", learned] {
        for (case, cause) in [("zero-scores", "constant"), ("inflated-p", "inflated")] {
            lab.run(&format!("{command} --scores data/cases/{case}.tsv.gz --out run")).fails(2, &[cause]);
        }
    }
    let lesions = "--scores pancan.tsv --features data/tool-outputs/gistic_all_lesions.txt";
    lab.run(&format!("{learned} {lesions} --out run")).fails(2, &["cytobands"]);
    lab.run("rank --recipe drivers --scores data/cases/frequency-heat.tsv.gz --out run").fails(2, &["P-values"]);
    lab.run(&format!("{learned} --scores data/cases/frequency-heat.tsv.gz --out run")).ok();
    assert!(lab.metric("run", "score-ranking", "auroc") > 0.6);
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn mll4_on_chromosome_19_counts_for_kmt2b() {
    let lab = real_data::lab();
    lab.run("extract burden --maf data/cohorts/firehose/UCEC.maf.gz --reference data/reference --out x.tsv").ok();
    let genes: Vec<String> = lab.rows("x.tsv").into_iter().map(|row| row["gene"].clone()).collect();
    assert!(genes.contains(&"KMT2B".into()) && !genes.contains(&"MLL4".into()));
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn real_tables_raise_no_alarm() {
    use oncoprop_inputs::{Options, Role, Source, Study};

    let (lab, symbols) = (real_data::lab(), oncoprop_atlas::Atlas::built_in().unwrap().symbols().unwrap());
    let options = Options { human_symbols: symbols.map(Into::into), ..Options::default() };
    let all = |role, folder: &str| {
        Vec::from_iter(lab.list(&format!("data/{folder}")).iter().map(|name| (role, format!("{folder}/{name}"))))
    };
    let tools =
        ["oncodriveclust/BRCA.tsv", "activedriver/pancan.tsv", "activedriver/BRCA.csv", "oncodrivefm/BRCA-genes.tsv"];
    let mut evidence = [all(Role::Scores, "scores/by-type"), all(Role::Scores, "tool-outputs/mutsig")].concat();
    evidence.extend(tools.map(|name| (Role::Scores, format!("tool-outputs/{name}"))));
    evidence.extend([
        (Role::Scores, "scores/pancan.tsv".into()),
        (Role::Features, "cpdb-benchmark/features.tsv.gz".into()),
    ]);
    let mut studies: Vec<Vec<_>> =
        all(Role::Labels, "labels").into_iter().map(|labels| [&evidence[..], &[labels]].concat()).collect();
    // This list is by its making that of the genes with a score.
    studies.retain(|files| !files.last().unwrap().1.contains("paper_genes"));
    studies
        .push([all(Role::Network, "networks"), all(Role::GeneSets, "gene-sets"), all(Role::Genes, "panels")].concat());
    for folder in ["firehose", "pancanatlas", "mc3", "other"] {
        studies.extend(all(Role::Mutations, &format!("cohorts/{folder}")).into_iter().map(|maf| vec![maf]));
    }
    for files in studies {
        let open = |(role, name): &(Role, String)| (*role, Source::open(lab.path(&format!("data/{name}"))).unwrap());
        let study = Study::read(files.iter().map(open).collect(), &options).unwrap();
        assert!(study.reports().iter().all(|it| it.role == Role::Mutations || it.match_rate > 0.85), "{files:?}");
    }
}
