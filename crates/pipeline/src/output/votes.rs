//! How far the splits and the methods agree on each gene.

use std::sync::Arc;

use arrow_array::Int64Array;
use oncoprop_plugin::table::{self, of_counts, of_numbers, of_texts};
use oncoprop_plugin::{RecordBatch, Result};
use oncoprop_protocol::scoring;
use oncoprop_report::{FEATURED, of_lists};

use crate::Learned;

/// The page draws a featured gene's score in at most this many splits.
const DOTS: usize = 50;

pub struct Votes {
    /// In the order of the ranking.
    pub table: RecordBatch,
    /// For the featured genes, each split's score in thousandths.
    pub featured: Vec<Vec<u16>>,
}

impl Votes {
    pub fn of(run: &Learned) -> Result<Self> {
        let order = run.order();
        let (scores, intervals, mut calling) =
            (&run.verdicts.split_scores, &run.verdicts.intervals, vec![0; order.len()]);
        for (split, vote) in scoring(&run.splits).map(|index| (&run.splits[index], &run.verdicts.votes[index])) {
            for (place, &row) in split.scored.iter().enumerate() {
                calling[row as usize] += usize::from(vote.calls[place]);
            }
        }
        let thousandths = |&row: &usize| scores[row].iter().take(DOTS).map(|x| (1000.0 * x).round() as u16).collect();
        let featured = order.iter().take(FEATURED).map(thousandths).collect();

        let (low, high) = (|row: usize| Some(intervals[row]?[0]), |row: usize| Some(intervals[row]?[1]));
        // Among the other genes' final scores. A tie must not put a gene's own rank outside its range.
        let rank = |place: usize, score: f64| {
            let above = order.partition_point(|&other| run.verdicts.consensus.scores[other] > score);
            1 + above - usize::from(place < above)
        };
        let rows = || order.iter().copied();
        let ranks = |of: &dyn Fn(usize, usize) -> Option<usize>| {
            Arc::new(rows().enumerate().map(|(place, row)| Some(of(place, row)? as i64)).collect::<Int64Array>())
        };
        let table = table::new([
            ("gene", of_texts(rows().map(|row| &run.evidence.genes[row]))),
            ("splits", of_counts(rows().map(|row| scores[row].len()))),
            ("splits_calling", of_counts(rows().map(|row| calling[row]))),
            ("low", of_numbers(rows().map(low))),
            ("high", of_numbers(rows().map(high))),
            ("best_rank", ranks(&|place, row| Some(rank(place, high(row)?).min(place + 1)))),
            ("worst_rank", ranks(&|place, row| Some(rank(place, low(row)?).max(place + 1)))),
            ("called_by", of_lists(rows().map(|row| run.callers(row)))),
        ])?;
        Ok(Self { table, featured })
    }
}
