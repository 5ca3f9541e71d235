//! The sets of candidates that are worth testing. Genes are numbered as in the event matrix.

use std::cmp::Reverse;

use oncoprop_network::Graph;
use petgraph::graph::UnGraph;

use crate::events::{Events, Patients};

pub struct Pair {
    pub a: usize,
    pub b: usize,
    pub jaccard: f64,
}

/// The pairs whose neighbourhoods, each with its own gene, overlap enough.
pub fn similar_pairs(graph: &Graph, events: &Events, threshold: f64) -> Vec<Pair> {
    let genes: Vec<_> = events.genes.iter().enumerate().filter_map(|(i, name)| Some((i, graph.find(name)?))).collect();
    let neighbourhood = |gene: usize| graph.neighbours(gene).iter().map(|&to| to as usize).chain([gene]);
    let (mut pairs, mut near) = (Vec::new(), vec![usize::MAX; graph.len()]);
    for (i, &(a, first)) in genes.iter().enumerate() {
        neighbourhood(first).for_each(|gene| near[gene] = a);
        for &(b, second) in &genes[i + 1..] {
            let shared = neighbourhood(second).filter(|&gene| near[gene] == a).count();
            let jaccard = shared as f64 / (graph.degree(first) + graph.degree(second) + 2 - shared) as f64;
            if jaccard >= threshold {
                pairs.push(Pair { a, b, jaccard });
            }
        }
    }
    pairs
}

/// The maximal cliques of two genes or more, sorted within and between.
pub fn maximal(pairs: &[Pair]) -> Vec<Vec<usize>> {
    let graph = UnGraph::<(), ()>::from_edges(pairs.iter().map(|pair| (pair.a as u32, pair.b as u32)));
    let cliques = petgraph::algo::maximal_cliques(&graph).into_iter().filter(|clique| clique.len() >= 2);
    let mut cliques: Vec<Vec<_>> = cliques.map(|clique| clique.iter().map(|node| node.index()).collect()).collect();
    cliques.iter_mut().for_each(|clique| clique.sort_unstable());
    cliques.sort_unstable();
    cliques
}

/// From the most often mutated gene down, keeps those whose patients are mostly not yet covered.
pub fn prune(events: &Events, clique: &[usize]) -> Vec<usize> {
    let (mut genes, mut covered) = (clique.to_vec(), Patients::none(events.patients));
    genes.sort_by_cached_key(|&gene| Reverse(events.rows[gene].count()));
    genes.retain(|&gene| {
        let row = &events.rows[gene];
        let adds = 2 * row.count_outside(&covered) > row.count();
        if adds {
            covered.add(row);
        }
        adds
    });
    genes.sort_unstable();
    genes
}

/// A module of three genes or more, less the gene with the fewest patients of its own.
pub fn without_weakest(events: &Events, module: &[usize]) -> Option<Vec<usize>> {
    let others = |gene: usize| module.iter().copied().filter(move |&other| other != gene);
    let weakest = module.iter().min_by_key(|&&gene| events.rows[gene].count_outside(&events.covered(others(gene))))?;
    (module.len() > 2).then(|| others(*weakest).collect())
}
