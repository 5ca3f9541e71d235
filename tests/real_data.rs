//! The papers' own data, read in place from the folder that `ONCOPROP_DATA` names.

use oncoprop_inputs::{Source, Table};
use oncoprop_plugin::table;
use oncoprop_stats::{derive_seed, mean_and_sd};

use crate::plugin_folder::C_EXAMPLE;
use crate::support::Lab;

pub const PAPER: &str = "--network data/networks/inweb3.tsv.gz --scores pancan.tsv";
pub const CENSUS: &str = "data/labels/census_2020.txt";
const ENSEMBLE: &str = "--reference data/reference --network data/networks/hin.sif.gz \
                        --functional-network data/networks/humannet.tsv.gz";

pub fn lab() -> Lab {
    let lab = Lab::new();
    let data = std::fs::canonicalize(std::env::var("ONCOPROP_DATA").unwrap()).unwrap();
    std::os::unix::fs::symlink(data, lab.path("data")).unwrap();
    // The paper joined on exact names, and so lost the gene that its network spells C6orf165.
    let scores = lab.read("data/scores/pancan.tsv");
    lab.write(
        "pancan.tsv",
        scores.split_inclusive('\n').filter(|line| !line.starts_with("C6ORF165\t")).collect::<String>(),
    );
    lab
}

