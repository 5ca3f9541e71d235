//! Subgraphs, and their division into modules.

mod betweenness;
mod greedy;

pub use betweenness::by_betweenness;
pub use greedy::by_merging;
use oncoprop_network::Graph;
use oncoprop_plugin::{Error, Result};
use petgraph::unionfind::UnionFind;

/// The edges among `genes`. `weigh` gives each a new weight, where 0 drops it.
/// Genes that are left without an edge are dropped too.
pub fn subgraph(graph: &Graph, genes: &[usize], weigh: impl Fn(f64) -> f64) -> Result<Graph> {
    let mut inside = vec![false; graph.len()];
    genes.iter().for_each(|&gene| inside[gene] = true);
    let (mut edges, names) = (Vec::new(), graph.genes());
    for &a in genes {
        let later = graph.edges(a).filter(|&(b, _)| inside[b] && a < b);
        edges.extend(later.map(|(b, weight)| (names[a].as_str(), names[b].as_str(), weigh(weight))));
    }
    Graph::from_edges(edges, |_| true).map_err(Error::failed)
}

/// Each edge once, in the order of its genes' names.
pub fn edges(graph: &Graph) -> Vec<(usize, usize)> {
    (0..graph.len()).flat_map(|a| graph.edges(a).filter(move |&(b, _)| a < b).map(move |(b, _)| (a, b))).collect()
}

/// For each gene, a label that it shares with the rest of its module. Labels are below the number of genes.
#[derive(Clone)]
pub struct Partition(pub Vec<usize>);

impl Partition {
    /// The connected components.
    pub fn components(genes: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut sets = UnionFind::new(genes);
        for (a, b) in edges {
            sets.union(a, b);
        }
        Self(sets.into_labeling())
    }

    /// Each module's genes, largest module first and then by name.
    pub fn modules(&self) -> Vec<Vec<usize>> {
        let mut modules = vec![Vec::new(); self.0.len()];
        self.0.iter().enumerate().for_each(|(gene, &label)| modules[label].push(gene));
        modules.retain(|module| !module.is_empty());
        modules.sort_unstable_by_key(|module| (std::cmp::Reverse(module.len()), module[0]));
        modules
    }

    /// As [`Self::modules`], with the genes' names.
    pub fn named_modules<'a>(&self, graph: &'a Graph) -> Vec<Vec<&'a str>> {
        self.modules().iter().map(|genes| genes.iter().map(|&gene| graph.genes()[gene].as_str()).collect()).collect()
    }

    /// Newman's Q. It is NaN for a graph without edges.
    pub fn modularity(&self, graph: &Graph) -> f64 {
        let (inside, expected) = self.shares(graph);
        inside - expected
    }

    /// The share of the weight that lies inside modules, and the share that chance would put there.
    fn shares(&self, graph: &Graph) -> (f64, f64) {
        let (mut inside, mut strengths) = (0.0, vec![0.0; graph.len()]);
        for (gene, &label) in self.0.iter().enumerate() {
            for (to, weight) in graph.edges(gene) {
                strengths[label] += weight;
                inside += if self.0[to] == label { weight } else { 0.0 };
            }
        }
        let total: f64 = strengths.iter().sum();
        (inside / total, strengths.iter().map(|strength| (strength / total).powi(2)).sum())
    }
}
