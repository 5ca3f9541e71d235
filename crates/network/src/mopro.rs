//! Moment propagation: the moments of the scores around each gene, averaged over its neighbours again and again.

mod moments;
mod shells;

use pulp::Arch;
use rayon::prelude::*;

use crate::{Error, Graph};
use moments::{Moments, Score};
use shells::{HubRows, Walker};

pub const MOST_HOPS: usize = 8;
pub const MOST_STEPS: usize = 32;
/// Genes times columns: 8 GB of results.
pub const MOST_CELLS: usize = 1_000_000_000;

/// Genes in one piece of parallel work.
const CHUNK: usize = 64;
const MOMENT_NAMES: [&str; 4] = ["mean", "sd", "skew", "kurt"];

/// How the weights of the shortest paths to a gene combine into the factor on its score.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathRule {
    None,
    Max,
    Mean,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Options {
    /// 0 gives propagation only.
    pub hops: usize,
    /// 0 gives moments only.
    pub steps: usize,
    pub path: PathRule,
}

impl Default for Options {
    fn default() -> Self {
        Self { hops: 2, steps: 3, path: PathRule::None }
    }
}

impl Options {
    pub fn check(&self) -> Result<(), Error> {
        if self.hops > MOST_HOPS || self.steps > MOST_STEPS { Err(Error::Reach) } else { Ok(()) }
    }

    /// The names of the columns that [`embed`] gives for scores of these names.
    pub fn column_names(&self, scores: &[impl AsRef<str>]) -> Vec<String> {
        let shells = (1..=self.hops).flat_map(|k| MOMENT_NAMES.map(|moment| format!("{moment}_k{k}")));
        let layer: Vec<String> = std::iter::once("score".into()).chain(shells).collect();
        let mut names = Vec::new();
        for score in scores {
            let prefix = if scores.len() > 1 { format!("{}_", score.as_ref()) } else { String::new() };
            for t in 0..=self.steps {
                names.extend(layer.iter().map(|column| format!("{prefix}{column}_t{t}")));
            }
        }
        names
    }
}

/// Embeds each score, given for the graph's genes in order. NaN is a missing score: it is left out of every shell and
/// average, and stays NaN in the `score` columns until a neighbour supplies a value.
pub fn embed(
    graph: &Graph,
    scores: &[Vec<f64>],
    options: Options,
    cancelled: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<Vec<f64>>, Error> {
    embed_on(Arch::new(), graph, scores, options, cancelled)
}

fn embed_on(
    arch: Arch,
    graph: &Graph,
    scores: &[Vec<f64>],
    options: Options,
    cancelled: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<Vec<f64>>, Error> {
    options.check()?;
    let Options { hops, steps, .. } = options;
    let columns = scores.len() * (1 + 4 * hops) * (1 + steps);
    if columns.saturating_mul(graph.len()) > MOST_CELLS {
        return Err(Error::TooLarge { genes: graph.len(), columns });
    }
    let shells = shell_moments(arch, graph, scores, options, cancelled)?;
    if !shells.as_flattened().iter().all(|x| x.is_finite()) {
        return Err(Error::Overflow);
    }

    let mut table = Vec::with_capacity(columns);
    for (index, score) in scores.iter().enumerate() {
        let mut own = score.clone();
        let shell = |k| shells.iter().skip(index * hops + k).step_by(scores.len() * hops).copied().collect();
        let mut blocks: Vec<Vec<Moments>> = (0..hops).map(shell).collect();
        for t in 0..=steps {
            if cancelled() {
                return Err(Error::Cancelled);
            }
            if t > 0 {
                // The mean of the known scores is the mean with gaps as 0, over the share that is known.
                let known: Vec<_> = own.iter().map(|&x| if x.is_nan() { [0.0, 0.0] } else { [x, 1.0] }).collect();
                own = neighbour_means(graph, &known).iter().map(|[sum, share]| sum / share).collect();
                blocks = blocks.iter().map(|block| neighbour_means(graph, block)).collect();
            }
            table.push(own.clone());
            for block in &blocks {
                table.extend((0..4).map(|moment| block.iter().map(|row| row[moment]).collect()));
            }
        }
    }
    Ok(table)
}

/// The moments of every shell, by gene, then score, then hop.
fn shell_moments(
    arch: Arch,
    graph: &Graph,
    scores: &[Vec<f64>],
    Options { hops, path, .. }: Options,
    cancelled: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<Moments>, Error> {
    let width = scores.len() * hops;
    let mut table = vec![Moments::default(); graph.len() * width];
    if table.is_empty() {
        return Ok(table);
    }
    let scores: Vec<Score> = scores.iter().map(|values| Score::new(values)).collect();
    let hubs = HubRows::new(graph);
    table.par_chunks_mut(CHUNK * width).enumerate().try_for_each_init(
        || (Walker::new(arch, graph, &hubs, path), Vec::new()),
        |(walker, buffer), (chunk, rows)| {
            for (gene, row) in (chunk * CHUNK..).zip(rows.chunks_mut(width)) {
                walker.start(gene);
                for k in 0..hops {
                    let shell = walker.advance(k + 1 == hops);
                    for (index, score) in scores.iter().enumerate() {
                        row[index * hops + k] = score.moments(arch, &shell, buffer);
                    }
                }
            }
            if cancelled() { Err(Error::Cancelled) } else { Ok(()) }
        },
    )?;
    Ok(table)
}

fn neighbour_means<const N: usize>(graph: &Graph, rows: &[[f64; N]]) -> Vec<[f64; N]> {
    let mean = |gene| {
        let add = |sum: [f64; N], &other: &u32| std::array::from_fn(|i| sum[i] + rows[other as usize][i]);
        graph.neighbours(gene).iter().fold([0.0; N], add).map(|sum| sum / graph.degree(gene) as f64)
    };
    (0..graph.len()).into_par_iter().with_min_len(4 * CHUNK).map(mean).collect()
}

#[cfg(test)]
mod tests;
