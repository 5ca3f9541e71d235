//! The `ridge` and `elastic-net` plugins: penalised least squares on standardised columns, then a logistic curve.

use std::marker::PhantomData;

use oncoprop_classifiers::calibration::Sigmoid;
use oncoprop_classifiers::scaler::{Scaler, Scaling};
use oncoprop_plugin::{
    Classifier, Description, Error, Host, Matrix, Predictions, Result, Settings, Training, from_bytes, json, to_bytes,
};
use serde::{Deserialize, Serialize};
use smartcore::linalg::basic::arrays::Array;
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::linear::elastic_net::{self, ElasticNetParameters};
use smartcore::linear::ridge_regression::{RidgeRegression, RidgeRegressionParameters};

use crate::{VERSION, dense, targets};

const ALPHA: &str = "The weight of the penalty against the mean squared error; larger is smoother";

pub trait Penalty: Send + Sync + 'static {
    fn describe() -> Description;

    /// The columns and `y` have a mean of 0.
    fn weights(columns: Vec<Vec<f64>>, y: Vec<f64>, settings: &Settings) -> Result<Vec<f64>>;
}

pub struct Ridge;

impl Penalty for Ridge {
    fn describe() -> Description {
        Description::classifier("ridge", VERSION, "Least squares with a ridge penalty, by smartcore")
            .number("alpha", 0.1, 1e-6, 1e6, ALPHA)
            .grid(&[("alpha", &[json!(0.001), json!(0.1), json!(10.0)])])
    }

    fn weights(mut columns: Vec<Vec<f64>>, mut y: Vec<f64>, settings: &Settings) -> Result<Vec<f64>> {
        let alpha = settings.number("alpha")? * y.len() as f64;
        // smartcore wants more rows than columns. Rows of zeros change nothing in a fit without an intercept.
        let rows = y.len().max(columns.len() + 1);
        columns.iter_mut().chain([&mut y]).for_each(|values| values.resize(rows, 0.0));
        let parameters = RidgeRegressionParameters::default().with_alpha(alpha).with_normalize(false);
        let model = RidgeRegression::fit(&dense(rows, columns)?, &y, parameters).map_err(Error::failed)?;
        Ok(values(model.coefficients()))
    }
}

pub struct ElasticNet;

impl Penalty for ElasticNet {
    fn describe() -> Description {
        Description::classifier("elastic-net", VERSION, "Least squares that drops weak columns, by smartcore")
            .number("alpha", 0.01, 1e-6, 1e6, ALPHA)
            .number("l1_ratio", 0.5, 0.01, 1.0, "The lasso's share of the penalty; the rest is the ridge's")
            .grid(&[("alpha", &[json!(0.001), json!(0.01)])])
    }

    fn weights(columns: Vec<Vec<f64>>, y: Vec<f64>, settings: &Settings) -> Result<Vec<f64>> {
        let parameters = ElasticNetParameters::default()
            .with_alpha(settings.number("alpha")?)
            .with_l1_ratio(settings.number("l1_ratio")?)
            .with_normalize(false);
        let model = elastic_net::ElasticNet::fit(&dense(y.len(), columns)?, &y, parameters).map_err(Error::failed)?;
        Ok(values(model.coefficients()))
    }
}

fn values(matrix: &DenseMatrix<f64>) -> Vec<f64> {
    matrix.iterator(0).copied().collect()
}

#[derive(Serialize, Deserialize)]
pub struct LeastSquares<P> {
    scaler: Scaler,
    weights: Vec<f64>,
    curve: Sigmoid,
    penalty: PhantomData<P>,
}

fn scores(scaler: &Scaler, weights: &[f64], features: &Matrix) -> Vec<f64> {
    let mut scores = vec![0.0; features.rows()];
    for (column, weight) in scaler.apply(features).zip(weights) {
        scores.iter_mut().zip(column).for_each(|(score, x)| *score += weight * x);
    }
    scores
}

impl<P: Penalty> Classifier for LeastSquares<P> {
    type Features = Matrix;

    fn describe() -> Description {
        P::describe()
    }

    fn fit(features: &Matrix, training: &Training, settings: &Settings, host: &Host) -> Result<Self> {
        let (rows, y) = (features.take(&training.rows), targets(&training.labels)?);
        let (scaler, mean) = (Scaler::learn(&rows, Scaling::Standard), y.iter().sum::<f64>() / y.len() as f64);
        let (columns, y) = (Vec::from_iter(scaler.apply(&rows)), Vec::from_iter(y.iter().map(|y| y - mean)));
        let is_flat = columns.iter().flatten().all(|&x| x == 0.0);
        let weights = if is_flat { vec![0.0; columns.len()] } else { P::weights(columns, y, settings)? };
        let curve = Sigmoid::smoothed(scores(&scaler, &weights, &rows), &training.labels, host)?;
        Ok(Self { scaler, weights, curve, penalty: PhantomData })
    }

    fn predict(&self, features: &Matrix, _: &Host) -> Result<Predictions> {
        self.curve.predictions(scores(&self.scaler, &self.weights, features))
    }

    fn save(&self, _: &Host) -> Result<Vec<u8>> {
        to_bytes(self)
    }

    fn load(bytes: &[u8], _: &Host) -> Result<Self> {
        from_bytes(bytes)
    }
}
