//! Simulated studies with planted drivers. No gene here is real.

pub mod cohort;
mod network;

use std::fmt::Write;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// One gene in this many is a driver.
const GENES_PER_DRIVER: usize = 20;
/// The share of the drivers that the label list reveals.
const KNOWN: f64 = 0.6;
const PATHWAY_SIZE: usize = 25;

pub struct Study {
    pub genes: Vec<String>,
    pub drivers: Vec<bool>,
    /// Names and texts: `network.tsv`, `functional_network.tsv`, `scores.tsv`, `pathways.gmt`, `known_drivers.txt`
    /// and `planted_drivers.txt`.
    pub files: Vec<(String, String)>,
}

/// Drivers gather in a few pathways, are a little better connected than other genes, and often have small P-values.
pub fn study(genes: usize, seed: u64) -> Study {
    let mut rng = Pcg64::seed_from_u64(seed);
    let names: Vec<String> = (1..=genes).map(|number| format!("SIM{number:04}")).collect();
    let pathway_count = genes.div_ceil(PATHWAY_SIZE);
    let pathway_of: Vec<usize> = (0..genes).map(|_| rng.random_range(0..pathway_count)).collect();
    let risk = |&gene: &usize| if pathway_of[gene].is_multiple_of(12) { 60.0 } else { 1.0 };
    let mut drivers = vec![false; genes];
    let all: Vec<usize> = (0..genes).collect();
    let chosen = all.sample_weighted(&mut rng, genes / GENES_PER_DRIVER, risk).into_iter().flatten();
    chosen.for_each(|&gene| drivers[gene] = true);

    let mut pathways = vec![Vec::new(); pathway_count];
    all.iter().for_each(|&gene| pathways[pathway_of[gene]].push(gene));
    let (mut scores, mut known, mut planted, mut sets) =
        ("gene\tp\n".to_owned(), String::new(), String::new(), String::new());
    for (name, &is_driver) in names.iter().zip(&drivers) {
        // A third of the drivers are too rarely mutated to show at all, so only the network can find them.
        let strength = if is_driver && rng.random_bool(0.67) { rng.random_range(3.0..12.0) } else { 1.0 };
        _ = writeln!(scores, "{name}\t{:.4e}", rng.random::<f64>().powf(strength));
        if is_driver {
            _ = writeln!(planted, "{name}");
        }
        if is_driver && rng.random_bool(KNOWN) {
            _ = writeln!(known, "{name}");
        }
    }
    for (number, members) in (1..).zip(&pathways) {
        let members: Vec<&str> = members.iter().map(|&gene| names[gene].as_str()).collect();
        _ = writeln!(sets, "Pathway {number}\tsimulated\t{}", members.join("\t"));
    }
    let mut network = |within| network::edge_list(&names, &drivers, &pathways, within, &mut rng);
    let files = [
        ("network.tsv", network(0.7)),
        ("functional_network.tsv", network(0.8)),
        ("scores.tsv", scores),
        ("pathways.gmt", sets),
        ("known_drivers.txt", known),
        ("planted_drivers.txt", planted),
    ];
    Study { genes: names, drivers, files: files.map(|(name, text)| (name.to_owned(), text)).into() }
}
