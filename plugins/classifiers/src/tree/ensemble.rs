//! Fitted trees, in a form that scores many rows at once.

use oncoprop_plugin::{Host, Matrix, Result};
use serde::{Deserialize, Serialize};

use super::Axis;
use crate::vector::vectorised;

/// How many rows pass through the trees together.
const TILE: usize = 256;

/// Every row starts in leaf 0, and split number i moves some of one leaf's rows to the new leaf i + 1.
///
/// Applying every split to every row takes more operations than walking down, but 32 rows share each one and there
/// is no branch to mispredict. Such a list also cannot hold a cycle.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tree {
    pub splits: Vec<Split>,
    pub values: Vec<f64>,
}

/// Moves the rows of `leaf` that lie above `bin`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Split {
    pub leaf: u16,
    pub bin: u16,
    pub axis: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Ensemble {
    axes: Vec<Axis>,
    trees: Vec<Tree>,
}

impl Ensemble {
    /// Keeps only the axes that the trees use.
    pub fn new(all_axes: Vec<Axis>, mut trees: Vec<Tree>) -> Self {
        let (mut axes, mut places) = (Vec::new(), vec![None; all_axes.len()]);
        for split in trees.iter_mut().flat_map(|tree| &mut tree.splits) {
            let old = split.axis as usize;
            split.axis = *places[old].get_or_insert_with(|| {
                axes.push(all_axes[old].clone());
                axes.len() as u32 - 1
            });
        }
        Self { axes, trees }
    }

    pub fn size(&self) -> usize {
        self.trees.len()
    }

    /// Each row's sum over all trees.
    pub fn sums(&self, features: &Matrix, host: &Host) -> Result<Vec<f64>> {
        Ok(self.prefix_sums(features, &[self.size()], host)?.remove(0))
    }

    /// For each of the rising `counts`, each row's sum over that many trees.
    pub fn prefix_sums(&self, features: &Matrix, counts: &[usize], host: &Host) -> Result<Vec<Vec<f64>>> {
        let mut columns = vec![Vec::new(); counts.len()];
        let mut bins = vec![[0; TILE]; self.axes.len()];
        for start in (0..features.rows()).step_by(TILE) {
            host.check_cancelled()?;
            let rows = start..features.rows().min(start + TILE);
            for (axis, bins) in self.axes.iter().zip(&mut bins) {
                let values = &features.column(axis.column)[rows.clone()];
                bins.iter_mut().zip(values).for_each(|(bin, &x)| *bin = axis.bin(x));
            }
            let (mut sums, mut done) = (vec![0.0; rows.len()], 0);
            for (&count, column) in counts.iter().zip(&mut columns) {
                vectorised!(for tree in &self.trees[done..count] {
                    tree.add_to(&mut sums, &bins);
                });
                column.extend_from_slice(&sums);
                done = count;
            }
        }
        Ok(columns)
    }
}

impl Tree {
    #[inline(always)]
    fn add_to(&self, sums: &mut [f64], bins: &[[u16; TILE]]) {
        let mut leaves = [0_u16; TILE];
        for (index, split) in self.splits.iter().enumerate() {
            for (leaf, &bin) in leaves.iter_mut().zip(&bins[split.axis as usize]) {
                let moves = (*leaf == split.leaf) & (bin > split.bin);
                *leaf = (*leaf).max(if moves { index as u16 + 1 } else { 0 });
            }
        }
        for (sum, &leaf) in sums.iter_mut().zip(&leaves) {
            *sum += self.values[usize::from(leaf)];
        }
    }
}
