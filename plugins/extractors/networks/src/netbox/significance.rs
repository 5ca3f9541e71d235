//! netboxr's two tests: is the graph larger than random genes give, and more modular than its degrees explain?

use foldhash::HashSet;
use oncoprop_network::Graph;
use oncoprop_plugin::{Error, Host, Result};
use oncoprop_stats::mean_and_sd;
use rand::RngExt;
use statrs::distribution::{ContinuousCDF, Normal};

use super::NetBox;
use crate::partition::{self, Partition};
use crate::random::{self, Random};

const SWAPS_PER_GENE: usize = 10;

/// The named figures of both tests.
pub fn test(
    netbox: &NetBox,
    graph: &Graph,
    modularity: f64,
    seed: u64,
    host: &Host,
) -> Result<[(&'static str, f64); 6]> {
    let rounds = host.parallel_map(netbox.rounds, |round| {
        let mut random = random::stream(seed, round);
        let genes = rand::seq::index::sample(&mut random, netbox.links.graph().len(), netbox.altered.len());
        let size = largest_component(&netbox.connect(&genes.into_vec())?.1);
        let rewired = rewire(graph, &mut random)?;
        Ok((size, netbox.divide(&rewired, host)?.modularity(&rewired)))
    })?;
    let (sizes, modularities): (Vec<_>, Vec<_>) = rounds.into_iter().unzip();

    let observed = largest_component(graph);
    let global = |i: usize| random::p_value(sizes.iter().filter(|size| size[i] >= observed[i]).count(), sizes.len());
    let (mean, sd) = mean_and_sd(&modularities);
    let sd = sd * (netbox.rounds as f64 / (netbox.rounds - 1) as f64).sqrt();
    // A graph that no swap changes has no spread, but for rounding.
    let z = (sd > 1e-12).then(|| (modularity - mean) / sd);
    Ok([
        ("p_genes", global(0)),
        ("p_edges", global(1)),
        ("null_modularity", mean),
        ("null_sd", sd),
        ("z", z.unwrap_or(f64::NAN)),
        ("p_modularity", z.map_or(f64::NAN, |z| Normal::standard().sf(z))),
    ])
}

/// Its numbers of genes and of edges.
fn largest_component(graph: &Graph) -> [usize; 2] {
    let components = Partition::components(graph.len(), partition::edges(graph)).modules();
    components.first().map_or([0, 0], |genes| [genes.len(), genes.iter().map(|&g| graph.degree(g)).sum::<usize>() / 2])
}

/// Swaps the ends of random pairs of edges, unless that gives a loop or an edge that is there already.
fn rewire(graph: &Graph, random: &mut Random) -> Result<Graph> {
    let mut edges = partition::edges(graph);
    let mut present: HashSet<_> = edges.iter().copied().collect();
    for _ in 0..SWAPS_PER_GENE * graph.len() {
        let (i, j) = (random.random_range(0..edges.len()), random.random_range(0..edges.len()));
        let ((a, b), (c, d)) = (edges[i], edges[j]);
        let (c, d) = if random.random() { (c, d) } else { (d, c) };
        let new = [(a.min(d), a.max(d)), (c.min(b), c.max(b))];
        if new.iter().all(|edge| edge.0 != edge.1 && !present.contains(edge)) {
            for (slot, edge) in [i, j].into_iter().zip(new) {
                present.remove(&std::mem::replace(&mut edges[slot], edge));
                present.insert(edge);
            }
        }
    }
    let names = graph.genes();
    Graph::from_edges(edges.iter().map(|&(a, b)| (&*names[a], &*names[b], 1.0)), |_| true).map_err(Error::failed)
}
