//! The `c45` plugin: one pruned decision tree, by the rules of Weka's J48.
//!
//! It fills a missing value with the mean, where Weka shares the row between both branches.

mod grow;
mod prune;

use oncoprop_plugin::{Classifier, Description, Error, Host, Matrix, Predictions, Result, Settings, Training};
use serde::{Deserialize, Serialize};

use crate::VERSION;
use crate::saved::saved_by_serde;
use crate::scaler::Summary;
use crate::tree::{Axis, Ensemble, Split, Tree};

/// One number is greater than another only if it is so by more than this.
const SLACK: f64 = 1e-6;

#[derive(Serialize, Deserialize)]
pub struct C45(Ensemble);

/// The training rows, all finite.
struct Table<'a> {
    columns: Vec<Vec<f64>>,
    labels: &'a [bool],
}

struct Node {
    /// The negatives and the positives that reach it.
    counts: [usize; 2],
    branch: Option<Box<Branch>>,
}

struct Branch {
    test: Test,
    children: [Node; 2],
}

/// Values that reach the cut go right.
#[derive(Clone, Copy)]
struct Test {
    column: usize,
    cut: f64,
}

impl Classifier for C45 {
    type Features = Matrix;

    fn describe() -> Description {
        Description::classifier("c45", VERSION, "A C4.5 decision tree")
            .citation("Quinlan (1993), C4.5: Programs for Machine Learning, Morgan Kaufmann")
            .integer("min_leaf", 2, 1, 1_000_000, "The fewest training rows in a leaf")
            .flag("prune", true, "Replace subtrees that are unlikely to do better on new rows")
            .number("confidence", 0.25, 1e-6, 0.5, "The level of pruning's error bounds; smaller prunes more")
    }

    fn fit(features: &Matrix, training: &Training, settings: &Settings, host: &Host) -> Result<Self> {
        let rows = features.take(&training.rows);
        let summaries: Vec<_> = rows.columns().map(Summary::of).collect();
        let finite = |(values, summary): (&[f64], &Summary)| values.iter().map(|&x| summary.finite(x)).collect();
        let table = Table { columns: rows.columns().zip(&summaries).map(finite).collect(), labels: &training.labels };

        let all: Vec<_> = (0..rows.rows()).collect();
        let mut root = grow::tree(&table, &all, settings.integer("min_leaf")?, host)?;
        prune::collapse(&mut root);
        if settings.flag("prune")? {
            prune::Pruner::new(&table, settings.number("confidence")?).prune(&mut root, &all, host)?;
        }
        Ok(Self(flatten(&root, &summaries)?))
    }

    fn predict(&self, features: &Matrix, host: &Host) -> Result<Predictions> {
        Ok(Predictions::from_probabilities(self.0.sums(features, host)?))
    }

    saved_by_serde!();
}

impl Table<'_> {
    fn counts(&self, rows: &[usize]) -> [usize; 2] {
        let positives = rows.iter().filter(|&&row| self.labels[row]).count();
        [rows.len() - positives, positives]
    }

    fn divide(&self, rows: &[usize], test: Test) -> [Vec<usize>; 2] {
        <(_, _)>::into(rows.iter().partition(|&&row| self.columns[test.column][row] < test.cut))
    }
}

impl Node {
    fn size(&self) -> usize {
        self.counts[0] + self.counts[1]
    }
}

/// The form that the tree engine scores, with an axis of two bins for each test.
fn flatten(root: &Node, summaries: &[Summary]) -> Result<Ensemble> {
    let (mut axes, mut tree) = (Vec::new(), Tree { splits: Vec::new(), values: vec![0.0] });
    let mut open = vec![(0, root)];
    while let Some((leaf, node)) = open.pop() {
        let Some(Branch { test, children: [left, right] }) = node.branch.as_deref() else {
            tree.values[usize::from(leaf)] = node.counts[1] as f64 / node.size() as f64;
            continue;
        };
        let new_leaf = u16::try_from(tree.values.len())
            .map_err(|_| Error::bad_input("the tree has more than 65,536 leaves; raise `min_leaf`"))?;
        tree.splits.push(Split { leaf, bin: 0, axis: axes.len() as u32 });
        tree.values.push(0.0);
        let missing_bin = (summaries[test.column].mean >= test.cut).into();
        axes.push(Axis { column: test.column, cuts: vec![test.cut], missing_bin });
        open.extend([(leaf, left), (new_leaf, right)]);
    }
    Ok(Ensemble::new(axes.iter(), vec![tree]))
}