/// Writes `random.txt`: some of these genes, chosen by the seed alone.
fn random_labels(lab: &Lab, count: usize, seed: u64) {
    let genes = lab.read("data/labels/paper_genes.txt");
    let mut genes: Vec<_> = (0..).map(|index| derive_seed(seed, index)).zip(genes.lines()).collect();
    genes.sort();
    lab.write("random.txt", genes[..count].iter().map(|(_, gene)| format!("{gene}\n")).collect::<String>());
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn the_embedding_matches_the_reference_for_every_path_rule() {
    let lab = lab();
    for rule in ["none", "max", "mean"] {
        lab.run(&format!("embed {PAPER} --path {rule} --out ours.parquet")).ok();
        let ours = lab.parquet("ours.parquet");
        let genes: Vec<&str> = table::texts(&ours, "gene").unwrap().iter().flatten().collect();
        let mut expected =
            Table::open(&Source::open(lab.path(&format!("data/expected/mopro/path_{rule}.tsv.gz"))).unwrap()).unwrap();
        let (names, mut compared) = (expected.columns().to_vec(), 0);
        assert!(ours.schema().fields().iter().map(|field| field.name()).eq(&names));
        while let Some(row) = expected.next_row().unwrap() {
            let place = genes.iter().position(|&gene| gene == row.get(0)).unwrap();
            for (column, name) in names.iter().enumerate().skip(1) {
                let difference =
                    table::numbers(&ours, name).unwrap().value(place) - row.get(column).parse::<f64>().unwrap();
                assert!(difference.abs() < 1e-6, "{rule} {} {name}: {difference}", row.get(0));
            }
            compared += 1;
        }
        assert_eq!((genes.len(), compared), (11_438, 288));
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn mopro_reproduces_the_papers_tables() {
    let lab = lab();
    let ran = lab.run(&format!("rank --recipe mopro {PAPER} --labels {CENSUS} --out run")).ok();
    assert!(ran.out.contains("Ranked 11,438 genes by their likeness to 629 known drivers"), "{}", ran.out);
    for (model, metric, paper, tolerance) in [
        ("logistic", "auprc", 0.434, 0.04),
        ("svm", "auprc", 0.431, 0.05),
        ("forest", "auprc", 0.396, 0.05),
        ("boosting", "auprc", 0.437, 0.04),
        ("score-logistic", "auprc", 0.312, 0.03),
        ("score-ranking", "auprc", 0.248, 0.002),
        ("score-ranking", "precision", 0.474, 0.002),
        ("score-ranking", "novel", 142.0, 0.0),
        ("score-bh", "novel", 126.0, 0.0),
        ("degree-ranking", "auprc", 0.096, 0.002),
    ] {
        let ours = lab.metric("run", model, metric);
        assert!((ours - paper).abs() <= tolerance, "{model} {metric}: {ours}");
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn random_labels_score_at_chance_and_the_c_example_does_not() {
    let lab = lab();
    random_labels(&lab, 629, 1);
    lab.rank(&format!("--recipe quick.toml {PAPER} --labels random.txt"), "random");
    assert!((lab.metric("random", "logistic", "auprc") - 0.10).abs() < 0.02);

    lab.compile(C_EXAMPLE);
    let flags = format!(
        "--symbols data/reference/hgnc_complete_set.txt.gz --plugin-dir plugins --classifier fisher-score --labels {CENSUS}"
    );
    lab.rank(&format!("--recipe quick.toml {PAPER} {flags}"), "c");
    assert!(lab.metric("c", "fisher-score", "auprc") > 0.3 && lab.manifest("c")["positives"].as_u64() >= Some(637));
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn stack_beats_mopro_and_finds_nothing_but_degree_in_labels_shuffled_by_degree() {
    let (lab, genes) = (lab(), "--genes data/labels/paper_genes.txt");
    lab.rank(&format!("{PAPER} {genes} --labels {CENSUS}"), "run");
    assert!(lab.metric("run", "stack", "auprc") > 0.47 && lab.metric("run", "mopro", "auprc_gap_low") > 0.0);
    assert!(lab.metric("run", "stack", "calibration_error") < 0.03);

    // Among each hundred genes by degree, as many are drawn at random as the census has there.
    let (features, census) = (lab.parquet("run/features.parquet"), lab.read(CENSUS));
    let degrees = table::numbers(&features, "degree").unwrap().values().iter().map(|&degree| degree as u64);
    let mut by_degree: Vec<_> =
        degrees.zip(table::texts(&features, "gene").unwrap().iter().flatten()).zip(0..).collect();
    by_degree.sort_by_key(|&((degree, _), row)| (degree, derive_seed(1, row)));
    let mut shuffled = String::new();
    for alike in by_degree.chunks_mut(100) {
        let known = alike.iter().filter(|((_, gene), _)| census.lines().any(|line| line == *gene)).count();
        alike.sort_by_key(|&(_, row)| derive_seed(2, row));
        shuffled.extend(alike[..known].iter().map(|((_, gene), _)| format!("{gene}\n")));
    }
    lab.write("shuffled.txt", shuffled);
    lab.rank(&format!("{PAPER} {genes} --labels shuffled.txt"), "shuffled");
    let [plain, matched] = ["auprc", "auprc_degree_matched"].map(|metric| lab.metric("shuffled", "stack", metric));
    println!("AUPRC with labels shuffled by degree: {plain:.3}, and degree-matched {matched:.3}");
    assert!(plain > 0.14 && (matched - 0.10).abs() < 0.025);
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn the_ensemble_beats_all_ten_methods() {
    let lab = lab();
    // Census genes among the top 50 new ones: the ensemble's, the best single method's, and those of degree alone.
    let hits = |cohort: &str, labels: &str| {
        let inputs = format!("--maf data/cohorts/{cohort}.maf.gz --labels data/labels/census_2020_{labels}.txt");
        lab.rank(&format!("--recipe ensemble {ENSEMBLE} {inputs} --later-labels {CENSUS}"), "run");
        assert!(lab.metric("run", "decorate", "auroc") > 0.8);
        let hits = |model: &str| lab.metric("run", model, "later_top50_hits");
        let methods = "burden oncodrivefm oncodriveclust activedriver simon netbox memo dendrix fln flnp".split(' ');
        let best = methods.map(|method| hits(&format!("{method}-ranking"))).fold(0.0, f64::max);
        (hits("decorate"), best, hits("degree-ranking"))
    };
    for (cohort, labels) in [("gdc/BRCA", "breast"), ("firehose/OV", "ovarian")] {
        let (ensemble, best, degree) = hits(cohort, labels);
        assert!(ensemble > best && ensemble > degree, "{cohort}: {ensemble}, {best}, {degree}");
    }
}

#[test]
#[ignore = "needs ONCOPROP_DATA"]
fn the_ensemble_learns_nothing_from_random_labels() {
    let lab = lab();
    lab.write("once.toml", "extends = 'ensemble'\n[protocol]\nkind = 'balanced'\ndraws = 1");
    // The negatives come from the same genes as the labels, so that nothing tells the two apart.
    let flags = "--recipe once.toml --maf data/cohorts/firehose/OV.maf.gz --labels random.txt --genes data/labels/paper_genes.txt";
    let areas = (0..20).map(|seed| {
        random_labels(&lab, 37, seed);
        lab.rank(&format!("{ENSEMBLE} {flags} --seed {seed}"), "run");
        lab.metric("run", "decorate", "auroc")
    });
    let (mean, sd) = mean_and_sd(&areas.collect::<Vec<_>>());
    println!("AUROC with random labels: mean {mean:.3}, sd {sd:.3}");
    assert!((mean - 0.5).abs() < 0.06, "{mean}");
}
