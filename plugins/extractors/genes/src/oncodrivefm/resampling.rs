//! P-values from random sets of the cohort's scores.

use std::collections::BTreeMap;

use oncoprop_plugin::{Host, Result};
use oncoprop_stats::derive_seed;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

/// What the original program reports when no draw reaches a gene.
const SMALLEST_P: f64 = 1e-8;

/// The draws are split into a fixed number of streams, whatever the number of threads.
const STREAMS: usize = 16;

#[derive(Debug, Clone, Copy)]
pub enum Statistic {
    Mean,
    Median,
}

impl Statistic {
    /// NaN for no cells.
    pub fn of(self, cells: &[u32]) -> f64 {
        self.given_sum(cells, total(cells))
    }

    fn given_sum(self, cells: &[u32], sum: u64) -> f64 {
        match self {
            Self::Median if !cells.is_empty() => {
                let mut copy = cells.to_vec();
                let (below, &mut upper, _) = copy.select_nth_unstable(cells.len() / 2);
                let lower = below.iter().copied().max().filter(|_| cells.len().is_multiple_of(2));
                f64::from(lower.unwrap_or(upper) + upper) / 2.0
            }
            _ => sum as f64 / cells.len() as f64,
        }
    }
}

fn total(cells: &[u32]) -> u64 {
    cells.iter().copied().map(u64::from).sum()
}

/// The statistic and the index of each tested gene, by its number of cells and then in rising order.
type Observed = BTreeMap<usize, Vec<(f64, usize)>>;

/// For each gene, the share of random sets of as many cells whose statistic reaches its own.
/// A gene with fewer than `fewest` cells gets NaN, but its cells can be drawn.
pub fn p_values(
    genes: &[Vec<u32>],
    fewest: usize,
    statistic: Statistic,
    draws: usize,
    seed: u64,
    host: &Host,
) -> Result<Vec<f64>> {
    let mut observed = Observed::new();
    for (gene, cells) in genes.iter().enumerate().filter(|(_, cells)| cells.len() >= fewest) {
        observed.entry(cells.len()).or_default().push((statistic.of(cells), gene));
    }
    observed.values_mut().for_each(|peers| peers.sort_by(|a, b| a.0.total_cmp(&b.0)));
    let largest = observed.keys().next_back().copied().unwrap_or(0);

    // Each draw is credited to the highest gene of each size that it reaches.
    let streams = host.parallel_map(STREAMS, |stream| {
        let mut random = Pcg64Mcg::seed_from_u64(derive_seed(seed, stream as u64));
        let (mut background, mut credits) = (genes.concat(), vec![0_usize; genes.len()]);
        for draw in (stream..draws).step_by(STREAMS) {
            if draw % (64 * STREAMS) == stream {
                host.check_cancelled()?;
            }
            // Every prefix of a random sample is a random sample, so one serves genes of all sizes.
            let (sample, _) = background.partial_shuffle(&mut random, largest);
            let (mut summed, mut sum) = (0, 0);
            for (&size, peers) in &observed {
                sum += total(&sample[summed..size]);
                summed = size;
                let drawn = statistic.given_sum(&sample[..size], sum);
                if let Some(&(_, gene)) = peers[..peers.partition_point(|&(own, _)| own <= drawn)].last() {
                    credits[gene] += 1;
                }
            }
        }
        Ok(credits)
    })?;

    let mut p = vec![f64::NAN; genes.len()];
    for peers in observed.values() {
        let mut reached = 0;
        for &(_, gene) in peers.iter().rev() {
            reached += streams.iter().map(|credits| credits[gene]).sum::<usize>();
            p[gene] = (reached as f64 / draws as f64).max(SMALLEST_P);
        }
    }
    Ok(p)
}
