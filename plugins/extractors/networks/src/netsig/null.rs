//! NetSig's null: each neighbour gives way to a random gene of about its degree, and no gene is drawn twice.

use std::ops::Range;

use oncoprop_network::Graph;
use rand::Rng;

use crate::random::{self, Random};

const MIN_BIN: usize = 20;
/// Blind tries at a bin before its unused genes are counted.
const TRIES: usize = 8;

/// The genes in rising order of degree, which makes each bin a range of places.
pub struct Pool {
    /// By place.
    evidence: Vec<u64>,
    /// By gene.
    places: Vec<u32>,
    /// By gene: the rank of its degree among the degrees that occur.
    classes: Vec<u32>,
    /// By class: the bins of all classes, from the nearest degree outwards.
    routes: Vec<Vec<Range<u32>>>,
}

impl Pool {
    pub fn new(graph: &Graph, evidence: &[u64], match_degree: bool) -> Self {
        let degree = |gene: usize| if match_degree { graph.degree(gene) } else { 0 };
        let mut order: Vec<usize> = (0..graph.len()).collect();
        order.sort_by_key(|&gene| degree(gene));
        let (mut places, mut classes) = (vec![0; graph.len()], vec![0; graph.len()]);
        let (mut spans, mut place) = (Vec::new(), 0);
        for genes in order.chunk_by(|&a, &b| degree(a) == degree(b)) {
            for (&gene, place) in genes.iter().zip(place..) {
                (places[gene], classes[gene]) = (place, spans.len() as u32);
            }
            spans.push((degree(genes[0]), place..place + genes.len() as u32));
            place += genes.len() as u32;
        }

        // Degrees d, d + 1, d − 1, d + 2 and so on.
        let outwards = |class: usize| {
            let (own, mut others) = (spans[class].0, Vec::from_iter(0..spans.len()));
            others.sort_by_key(|&other| (spans[other].0.abs_diff(own), other < class));
            others
        };
        let outwards: Vec<_> = (0..spans.len()).map(outwards).collect();
        let widen = |bin: Range<u32>, &class: &usize| {
            let more = &spans[class].1;
            if bin.len() < MIN_BIN { bin.start.min(more.start)..bin.end.max(more.end) } else { bin }
        };
        let bins: Vec<_> =
            outwards.iter().map(|classes| classes.iter().fold(spans[classes[0]].1.clone(), widen)).collect();
        let routes =
            outwards.iter().map(|classes| classes.iter().map(|&class| bins[class].clone()).collect()).collect();
        Self { evidence: order.iter().map(|&gene| evidence[gene]).collect(), places, classes, routes }
    }

    /// Draws that replace `neighbours` and never take a gene of `barred`.
    pub fn sampler(&self, neighbours: &[u32], barred: impl Iterator<Item = u32>, random: Random) -> Sampler<'_> {
        let mut classes: Vec<_> = neighbours.iter().map(|&gene| self.classes[gene as usize]).collect();
        classes.sort_unstable();
        let groups = classes.chunk_by(|a, b| a == b).map(|group| (&self.routes[group[0] as usize][..], group.len()));
        let mut used = vec![0; self.evidence.len()];
        barred.for_each(|gene| used[self.places[gene as usize] as usize] = u32::MAX);
        Sampler { evidence: &self.evidence, groups: groups.collect(), used, draw: 0, random }
    }
}

pub struct Sampler<'a> {
    evidence: &'a [u64],
    /// For each degree among the neighbours, its route and how many have it.
    groups: Vec<(&'a [Range<u32>], usize)>,
    /// By place: the last draw that took the gene.
    used: Vec<u32>,
    draw: u32,
    random: Random,
}

impl Sampler<'_> {
    /// Passes the statistics of `count` more draws to `tally`.
    pub fn draw(&mut self, count: usize, mut tally: impl FnMut(u64)) {
        let mut random = self.random.clone();
        for _ in 0..count {
            self.draw += 1;
            let mut sum = 0;
            for &(route, size) in &self.groups {
                // One gene from each bin in turn. A small network can need several rounds, or run out.
                let mut missing = size;
                'group: loop {
                    let before = missing;
                    for bin in route {
                        let used = &mut self.used[bin.start as usize..bin.end as usize];
                        if let Some(i) = pick(used, self.draw, &mut random) {
                            used[i] = self.draw;
                            sum += self.evidence[bin.start as usize + i];
                            missing -= 1;
                            if missing == 0 {
                                break 'group;
                            }
                        }
                    }
                    if missing == before {
                        break;
                    }
                }
            }
            tally(sum);
        }
        self.random = random;
    }
}

/// A uniformly chosen gene of the bin that this draw may still take.
#[inline]
fn pick(used: &[u32], draw: u32, random: &mut Random) -> Option<usize> {
    for _ in 0..TRIES {
        let i = random::below(random.next_u32(), used.len());
        if used[i] < draw {
            return Some(i);
        }
    }
    let free = used.iter().filter(|&&last| last < draw).count();
    if free == 0 {
        return None;
    }
    (0..used.len()).filter(|&i| used[i] < draw).nth(random::below(random.next_u32(), free))
}
