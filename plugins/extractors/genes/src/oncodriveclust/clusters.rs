//! Finding and scoring the clusters of one gene.

use std::cmp::Reverse;

use oncoprop_stats::binomial_tail;

/// A mutation's weight falls by this factor with each residue from the peak.
#[allow(clippy::approx_constant, reason = "the original program has these digits, not the square root of 2")]
const DECAY: f64 = 1.4142;

pub struct Rules {
    pub gap: usize,
    pub seed_probability: f64,
}

pub struct Clustering {
    pub length: f64,
    pub mutations: usize,
    pub clusters: Vec<Cluster>,
    pub score: f64,
}

pub struct Cluster {
    pub start: usize,
    pub end: usize,
    pub peak: usize,
    pub mutations: usize,
    pub score: f64,
}

/// A mutated position.
#[derive(Clone, Copy)]
struct Spot {
    position: usize,
    count: usize,
}

impl Rules {
    pub fn apply(&self, mut positions: Vec<usize>, length: f64) -> Clustering {
        positions.sort_unstable();
        let mutations = positions.len();
        let runs = positions.chunk_by(|a, b| a == b);
        let spots: Vec<Spot> = runs.map(|run| Spot { position: run[0], count: run.len() }).collect();
        let at = |spot: usize| spots[spot].position;
        let near = |left: usize, right: usize| at(right) - at(left) <= self.gap;

        // The tail leaves out the threshold itself, as in the original program.
        let rare = |&count: &usize| binomial_tail(count + 1, mutations, 1.0 / length) <= self.seed_probability;
        let threshold = (2..mutations).find(rare).unwrap_or(2);
        let seeds: Vec<usize> = (0..spots.len()).filter(|&spot| spots[spot].count >= threshold).collect();
        let cores: Vec<_> = seeds.chunk_by(|&a, &b| near(a, b)).map(|core| (core[0], core[core.len() - 1])).collect();

        // A core grows as far as halfway to the next one.
        let halfways = cores.windows(2).map(|pair| (at(pair[0].1) + at(pair[1].0)) as f64 / 2.0);
        let limits: Vec<f64> = std::iter::once(0.0).chain(halfways).chain([length]).collect();
        let grow = |(&(mut first, mut last), limits): (&(usize, usize), &[f64])| {
            while first > 0 && near(first - 1, first) && at(first - 1) as f64 >= limits[0] {
                first -= 1;
            }
            while last + 1 < spots.len() && near(last, last + 1) && at(last + 1) as f64 <= limits[1] {
                last += 1;
            }
            Cluster::new(&spots[first..=last], mutations)
        };
        let clusters: Vec<Cluster> = cores.iter().zip(limits.windows(2)).map(grow).collect();
        let score = clusters.iter().fold(0.0, |sum, cluster| sum + cluster.score);
        Clustering { length, mutations, clusters, score }
    }
}

impl Cluster {
    fn new(spots: &[Spot], in_gene: usize) -> Self {
        let peak = spots.iter().min_by_key(|spot| Reverse(spot.count)).map_or(0, |spot| spot.position);
        let weight = |spot: &Spot| spot.count as f64 / in_gene as f64 / DECAY.powf(spot.position.abs_diff(peak) as f64);
        Self {
            start: spots[0].position,
            end: spots[spots.len() - 1].position,
            peak,
            mutations: spots.iter().map(|spot| spot.count).sum(),
            score: spots.iter().map(weight).sum(),
        }
    }
}
