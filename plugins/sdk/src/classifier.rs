use serde::{Serialize, de::DeserializeOwned};

use crate::{Description, Error, Host, Matrix, Result, Settings};

/// A kind of model. A value of the type is one fitted model.
pub trait Classifier: Sized + Send + Sync + 'static {
    /// What `fit` reads: [`Matrix`], or a form of it that is worth making once for many fits.
    type Features: Prepare;

    fn describe() -> Description;

    /// Learns from the training rows alone, scaling included.
    fn fit(features: &Self::Features, training: &Training, settings: &Settings, host: &Host) -> Result<Self>;

    fn predict(&self, features: &Matrix, host: &Host) -> Result<Predictions>;

    /// Usually [`to_bytes`].
    fn save(&self, host: &Host) -> Result<Vec<u8>>;

    /// Usually [`from_bytes`].
    fn load(bytes: &[u8], host: &Host) -> Result<Self>;

    /// The scores of `validation` under each of the settings. Override it to share work between them.
    fn search(
        features: &Self::Features,
        training: &Training,
        grid: &[Settings],
        validation: &Matrix,
        host: &Host,
    ) -> Result<Vec<Vec<f64>>> {
        grid.iter()
            .map(|settings| Ok(Self::fit(features, training, settings, host)?.predict(validation, host)?.scores))
            .collect()
    }
}

/// Work on a feature matrix that needs no labels.
pub trait Prepare: Sized + Send + Sync + 'static {
    fn prepare(features: Matrix, host: &Host) -> Result<Self>;
}

impl Prepare for Matrix {
    fn prepare(features: Matrix, _: &Host) -> Result<Self> {
        Ok(features)
    }
}

/// The rows to learn from. `rows` are distinct, and `labels` runs beside them.
#[derive(Debug, Clone, PartialEq)]
pub struct Training {
    pub rows: Vec<u32>,
    pub labels: Vec<bool>,
    pub seed: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Predictions {
    /// Finite; higher is more like a positive.
    pub scores: Vec<f64>,
    pub probabilities: Vec<f64>,
}

impl Predictions {
    /// For a model whose probabilities are its scores.
    pub fn from_probabilities(probabilities: Vec<f64>) -> Self {
        Self { scores: probabilities.clone(), probabilities }
    }

    /// For a model whose scores are log odds.
    pub fn from_log_odds(scores: Vec<f64>) -> Self {
        Self { probabilities: scores.iter().map(|score| 1.0 / (1.0 + (-score).exp())).collect(), scores }
    }
}

pub fn to_bytes(model: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_stdvec(model).map_err(Error::failed)
}

pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|error| Error::bad_input(format!("the saved model is damaged ({error})")))
}
