//! Clauset, Newman and Moore's method: merge the two modules that raise the modularity most, while any do.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use oncoprop_network::Graph;

use super::Partition;

/// Ties go to the pair with the first names.
///
/// A pair's gain changes only when one of the two merges. So it is enough that each module offers its best merger
/// when it is formed, and offers again if that partner is gone by the time the offer leads.
pub fn by_merging(graph: &Graph) -> Partition {
    let mut modules = Modules::new(graph);
    let mut offers: BinaryHeap<Offer> = (0..graph.len()).filter_map(|gene| modules.offer(gene)).collect();
    while let Some(Offer { from, to, .. }) = offers.pop() {
        if !modules.is_current(from) {
            continue;
        }
        let module = if modules.is_current(to) { modules.merge(from.0, to.0) } else { from.0 };
        offers.extend(modules.offer(module));
    }
    Partition(modules.labels)
}

/// A module as it once was: its first gene and its size.
type Version = (usize, usize);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    /// The bits of a positive number, which sort as the number does.
    gain: u64,
    pair: Reverse<(usize, usize)>,
    from: Version,
    to: Version,
}

/// A module goes by the number of its first gene.
struct Modules {
    labels: Vec<usize>,
    members: Vec<Vec<usize>>,
    /// The weights that lead out of each module, each with a gene of the module at the far end.
    rows: Vec<Vec<(usize, f64)>>,
    strengths: Vec<f64>,
    total: f64,
    /// Scratch space, all 0 between calls.
    sums: Vec<f64>,
}

impl Modules {
    fn new(graph: &Graph) -> Self {
        let genes = || 0..graph.len();
        let strengths: Vec<f64> = genes().map(|gene| graph.weights(gene).iter().sum()).collect();
        Self {
            labels: genes().collect(),
            members: genes().map(|gene| vec![gene]).collect(),
            rows: genes().map(|gene| graph.edges(gene).collect()).collect(),
            total: strengths.iter().sum(),
            strengths,
            sums: vec![0.0; graph.len()],
        }
    }

    fn version(&self, module: usize) -> Version {
        (module, self.members[module].len())
    }

    fn is_current(&self, version: Version) -> bool {
        self.version(version.0) == version
    }

    fn merge(&mut self, a: usize, b: usize) -> usize {
        let (kept, gone) = (a.min(b), a.max(b));
        let (members, row) = (std::mem::take(&mut self.members[gone]), std::mem::take(&mut self.rows[gone]));
        members.iter().for_each(|&gene| self.labels[gene] = kept);
        self.members[kept].extend(members);
        self.rows[kept].extend(row);
        self.strengths[kept] += self.strengths[gone];
        kept
    }

    /// The module's best merger, if one gains anything. Its row is cut down to one entry for each neighbour.
    fn offer(&mut self, module: usize) -> Option<Offer> {
        let Self { labels, rows, strengths, total, sums, .. } = self;
        rows[module].retain_mut(|(to, weight)| {
            *to = labels[*to];
            let is_first = sums[*to] == 0.0;
            sums[*to] += *weight;
            is_first
        });
        let mut best = (0.0, module);
        for (to, weight) in &mut rows[module] {
            *weight = std::mem::take(&mut sums[*to]);
            // The gain in modularity, times half the square of the total. Whole weights thus tie exactly.
            let gain = *weight * *total - strengths[module] * strengths[*to];
            if *to != module && (gain > best.0 || (gain == best.0 && *to < best.1)) {
                best = (gain, *to);
            }
        }
        let (gain, to) = best;
        (gain > 0.0).then(|| Offer {
            gain: gain.to_bits(),
            pair: Reverse((module.min(to), module.max(to))),
            from: self.version(module),
            to: self.version(to),
        })
    }
}
