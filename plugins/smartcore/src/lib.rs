//! Classifiers that smartcore fits. Each is one of its regressions, on labels of 0 and 1.

mod extra_trees;
mod least_squares;

use oncoprop_classifiers::guard::Guarded;
use oncoprop_plugin::{Error, Plugin, Result};
use smartcore::linalg::basic::matrix::DenseMatrix;

use least_squares::{ElasticNet, LeastSquares, Ridge};

pub const PLUGINS: &[Plugin] = &[
    Plugin::classifier::<Guarded<extra_trees::ExtraTrees>>(),
    Plugin::classifier::<Guarded<LeastSquares<ElasticNet>>>(),
    Plugin::classifier::<Guarded<LeastSquares<Ridge>>>(),
];

/// Changes only if saved models would be read or scored otherwise. Those of `extra-trees` hold smartcore's own types.
const VERSION: &str = "0.1.0";

fn dense(rows: usize, columns: impl IntoIterator<Item = Vec<f64>>) -> Result<DenseMatrix<f64>> {
    let columns = Vec::from_iter(columns);
    DenseMatrix::new(rows, columns.len(), columns.concat(), true).map_err(Error::failed)
}

fn targets(labels: &[bool]) -> Result<Vec<f64>> {
    if !labels.contains(&true) || !labels.contains(&false) {
        return Err(Error::bad_input("it cannot learn from genes that all have the same label"));
    }
    Ok(labels.iter().map(|&label| f64::from(label)).collect())
}
