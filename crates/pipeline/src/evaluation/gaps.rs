//! How far the ranking lies above each baseline, with an interval from the paired bootstrap.

use std::collections::HashSet;

use oncoprop_protocol::bootstrap::{Bootstrap, RESAMPLES};
use oncoprop_stats::{mean_and_sd, quantile};
use rayon::prelude::*;

use super::measures::single;
use crate::Metric;
use crate::scorer::learned::FEWEST_FOR_INTERVAL;

/// One of the sets of genes whose AUPRCs are averaged.
pub struct Set {
    /// Gene, label and score.
    pub rows: Vec<(usize, bool, f64)>,
    pub auprc: f64,
}

/// `METRIC_gap`, `METRIC_gap_low` and `METRIC_gap_high` for each of `others`, which have the same rows as `ours`.
/// With too few positives to resample, there is only the first.
pub fn all(bootstrap: &Bootstrap, metric: &str, ours: &[Set], others: Vec<(&str, Vec<Set>)>) -> Vec<Metric> {
    let measure = |sets: &[Set]| {
        let (mut plain, mut resampled, count) = (0.0, vec![0.0; RESAMPLES], sets.len() as f64);
        for Set { rows, auprc } in sets {
            plain += auprc / count;
            resampled.iter_mut().zip(bootstrap.auprc(rows.iter().copied())).for_each(|(sum, own)| *sum += own / count);
        }
        (plain, resampled)
    };
    let positives: HashSet<usize> =
        ours.iter().flat_map(|set| &set.rows).filter(|row| row.1).map(|row| row.0).collect();
    let ours = measure(ours);
    let compare = |(name, sets): (&str, Vec<Set>)| {
        let theirs = measure(&sets);
        let mut gaps: Vec<f64> = ours.1.iter().zip(theirs.1).map(|(ours, theirs)| ours - theirs).collect();
        gaps.sort_by(f64::total_cmp);
        let gap = single(name, &format!("{metric}_gap"), ours.0 - theirs.0);
        if positives.len() < FEWEST_FOR_INTERVAL {
            return vec![gap];
        }
        vec![
            Metric { sd: Some(mean_and_sd(&gaps).1), ..gap },
            single(name, &format!("{metric}_gap_low"), quantile(&gaps, 0.025)),
            single(name, &format!("{metric}_gap_high"), quantile(&gaps, 0.975)),
        ]
    };
    others.into_par_iter().flat_map_iter(compare).collect()
}
