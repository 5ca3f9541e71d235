//! A heavy-tailed network with pathways in it.

use std::collections::BTreeMap;
use std::fmt::Write;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::weighted::WeightedIndex;
use rand_pcg::Pcg64;

/// Each gene starts edges in proportion to a Pareto-distributed fame. The share `within` of them stay in its pathway,
/// and the others go to famous genes anywhere.
pub fn edge_list(genes: &[String], drivers: &[bool], pathways: &[Vec<usize>], within: f64, rng: &mut Pcg64) -> String {
    let mut fame =
        |&is_driver: &bool| (1.0 - rng.random::<f64>()).powf(-0.65).min(200.0) * if is_driver { 1.5 } else { 1.0 };
    let fame: Vec<f64> = drivers.iter().map(&mut fame).collect();
    let mut edges = BTreeMap::new();
    if let Ok(by_fame) = WeightedIndex::new(&fame) {
        for (&gene, pathway) in pathways.iter().flat_map(|pathway| pathway.iter().map(move |gene| (gene, pathway))) {
            for _ in 0..(4.0 * fame[gene]) as usize {
                let near = pathway.choose(rng).copied().filter(|_| rng.random_bool(within));
                let other = near.unwrap_or_else(|| rng.sample(&by_fame));
                let weight: f64 = if near.is_some() { rng.random_range(0.4..1.0) } else { rng.random_range(0.1..0.7) };
                edges.extend((other != gene).then_some(((gene.min(other), gene.max(other)), weight)));
            }
        }
    }
    edges.into_iter().fold("gene_a\tgene_b\tweight\n".to_owned(), |mut text, ((a, b), weight)| {
        _ = writeln!(text, "{}\t{}\t{weight:.3}", genes[a], genes[b]);
        text
    })
}
