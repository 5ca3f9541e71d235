//! Checks on public data, in the folder that `ONCOPROP_DATA` names. Run them with `-- --ignored --nocapture`.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use oncoprop_inputs::{Options, Role, Study, sources};

use crate::support::*;

const SYMBOLS: (Role, &str) = (Role::Symbols, "reference/hgnc_complete_set.txt.gz");

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("ONCOPROP_DATA").expect("ONCOPROP_DATA is not set")).join(path)
}

fn study(files: &[(Role, &str)]) -> Study {
    study_with(files, &Options::default())
}

fn study_with(files: &[(Role, &str)], options: &Options) -> Study {
    let expand = |&(role, path): &(Role, &str)| {
        sources(role, &[data(path)]).unwrap().0.into_iter().map(move |source| (role, source))
    };
    Study::read(files.iter().flat_map(expand).collect(), options).unwrap()
}

/// The genes with a score and a scored neighbour, and how many of them are labelled.
fn ranked(more: &[(Role, &str)], options: &Options) -> (BTreeSet<String>, usize) {
    let paper = [
        (Role::Network, "networks/inweb3.tsv.gz"),
        (Role::Scores, "scores/pancan.tsv"),
        (Role::Labels, "labels/census_2020.txt"),
    ];
    let mut study = study_with(&[&paper, more].concat(), options);
    let scored: HashSet<String> = column(study.scores.as_ref().unwrap(), "gene").into_iter().collect();
    let edges = column(&study.networks[0], "gene_a").into_iter().zip(column(&study.networks[0], "gene_b"));
    let genes: BTreeSet<String> =
        edges.filter(|(a, b)| scored.contains(a) && scored.contains(b)).flat_map(<[String; 2]>::from).collect();
    study.restrict(&genes, |_, _| Some("not ranked"));
    assert_balanced(&study);
    let labelled = study.labels.unwrap().iter().filter(|gene| genes.contains(*gene)).count();
    (genes, labelled)
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn the_papers_inputs_give_the_papers_genes() {
    let (mut genes, labelled) = ranked(&[], &Options::default());
    // The paper joined on exact names, and its scores spell this gene C6ORF165.
    assert!(genes.remove("C6orf165"));
    assert_eq!(
        genes,
        std::fs::read_to_string(data("labels/paper_genes.txt")).unwrap().lines().map(String::from).collect()
    );
    assert_eq!((genes.len(), labelled), (11_438, 629));
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn resolving_symbols_finds_more_of_the_census() {
    let (genes, labelled) = ranked(&[SYMBOLS], &Options::default());
    println!("{labelled} census genes among {} ranked", genes.len());
    assert!(labelled >= 637);
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn resolving_symbols_joins_new_mutations_to_old_scores() {
    let unmatched = |more: &[(Role, &str)]| {
        let files =
            [(Role::Mutations, "cohorts/gdc/BRCA.maf.gz"), (Role::Scores, "scores/by-type/BRCA.sig_genes.txt.gz")];
        let study = study(&[&files, more].concat());
        let scored: HashSet<String> = column(&study.scores.unwrap(), "gene").into_iter().collect();
        let genes = column(&study.mutations.unwrap(), "gene");
        100.0 * genes.iter().filter(|gene| !scored.contains(*gene)).count() as f64 / genes.len() as f64
    };
    let (before, after) = (unmatched(&[]), unmatched(&[SYMBOLS]));
    println!("mutations without a MutSig row: {before:.2} % as written, {after:.2} % resolved");
    assert!((before - 9.6).abs() < 0.1 && after < 3.0);
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn every_file_loads_and_every_line_is_accounted_for() {
    let folders = [
        (Role::Network, "networks"),
        (Role::Scores, "scores"),
        (Role::Scores, "scores/by-type"),
        (Role::Scores, "tool-outputs/mutsig"),
        (Role::Labels, "labels"),
        (Role::Mutations, "cohorts/firehose"),
        (Role::Mutations, "cohorts/gdc"),
        (Role::Mutations, "cohorts/mc3"),
    ];
    let in_folder = |(role, folder)| data(folder).read_dir().unwrap().map(move |entry| (role, entry.unwrap().path()));
    let benchmark =
        [(Role::Network, "network.tsv.gz"), (Role::Features, "features.tsv.gz"), (Role::Folds, "folds.tsv.gz")];
    let benchmark = benchmark.map(|(role, name)| (role, data("cpdb-benchmark").join(name)));
    for (role, path) in folders.into_iter().flat_map(in_folder).chain(benchmark) {
        if path.is_dir() && role != Role::Mutations {
            continue;
        }
        let study = study(&[(role, path.to_str().unwrap())]);
        assert_balanced(&study);
        for report in study.reports() {
            let bytes = std::fs::read(&report.name).unwrap();
            let text = std::io::read_to_string(flate2::read::MultiGzDecoder::new(&bytes[..]))
                .unwrap_or_else(|_| String::from_utf8(bytes).unwrap());
            let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).count();
            let has_header = !(report.name.ends_with(".txt") && role == Role::Labels
                || ["hin.sif", "reactome_fi"].iter().any(|name| report.name.contains(name)));
            assert_eq!(report.rows_read, lines - usize::from(has_header), "{}", report.name);
        }
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn the_reference_tables_and_gene_sets_load() {
    let study = study(&[
        (Role::Mutations, "cohorts/mc3"),
        (Role::Reference, "reference"),
        (Role::GeneSets, "gene-sets/reactome.gmt"),
    ]);
    assert_balanced(&study);
    assert_eq!(
        study.reference.keys().collect::<Vec<_>>(),
        ["gene_covariates", "kinase_domains", "phosphosites", "proteins", "site_counts"]
    );
    assert!(
        select(&study.reference["proteins"], &["gene", "uniprot", "length"]).contains(&"TP53 P04637 393.0".to_owned())
    );
    assert_eq!(column(&study.gene_sets.unwrap(), "set").into_iter().collect::<HashSet<_>>().len(), 2546);
}

fn case(name: &str) -> Study {
    study(&[(Role::Mutations, &format!("cases/{name}")), SYMBOLS])
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn other_terms_and_compressions_lose_no_mutation() {
    let sites = |study: &Study| crate::vcf::calls(study, &["gene", "patient", "position"]);
    let clean = case("clean.maf.gz");
    assert!(sites(&case("bz2-in-folder")) == sites(&clean));
    // It has three more rows, in Funcotator's own terms. Two of them are one mutation.
    assert_eq!(sites(&case("funcotator-terms.maf.gz")).len(), sites(&clean).len() + 2);
    // This file has only the coding rows.
    let coding = |study: &Study| {
        let mut rows = crate::vcf::calls(study, &["effect", "gene", "patient", "position"]);
        rows.retain(|row| !row.starts_with("noncoding") && !row.starts_with("start_lost"));
        rows
    };
    assert!(coding(&case("old-snpeff-terms.maf.gz")) == coding(&clean));
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn other_layouts_are_read_whole() {
    // The distinct lines below each header.
    for (name, rows) in [("annovar.txt.gz", 413), ("icgc.tsv.gz", 658), ("depmap.csv.gz", 658)] {
        assert_eq!(case(name).mutations.unwrap().num_rows(), rows, "{name}");
    }
    // The same mutations, as two sources would publish them.
    let changes = |name| crate::vcf::calls(&case(name), &["chromosome", "position", "alternate", "protein_position"]);
    assert_eq!(changes("icgc.tsv.gz"), changes("depmap.csv.gz"));

    let bare = sources(Role::Mutations, &[data("cases/five-columns.tsv.gz")]).unwrap().0.remove(0);
    let error = Study::read(vec![(Role::Mutations, bare)], &Options::default()).unwrap_err();
    assert_says(&error.to_string(), "Annotate the mutations first");

    let network = study(&[(Role::Network, "cases/hotnet-index/index"), (Role::Network, "cases/hotnet-index/edges")]);
    assert_eq!(
        network.networks[0].num_rows(),
        std::fs::read_to_string(data("cases/hotnet-index/edges")).unwrap().lines().count()
    );
    assert_eq!(column(&network.networks[0], "gene_a")[0], "A1CF");
}
