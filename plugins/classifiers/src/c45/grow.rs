//! Grows the tree by gain ratio.

use oncoprop_plugin::{Host, Result};

use super::{Branch, Node, SLACK, Table, Test};
use crate::tree::Entropy;

/// Values closer than this are never separated.
const MIN_GAP: f64 = 1e-5;
/// Growth and pruning recurse, so this bounds the stack.
const MAX_DEPTH: usize = 500;

pub fn tree(table: &Table, rows: &[usize], min_leaf: usize, host: &Host) -> Result<Node> {
    Grower { table, min_leaf, entropy: Entropy::up_to(rows.len()), host }.grow(rows, 0)
}

struct Grower<'a> {
    table: &'a Table<'a>,
    min_leaf: usize,
    entropy: Entropy,
    host: &'a Host<'a>,
}

/// The best cut of one column.
struct Candidate {
    column: usize,
    middle: f64,
    /// In bits a row, less the cost of choosing among the column's cuts.
    gain: f64,
    ratio: f64,
}

impl Grower<'_> {
    fn grow(&self, rows: &[usize], depth: usize) -> Result<Node> {
        self.host.check_cancelled()?;
        let mut node = Node { counts: self.table.counts(rows), branch: None };
        if node.counts.contains(&0) || rows.len() < 2 * self.min_leaf || depth == MAX_DEPTH {
            return Ok(node);
        }
        let Some(test) = self.choose(rows, node.counts) else { return Ok(node) };
        let [left, right] = self.table.divide(rows, test);
        if !left.is_empty() && !right.is_empty() {
            let children = [self.grow(&left, depth + 1)?, self.grow(&right, depth + 1)?];
            node.branch = Some(Box::new(Branch { test, children }));
        }
        Ok(node)
    }

    /// The greatest gain ratio among the columns whose gain is at least average.
    fn choose(&self, rows: &[usize], counts: [usize; 2]) -> Option<Test> {
        let usable: Vec<_> = (0..self.table.columns.len()).filter_map(|j| self.candidate(j, rows, counts)).collect();
        let mean_gain = usable.iter().map(|candidate| candidate.gain).sum::<f64>() / usable.len() as f64;
        let strong = usable.into_iter().filter(|candidate| candidate.gain >= mean_gain - 1e-3);
        let best = strong.reduce(|best, next| if next.ratio - best.ratio > SLACK { next } else { best })?;

        // The threshold is a value that occurs somewhere in the training rows.
        let below = self.table.columns[best.column].iter().copied().filter(|x| x - best.middle < SLACK);
        let threshold = below.reduce(|most, x| if x - most > SLACK { x } else { most })?;
        Some(Test { column: best.column, cut: (threshold + SLACK).max(threshold.next_up()) })
    }

    fn candidate(&self, column: usize, rows: &[usize], [negatives, positives]: [usize; 2]) -> Option<Candidate> {
        let values = &self.table.columns[column];
        let mut sorted: Vec<_> = rows.iter().map(|&row| (values[row], self.table.labels[row])).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let size = rows.len();
        let least_side = size.div_ceil(20).min(25).max(self.min_leaf);
        let unsplit = self.entropy.bits(negatives, positives);

        let (mut left, mut cuts, mut best_gain, mut best_count) = ([0, 0], 0, 0.0, 0);
        for count in 1..=size - least_side {
            let ((low, label), (high, _)) = (sorted[count - 1], sorted[count]);
            left[usize::from(label)] += 1;
            if count >= least_side && low + MIN_GAP < high {
                cuts += 1;
                let sides =
                    self.entropy.bits(left[0], left[1]) + self.entropy.bits(negatives - left[0], positives - left[1]);
                let gain = (unsplit - sides) / size as f64;
                if gain - best_gain > SLACK {
                    (best_gain, best_count) = (gain, count);
                }
            }
        }
        let gain = best_gain - f64::from(cuts).log2() / size as f64;
        (best_count > 0 && gain > SLACK).then(|| {
            let (low, high) = (sorted[best_count - 1].0, sorted[best_count].0);
            let ratio = gain * size as f64 / self.entropy.bits(best_count, size - best_count);
            Candidate { column, middle: low.midpoint(high).min(high.next_down()), gain, ratio }
        })
    }
}
