//! Prunes the tree by upper bounds on its error.

use oncoprop_plugin::{Host, Result};
use statrs::distribution::{ContinuousCDF, Normal};

use super::{Node, SLACK, Table};

/// A simpler tree wins unless it is estimated to make more than this many extra errors.
const ALLOWANCE: f64 = 0.1 + SLACK;

/// Removes the subtrees that mend no training error, and gives the errors that remain.
pub fn collapse(node: &mut Node) -> usize {
    let as_leaf = node.counts[0].min(node.counts[1]);
    let as_tree = node.branch.as_mut().map_or(as_leaf, |branch| branch.children.iter_mut().map(collapse).sum());
    if as_tree >= as_leaf {
        node.branch = None;
    }
    as_tree
}

pub struct Pruner<'a> {
    table: &'a Table<'a>,
    confidence: f64,
    z: f64,
}

impl<'a> Pruner<'a> {
    pub fn new(table: &'a Table, confidence: f64) -> Self {
        Self { table, confidence, z: Normal::standard().inverse_cdf(1.0 - confidence) }
    }

    /// Prunes from the leaves up, and gives the estimated errors of the result.
    pub fn prune(&self, node: &mut Node, rows: &[usize], host: &Host) -> Result<f64> {
        host.check_cancelled()?;
        node.counts = self.table.counts(rows);
        let as_leaf = self.leaf_errors(node.counts);
        let Some(mut branch) = node.branch.take() else { return Ok(as_leaf) };
        let [left, right] = self.table.divide(rows, branch.test);
        let as_tree =
            self.prune(&mut branch.children[0], &left, host)? + self.prune(&mut branch.children[1], &right, host)?;
        let larger = &mut branch.children[usize::from(right.len() >= left.len())];
        let as_larger = self.errors(larger, rows);

        if as_leaf <= as_tree.min(as_larger) + ALLOWANCE {
            Ok(as_leaf)
        } else if as_larger <= as_tree + ALLOWANCE {
            node.branch = larger.branch.take();
            self.prune(node, rows, host)
        } else {
            node.branch = Some(branch);
            Ok(as_tree)
        }
    }

    /// The estimate if these rows were sent down from this node.
    fn errors(&self, node: &Node, rows: &[usize]) -> f64 {
        let Some(branch) = &node.branch else { return self.leaf_errors(self.table.counts(rows)) };
        branch
            .children
            .iter()
            .zip(self.table.divide(rows, branch.test))
            .map(|(child, rows)| self.errors(child, &rows))
            .sum()
    }

    /// The upper confidence limit of a leaf's errors: exact if it makes none, and otherwise Wilson's. A leaf always
    /// has rows, since raising a subtree only adds to them.
    fn leaf_errors(&self, [negatives, positives]: [usize; 2]) -> f64 {
        let (size, wrong) = ((negatives + positives) as f64, negatives.min(positives) as f64);
        if wrong == 0.0 {
            return size * (1.0 - self.confidence.powf(size.recip()));
        }
        let (rate, spread) = ((wrong + 0.5) / size, self.z * self.z / size);
        size * (rate + spread / 2.0 + (spread * (rate * (1.0 - rate) + spread / 4.0)).sqrt()) / (1.0 + spread)
    }
}
