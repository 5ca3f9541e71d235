//! The `extra-trees` plugin. On labels of 0 and 1, a split by variance is a split by Gini impurity.

use oncoprop_classifiers::scaler::{Scaler, Scaling};
use oncoprop_plugin::{
    Classifier, Description, Error, Host, Matrix, Predictions, Result, Settings, Training, from_bytes, to_bytes,
};
use serde::{Deserialize, Serialize};
use smartcore::ensemble::extra_trees_regressor::{ExtraTreesRegressor, ExtraTreesRegressorParameters};
use smartcore::linalg::basic::matrix::DenseMatrix;

use crate::{VERSION, dense, targets};

/// smartcore cannot be interrupted and uses one thread, so it grows this many trees at a time.
const GROVE: usize = 10;

type Grove = ExtraTreesRegressor<f64, f64, DenseMatrix<f64>, Vec<f64>>;

#[derive(Serialize, Deserialize)]
pub struct ExtraTrees {
    scaler: Scaler,
    /// Each with its share of the trees.
    groves: Vec<(f64, Grove)>,
}

impl Classifier for ExtraTrees {
    type Features = Matrix;

    fn describe() -> Description {
        Description::classifier("extra-trees", VERSION, "Extremely randomised trees, by smartcore")
            .integer("trees", 100, 1, 10_000, "How many trees to grow")
            .integer("leaf", 5, 1, 100_000, "The fewest training rows in a leaf")
    }

    fn fit(features: &Matrix, training: &Training, settings: &Settings, host: &Host) -> Result<Self> {
        let (rows, y) = (features.take(&training.rows), targets(&training.labels)?);
        let (trees, leaf) = (settings.integer("trees")?, settings.integer("leaf")?);
        let scaler = Scaler::learn(&rows, Scaling::Standard);
        let x = dense(rows.rows(), scaler.apply(&rows))?;
        let grow = |grove: usize| {
            let count = GROVE.min(trees - grove * GROVE);
            // smartcore gives its trees consecutive seeds.
            let seed = training.seed.wrapping_mul(1 << 20 | 1).wrapping_add((grove * GROVE) as u64);
            let parameters = ExtraTreesRegressorParameters::default()
                .with_n_trees(count)
                .with_min_samples_leaf(leaf)
                .with_seed(seed);
            Ok((count as f64 / trees as f64, Grove::fit(&x, &y, parameters).map_err(Error::failed)?))
        };
        Ok(Self { groves: host.parallel_map(trees.div_ceil(GROVE), grow)?, scaler })
    }

    fn predict(&self, features: &Matrix, host: &Host) -> Result<Predictions> {
        let mut means = vec![0.0; features.rows()];
        if !means.is_empty() {
            let x = dense(features.rows(), self.scaler.apply(features))?;
            for (share, grove) in &self.groves {
                host.check_cancelled()?;
                for (mean, own) in means.iter_mut().zip(grove.predict(&x).map_err(Error::failed)?) {
                    *mean = (*mean + share * own).clamp(0.0, 1.0);
                }
            }
        }
        Ok(Predictions::from_probabilities(means))
    }

    fn save(&self, _: &Host) -> Result<Vec<u8>> {
        to_bytes(self)
    }

    fn load(bytes: &[u8], _: &Host) -> Result<Self> {
        from_bytes(bytes)
    }
}
