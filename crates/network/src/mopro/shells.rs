//! Finds the genes at exactly k hops from a gene, with the weight of the way there.

use pulp::{Arch, Simd, WithSimd};

use super::PathRule;
use crate::Graph;

/// A gene gets a bitset when that takes at most this many words for each edge, which keeps memory linear in the edges.
const WORDS_PER_EDGE: usize = 8;
/// An unweighted shell stays a bitset when it holds at least one gene in this many.
const DENSE: usize = 16;

pub enum Shell<'a> {
    /// One bit for each gene of the graph.
    Dense {
        bits: &'a [u64],
    },
    Listed(&'a [Member]),
}

#[derive(Clone, Copy)]
pub struct Member {
    pub gene: u32,
    /// The greatest weight of a shortest path or, under the mean rule, the sum over all of them.
    total: f64,
    /// The number of shortest paths under the mean rule, and otherwise 1.
    paths: f64,
}

impl Member {
    pub fn weight(&self) -> f64 {
        self.total / self.paths
    }
}

/// The neighbours of well-connected genes as bitsets, which merge far faster than lists.
pub struct HubRows(Vec<Option<Box<[u64]>>>);

impl HubRows {
    pub fn new(graph: &Graph) -> Self {
        let words = graph.len().div_ceil(64);
        let row = |gene| {
            (graph.degree(gene) * WORDS_PER_EDGE >= words).then(|| {
                let mut bits = vec![0; words].into_boxed_slice();
                graph.neighbours(gene).iter().for_each(|&other| insert(&mut bits, other));
                bits
            })
        };
        Self((0..graph.len()).map(row).collect())
    }
}

#[inline(always)]
pub fn insert(bits: &mut [u64], gene: u32) {
    bits[gene as usize / 64] |= 1 << (gene % 64);
}

/// A breadth-first search that gives one shell at a time and reuses its memory for the next gene.
pub struct Walker<'a> {
    arch: Arch,
    graph: &'a Graph,
    hubs: &'a HubRows,
    path: PathRule,
    seen: Vec<u64>,
    shell: Vec<u64>,
    /// Every gene reached so far, shell by shell; the latest shell starts at `frontier`.
    members: Vec<Member>,
    frontier: usize,
    /// `total` and `paths` by gene while a shell is being weighed, and zero between shells.
    ways: Vec<[f64; 2]>,
}

impl<'a> Walker<'a> {
    pub fn new(arch: Arch, graph: &'a Graph, hubs: &'a HubRows, path: PathRule) -> Self {
        let bits = vec![0; graph.len().div_ceil(64)];
        let ways = vec![[0.0; 2]; if path == PathRule::None { 0 } else { graph.len() }];
        Self { arch, graph, hubs, path, seen: bits.clone(), shell: bits, members: Vec::new(), frontier: 0, ways }
    }

    pub fn start(&mut self, gene: usize) {
        self.seen.fill(0);
        insert(&mut self.seen, gene as u32);
        self.members.clear();
        self.members.push(Member { gene: gene as u32, total: 1.0, paths: 1.0 });
        self.frontier = 0;
    }

    /// The next shell. The `last` one need not be listed, since no search goes on from it.
    pub fn advance(&mut self, last: bool) -> Shell<'_> {
        let size = self.arch.dispatch(Expand(self));
        let dense = self.path == PathRule::None && size * DENSE >= self.graph.len();
        if self.path != PathRule::None {
            self.weigh();
        }
        if !(dense && last) {
            self.list();
        }
        if dense { Shell::Dense { bits: &self.shell } } else { Shell::Listed(&self.members[self.frontier..]) }
    }

    /// Extends the frontier's paths by one edge. Testing for genes already seen would cost more than undoing them.
    fn weigh(&mut self) {
        let (graph, ways) = (self.graph, &mut self.ways[..]);
        for from in &self.members[self.frontier..] {
            let edges = graph.edges(from.gene as usize);
            if self.path == PathRule::Max {
                edges.for_each(|(to, weight)| {
                    let (best, total) = (&mut ways[to][0], from.total * weight);
                    *best = if total > *best { total } else { *best };
                });
            } else {
                edges.for_each(|(to, weight)| {
                    let [total, paths] = ways[to];
                    ways[to] = [total + from.total * weight, paths + from.paths];
                });
            }
        }
        self.members.iter().for_each(|member| ways[member.gene as usize] = [0.0; 2]);
    }

    fn list(&mut self) {
        self.frontier = self.members.len();
        for (index, mut word) in self.shell.iter().copied().enumerate() {
            while word != 0 {
                let gene = index * 64 + word.trailing_zeros() as usize;
                word &= word - 1;
                let [total, paths] = self.ways.get_mut(gene).map_or([1.0; 2], std::mem::take);
                self.members.push(Member { gene: gene as u32, total, paths: paths.max(1.0) });
            }
        }
    }
}

/// Sets `shell` to the frontier's unseen neighbours, and counts them.
struct Expand<'w, 'a>(&'w mut Walker<'a>);

impl WithSimd for Expand<'_, '_> {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> usize {
        let Walker { graph, hubs, seen, shell, members, frontier, .. } = self.0;
        shell.fill(0);
        for member in &members[*frontier..] {
            if let Some(row) = &hubs.0[member.gene as usize] {
                for (word, &more) in shell.iter_mut().zip(row) {
                    *word |= more;
                }
            } else {
                for &other in graph.neighbours(member.gene as usize) {
                    insert(shell, other);
                }
            }
        }
        let mut size = 0;
        for (word, seen) in shell.iter_mut().zip(seen) {
            *word &= !*seen;
            *seen |= *word;
            size += word.count_ones() as usize;
        }
        size
    }
}
