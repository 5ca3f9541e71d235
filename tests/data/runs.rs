//! What runs take from the pulled data, and what they leave.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use oncoprop_inputs::Source;

use super::Site;
use super::providers::gzip;
use crate::support::{Lab, QUICK, Ran};

const FOR_MUTATIONS: &str = "hgnc string-physical string-functional intogen reactome uniprot";
const SHORT: &str = "--maf cohort.maf --recipe short.toml";

#[test]
fn a_pull_and_a_maf_give_a_ranking_with_every_method_and_mopro() {
    let site = Site::new();
    let lab = &site.lab;
    lab.write("mine.maf.gz", gzip(lab.read("cohort.maf").replace("\nSIM000", "\nOLD")));
    lab.run("rank --recipe stack --maf mine.maf.gz --out run").fails(2, &["oncoprop data pull starter"]);
    site.pull("starter").ok();
    let said = lab.run("rank --recipe stack --maf mine.maf.gz --out run").ok().err;

    // The simulated proteins are random, and so have no relatives.
    assert!(said.lines().all(|line| !line.starts_with("Skipped") || line.contains("homology")), "{said}");
    let methods = lab.rows("run/methods.tsv");
    for method in "burden oncodrivefm oncodriveclust activedriver simon netbox memo dendrix fln flnp".split(' ') {
        let values: std::collections::HashSet<_> = methods.iter().map(|row| &row[method]).collect();
        assert!(values.len() > 1, "{method}");
    }
    assert!(lab.parquet("run/features.parquet").column_by_name("mean_k1_t0").is_some());
    assert!(lab.metric("run", "mopro", "auroc") > 0.6);
    assert!(lab.rows("run/enrichment.tsv")[0]["q"].parse::<f64>().unwrap() < 0.05);
    // The old symbols in the MAF were resolved.
    let ranking = lab.rows("run/ranking.tsv");
    assert!(ranking.len() == 800 && ranking.iter().all(|row| row["gene"].starts_with("SIM")));
    // About 16 of the 776 unlabeled genes are drivers, so chance would put none or one in the top 20.
    let planted = lab.read("planted_drivers.txt");
    let top = ranking.iter().filter(|row| !lab.read("known_drivers.txt").contains(&row["gene"])).take(20);
    assert!(top.filter(|row| planted.contains(&row["gene"])).count() >= 6);

    assert!(said.contains("Took --network from the pulled data: string-physical (12.0, score >= 400)"), "{said}");
    assert_eq!(site.taken("run"), format!("{FOR_MUTATIONS} ensembl-grch38"));
    let intogen = &lab.manifest("run")["data"][3];
    let digest = Source::open(lab.path(&site.file("intogen", "intogen_drivers.tsv"))).unwrap().digest().unwrap();
    assert_eq!((&intogen["version"], &intogen["files"][0]["blake3"]), (&"2024-09-20".into(), &digest.into()));

    lab.run("rank --out none").fails(2, &["no evidence", "--maf"]);
}

#[test]
fn pulled_data_changes_nothing_in_a_drivers_run() {
    let (site, flags) = (Site::new(), "--maf cohort.maf --reference reference");
    let before = site.lab.rank(flags, "before");
    site.pull("starter").ok();
    assert!(site.lab.rank(flags, "after") == before && site.taken("after").is_empty());
}

#[test]
fn a_pulled_study_is_named_in_maf_and_counts_each_patient_once() {
    let site = Site::with("starter");
    site.lab.run("extract burden --maf cbioportal:sim_2024 --out x.tsv").fails(2, &["data pull cbioportal:sim_2024"]);
    assert!(site.pull("cbioportal:sim_2024").ok().out.contains("--maf cbioportal:sim_2024"));
    site.lab.rank("--maf cbioportal:sim_2024 --recipe short.toml", "run");
    // The study is on GRCh37, and the GC content is the same for both builds.
    assert_eq!(site.taken("run"), format!("cbioportal:sim_2024 {FOR_MUTATIONS} ensembl-grch38 ensembl-grch37"));
    let report = site.lab.read("run/report.html");
    assert!(report.contains("--maf cbioportal:sim_2024 ") && !report.contains("--no-data"));
    assert!(report.contains("Public data came from cbioportal:sim_2024"));
    assert_eq!(site.lab.manifest("run")["data"][8]["files"][0]["name"], "data/ensembl-grch37/site_counts_hg19.tsv");

    for (maf, out) in [("cbioportal:sim_2024", "study.tsv"), ("cohort.maf", "cohort.tsv")] {
        site.lab.run(&format!("extract mutation-count --maf {maf} --out {out}")).ok();
    }
    assert_eq!(site.lab.read("study.tsv"), site.lab.read("cohort.tsv"));
}

