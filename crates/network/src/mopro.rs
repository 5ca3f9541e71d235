//! Moment propagation: the moments of the scores around each gene, averaged over its neighbours again and again.
//!
//! A shell holds the genes at exactly k hops, and is found once however many scores there are. Nothing is stored for a
//! pair of genes. Two weighted hops take time in proportion to the sum of the squared degrees, and more take up to
//! genes × edges. Every sum has a fixed order, so the result has the same bits at any number of threads.

mod lanes;
mod moments;
mod propagation;
mod scores;
mod search;
mod table;
mod unweighted;
mod weighted;

use pulp::Arch;
use rayon::prelude::*;

use crate::{Error, Graph};
use lanes::{LANES, Panel};
use moments::Moments;
pub use table::embed_tables;
use weighted::{Heaviest, Mean};

pub const MOST_HOPS: usize = 8;
pub const MOST_STEPS: usize = 32;
/// Genes times columns: 8 GB of results.
pub const MOST_CELLS: usize = 1_000_000_000;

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

/// What one column of an embedding holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Column {
    /// The position of the score.
    pub score: usize,
    /// The shell that it describes, or 0 for the gene's own score.
    pub hop: usize,
    pub step: usize,
    moment: usize,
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

    /// The columns that [`embed`] gives for this many scores.
    pub fn columns(&self, scores: usize) -> Vec<Column> {
        let shells = (1..=self.hops).flat_map(|hop| (0..MOMENT_NAMES.len()).map(move |moment| (hop, moment)));
        let mut columns = Vec::new();
        for (score, step) in (0..scores).flat_map(|score| (0..=self.steps).map(move |step| (score, step))) {
            let layer = [(0, 0)].into_iter().chain(shells.clone());
            columns.extend(layer.map(|(hop, moment)| Column { score, hop, step, moment }));
        }
        columns
    }

    /// The names of those columns, for scores of these names.
    pub fn column_names(&self, scores: &[impl AsRef<str>]) -> Vec<String> {
        let name = |Column { score, hop, step, moment }| {
            let prefix = if scores.len() > 1 { format!("{}_", scores[score].as_ref()) } else { String::new() };
            match hop {
                0 => format!("{prefix}score_t{step}"),
                _ => format!("{prefix}{}_k{hop}_t{step}", MOMENT_NAMES[moment]),
            }
        };
        self.columns(scores.len()).into_iter().map(name).collect()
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
    let Options { hops, steps, path } = options;
    let columns = scores.len() * (1 + 4 * hops) * (1 + steps);
    if columns.saturating_mul(graph.len()) > MOST_CELLS {
        return Err(Error::TooLarge { genes: graph.len(), columns });
    }
    let panels = lanes::panels(graph.len(), scores.len(), |gene, score| scores[score][gene]);
    let task = Task { arch, graph, scores, panels, hops, cancelled };
    task.propagate(&task.shell_moments(path)?, steps)
}

/// What every part of an embedding works on.
struct Task<'a> {
    arch: Arch,
    graph: &'a Graph,
    scores: &'a [Vec<f64>],
    /// The same scores, eight at a time.
    panels: Vec<Panel>,
    hops: usize,
    cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Task<'_> {
    fn check(&self) -> Result<(), Error> {
        if (self.cancelled)() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// How many sets of moments a gene has.
    fn width(&self) -> usize {
        self.hops * self.scores.len()
    }

    /// The moments of every shell, by gene, then hop, then score.
    fn shell_moments(&self, path: PathRule) -> Result<Vec<Moments>, Error> {
        let mut table = vec![Moments::default(); self.graph.len() * self.width()];
        match path {
            _ if table.is_empty() => {}
            PathRule::None => unweighted::shell_moments(self, &mut table)?,
            PathRule::Max => weighted::shell_moments::<Heaviest>(self, &mut table)?,
            PathRule::Mean => weighted::shell_moments::<Mean>(self, &mut table)?,
        }
        if table.as_flattened().iter().all(|x| x.is_finite()) { Ok(table) } else { Err(Error::Overflow) }
    }

    /// The finished columns, by score, then step, then feature. Each panel of features goes through its steps alone.
    fn propagate(&self, shells: &[Moments], steps: usize) -> Result<Vec<Vec<f64>>, Error> {
        let (genes, features) = (self.graph.len(), 1 + 4 * self.hops);
        let place = |score| (0..features).map(move |feature| (score, feature.checked_sub(1)));
        let places: Vec<_> = (0..self.scores.len()).flat_map(place).collect();
        let cell = |gene: usize, column: usize| match places[column] {
            (score, None) => self.scores[score][gene],
            (score, Some(moment)) => shells[(gene * self.hops + moment / 4) * self.scores.len() + score][moment % 4],
        };
        // For each feature of each score, its column at each step.
        let mut histories = vec![Vec::new(); places.len()];
        histories.par_chunks_mut(LANES).enumerate().try_for_each(|(index, histories)| {
            let mut panel = lanes::panel(genes, index * LANES, places.len(), cell);
            let mut before = panel.clone();
            for step in 0..=steps {
                self.check()?;
                if step > 0 {
                    std::mem::swap(&mut panel, &mut before);
                    propagation::step(self.arch, self.graph, &before, &mut panel);
                }
                for (history, column) in histories.iter_mut().zip(lanes::columns(&panel, places.len() - index * LANES))
                {
                    history.push(column);
                }
            }
            Ok(())
        })?;
        let mut table = Vec::new();
        for histories in histories.chunks_mut(features) {
            for step in 0..=steps {
                table.extend(histories.iter_mut().map(|history| std::mem::take(&mut history[step])));
            }
        }
        Ok(table)
    }
}

#[cfg(test)]
mod tests;
