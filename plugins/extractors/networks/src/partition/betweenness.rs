//! Girvan and Newman's method: cut the edge that most shortest paths use, again and again.

use oncoprop_network::Graph;
use oncoprop_plugin::{Host, Result};

use super::Partition;

/// Values that differ by less than this share are equal but for rounding.
const TIE: f64 = 1e-10;

/// The components with the highest modularity on the way, the earliest on a tie. Paths ignore weights.
pub fn by_betweenness(graph: &Graph, host: &Host) -> Result<Partition> {
    let ends = super::edges(graph);
    let mut paths = Paths::new(graph.len(), &ends);
    let mut left: Vec<usize> = (0..ends.len()).collect();
    let mut best = Partition::components(graph.len(), ends.iter().copied());
    let mut best_modularity = best.modularity(graph);
    (0..graph.len()).for_each(|gene| paths.count_from(gene));

    while !left.is_empty() {
        host.check_cancelled()?;
        let highest = left.iter().map(|&edge| paths.betweenness[edge]).fold(0.0, f64::max);
        let first = left.iter().position(|&edge| paths.betweenness[edge] >= highest * (1.0 - TIE));
        let (a, b) = ends[left.remove(first.unwrap_or(0))];
        paths.cut(a, b);

        let parts = Partition::components(graph.len(), left.iter().map(|&edge| ends[edge]));
        if parts.0[a] != parts.0[b] {
            let (inside, expected) = parts.shares(graph);
            if inside - expected > best_modularity + TIE {
                (best, best_modularity) = (parts.clone(), inside - expected);
            } else if inside <= best_modularity {
                // Further cuts only lower the share inside modules, which bounds the modularity.
                break;
            }
        }
        // Paths in other components are as they were.
        let touched = |gene: usize| parts.0[gene] == parts.0[a] || parts.0[gene] == parts.0[b];
        left.iter().filter(|&&edge| touched(ends[edge].0)).for_each(|&edge| paths.betweenness[edge] = 0.0);
        (0..graph.len()).filter(|&gene| touched(gene)).for_each(|gene| paths.count_from(gene));
    }
    Ok(best)
}

/// Brandes's counting of shortest paths, on a graph that loses edges.
struct Paths {
    /// Each gene's neighbours, with the number of the edge.
    rows: Vec<Vec<(u32, u32)>>,
    betweenness: Vec<f64>,
    // The rest is scratch space for one source.
    visits: Vec<Visit>,
    queue: Vec<u32>,
    /// The edges that lead away from the source, nearest first, as from, to and edge.
    steps: Vec<(u32, u32, u32)>,
}

#[derive(Clone, Copy)]
struct Visit {
    distance: u32,
    paths: f64,
    dependency: f64,
}

const UNSEEN: Visit = Visit { distance: u32::MAX, paths: 0.0, dependency: 0.0 };

impl Paths {
    fn new(genes: usize, ends: &[(usize, usize)]) -> Self {
        let mut rows = vec![Vec::new(); genes];
        for (&(a, b), edge) in ends.iter().zip(0..) {
            rows[a].push((b as u32, edge));
            rows[b].push((a as u32, edge));
        }
        Self { rows, betweenness: vec![0.0; ends.len()], visits: vec![UNSEEN; genes], queue: vec![], steps: vec![] }
    }

    fn cut(&mut self, a: usize, b: usize) {
        self.rows[a].retain(|&(to, _)| to as usize != b);
        self.rows[b].retain(|&(to, _)| to as usize != a);
    }

    /// Adds the paths that start at `source` to the betweenness of their edges.
    fn count_from(&mut self, source: usize) {
        let Self { rows, betweenness, visits, queue, steps } = self;
        visits[source] = Visit { distance: 0, paths: 1.0, dependency: 0.0 };
        queue.push(source as u32);
        let mut next = 0;
        while let Some(&from) = queue.get(next) {
            next += 1;
            let Visit { distance, paths, .. } = visits[from as usize];
            for &(to, edge) in &rows[from as usize] {
                let visit = &mut visits[to as usize];
                if visit.distance > distance {
                    if visit.distance == UNSEEN.distance {
                        visit.distance = distance + 1;
                        queue.push(to);
                    }
                    visit.paths += paths;
                    steps.push((from, to, edge));
                }
            }
        }
        for (from, to, edge) in steps.drain(..).rev() {
            let to = visits[to as usize];
            let from = &mut visits[from as usize];
            let flow = from.paths * (1.0 + to.dependency) / to.paths;
            from.dependency += flow;
            betweenness[edge as usize] += flow;
        }
        queue.drain(..).for_each(|gene| visits[gene as usize] = UNSEEN);
    }
}