#[test]
fn what_the_user_gave_is_neither_replaced_nor_added_to() {
    let site = Site::new();
    let lab = &site.lab;
    lab.write("reference/kinase_domains.tsv", "gene\tstart\tend\nSIM0001\t5\t20\n");
    let all = format!(
        "{SHORT} --network network.tsv --functional-network functional_network.tsv --labels planted_drivers.txt \
         --gene-sets pathways.gmt --reference reference --symbols none"
    );
    let (before, scores_before) = (lab.rank(&all, "before"), lab.rank(QUICK, "before"));
    site.pull("starter").ok();
    assert!(lab.rank(&all, "after") == before && site.taken("after").is_empty());
    assert!(lab.rank(&format!("{QUICK} --no-data"), "off") == scores_before && site.taken("off").is_empty());
    Ran::of(lab.command(&format!("rank {SHORT} --out off")).env("ONCOPROP_NO_DATA", "1")).fails(2, &["--labels"]);

    // Only what the recipe can use is taken, and a reference folder is completed table by table.
    lab.rank(QUICK, "scores");
    assert_eq!(site.taken("scores"), "hgnc reactome");
    lab.write("own/proteins.tsv", lab.read("reference/proteins.tsv"));
    lab.write("own/hgnc_complete_set_2024-10-01.txt", site.mirror.page("hgnc").body);
    let said = lab.run("extract activedriver --maf cohort.maf --reference own --out sites.tsv").ok().err;
    let took: Vec<_> = said.lines().filter(|line| line.starts_with("Took")).collect();
    assert_eq!(took, ["Took phosphosites, kinase_domains from the pulled data: uniprot (2024_05)"]);
}

#[test]
fn the_users_column_numbers_do_not_apply_to_pulled_tables() {
    let site = Site::with("starter");
    let lab = &site.lab;
    let plain = lab.rank(&format!("{SHORT} --network network.tsv"), "plain");
    let numbered = |text: String| text.lines().map(|line| format!("x\t{line}\n")).collect::<String>();
    lab.write("other/network.tsv", numbered(lab.read("network.tsv")));
    lab.write("later.tsv", numbered(format!("gene\n{}", lab.read("planted_drivers.txt"))));
    let flags = "--network other/network.tsv --network-columns 2,3,4 --later-labels later.tsv --label-column 2";
    assert!(lab.rank(&format!("{SHORT} {flags}"), "numbered") == plain);
}

#[test]
fn the_tumour_type_picks_the_labels_and_folds_keep_their_own() {
    let site = Site::with("intogen");
    let lab = &site.lab;
    let rank = |flags| format!("rank --network network.tsv --scores scores.tsv --recipe quick.toml --out run {flags}");
    let positives = |flags| {
        lab.run(&rank(flags)).ok();
        let known = lab.rows("run/ranking.tsv").into_iter().filter(|row| ["1", "true"].contains(&&*row["known"]));
        let mut genes: Vec<_> = known.map(|row| row["gene"].clone()).collect();
        genes.sort();
        genes
    };
    let known: Vec<_> = lab.read("known_drivers.txt").lines().map(String::from).collect();
    assert_eq!(positives(""), known);
    assert_eq!(positives("--tumour-type brca"), known[..15]);
    assert_eq!(positives("--tumour-type OV"), known[..12]);
    assert_eq!(positives("--tumour-type RMS OV"), [&known[..12], &known[15..18]].concat());
    assert!(lab.run(&rank("--tumour-type OVT")).ok().err.contains("12 drivers of OVT, which are few"));
    lab.run(&rank("--tumour-type breast")).fails(2, &["no tumour type `breast`", "BRCA 15", "OVT or OV 12"]);
    lab.run(&rank("--tumour-type RMS")).fails(2, &["too few drivers of RMS: 3", "BRCA 15"]);

    let folds = |label: fn(usize) -> String| (1..=800).map(move |n| format!("SIM{n:04}{}\t{}\n", label(n), n % 3));
    let labelled: String = folds(|n| format!("\t{}", u8::from(n <= 20))).collect();
    lab.write("labelled.tsv", format!("gene\tlabel\trep1\n{labelled}"));
    lab.write("bare.tsv", format!("gene\trep1\n{}", folds(|_| String::new()).collect::<String>()));
    assert_eq!(positives("--folds labelled.tsv"), (1..=20).map(|n| format!("SIM{n:04}")).collect::<Vec<_>>());
    assert_eq!(site.taken("run"), "");
    assert_eq!(positives("--folds bare.tsv"), known);
}

#[test]
fn a_server_fills_its_callers_runs_from_a_copy_of_the_cache() {
    let site = Site::with("starter");
    let here = site.lab.rank(SHORT, "here");
    let mode = |path: &str| site.lab.path(path).metadata().unwrap().permissions().mode();
    let tables = site.file("hgnc", "");
    assert_eq!(mode(&tables), mode("reference"), "it is as readable to other users as any folder");

    let cluster = Lab::new();
    Ran::of(Command::new("cp").arg("-R").arg(site.lab.path("pulled")).arg(cluster.path("copy"))).ok();
    std::fs::remove_dir_all(site.lab.path("pulled")).unwrap();
    let serve = |flags: &str| site.lab.serve(&format!("--data-dir {} {flags}", cluster.path("copy").display()));
    let server = serve("");
    assert!(site.lab.rank(&format!("{SHORT} --server {}", server.url), "there") == here);
    assert_eq!(site.lab.manifest("there")["data"], site.lab.manifest("here")["data"]);
    site.lab.run(&format!("rank {SHORT} --server {} --no-data --out off", server.url)).fails(2, &["--labels"]);

    let strict = serve("--no-data --store other");
    site.lab.run(&format!("rank {SHORT} --server {} --out off", strict.url)).fails(2, &["--labels"]);
}

#[test]
fn the_cache_is_in_the_home_folder_unless_another_is_named() {
    let site = Site::new();
    Ran::of(site.puller("reactome").env_remove("ONCOPROP_DATA_DIR").env("HOME", site.lab.path("home"))).ok();
    assert_eq!(site.lab.list("home/.cache/oncoprop"), ["reactome"]);
}
