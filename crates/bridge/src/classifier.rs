//! A script as a classifier. The model's bytes stay here, so that any process of the script can predict with it.

use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, RecordBatch};
use bytes::Bytes;
use oncoprop_plugin::{
    Classifier, Description, Error, Host, Matrix, Predictions, Result, Settings, Training, json, table,
};

use crate::message::{Reply, Request};
use crate::{Running, slots, tables};

pub struct Model<const SLOT: usize>(Fitted);

impl<const SLOT: usize> Classifier for Model<SLOT> {
    type Features = Matrix;

    fn describe() -> Description {
        slots::description(SLOT)
    }

    fn fit(features: &Matrix, training: &Training, settings: &Settings, host: &Host) -> Result<Self> {
        Fitted::new(slots::script(SLOT), features, training, settings, host).map(Self)
    }

    fn search(
        features: &Matrix,
        training: &Training,
        grid: &[Settings],
        validation: &Matrix,
        host: &Host,
    ) -> Result<Vec<Vec<f64>>> {
        search(slots::script(SLOT), features, training, grid, validation, host)
    }

    fn predict(&self, features: &Matrix, host: &Host) -> Result<Predictions> {
        self.0.predict(slots::script(SLOT), features, host)
    }

    fn save(&self, _: &Host) -> Result<Vec<u8>> {
        Ok(self.0.seal())
    }

    fn load(bytes: &[u8], _: &Host) -> Result<Self> {
        Fitted::unseal(bytes).map(Self)
    }
}

struct Fitted {
    width: u64,
    model: Bytes,
}

impl Fitted {
    fn new(script: &Running, features: &Matrix, training: &Training, settings: &Settings, host: &Host) -> Result<Self> {
        let request = Request::new("fit", json!({ "settings": settings, "seed": crate::seed(training.seed) }));
        let read = |reply: Reply| Ok(Self { width: features.width() as u64, model: reply.part("model")?.clone() });
        script.call(None, with_training(request, features, training)?, host, read)
    }

    fn predict(&self, script: &Running, features: &Matrix, host: &Host) -> Result<Predictions> {
        let (expected, found) = (self.width, features.width() as u64);
        if found != expected {
            return Err(Error::bad_input(format!("the model has {expected} feature columns, but was given {found}")));
        }
        if features.rows() == 0 {
            return Ok(Predictions::from_probabilities(Vec::new()));
        }
        let request = Request::new("predict", json!({})).with("model", self.model.clone());
        script.call(None, request.with("features", encode(features, <[f64]>::to_vec)?), host, |reply| {
            let scores = tables::decode(reply.part("scores")?)?;
            let column = |name| table::numbers(&scores, name).map_err(Error::failed).and_then(finite);
            Ok(Predictions { scores: column("score")?, probabilities: column("probability")? })
        })
    }

    /// The checksum keeps damaged bytes from the script's loader. It says nothing of who wrote them.
    fn seal(&self) -> Vec<u8> {
        let content = [&self.width.to_le_bytes(), &self.model[..]].concat();
        [blake3::hash(&content).as_bytes(), &content[..]].concat()
    }

    fn unseal(bytes: &[u8]) -> Result<Self> {
        let sound = bytes.split_first_chunk::<32>().filter(|(sum, content)| blake3::hash(content) == **sum);
        let (width, model) = sound
            .and_then(|(_, content)| content.split_first_chunk())
            .ok_or_else(|| Error::bad_input("the saved model is damaged"))?;
        Ok(Self { width: u64::from_le_bytes(*width), model: Bytes::copy_from_slice(model) })
    }
}

/// The whole grid goes in one request, so the rows cross once and no model does.
fn search(
    script: &Running,
    features: &Matrix,
    training: &Training,
    grid: &[Settings],
    validation: &Matrix,
    host: &Host,
) -> Result<Vec<Vec<f64>>> {
    let request = Request::new("search", json!({ "grid": grid, "seed": crate::seed(training.seed) }));
    let request = with_training(request, features, training)?.with("validation", encode(validation, <[f64]>::to_vec)?);
    script.call(None, request, host, |reply| {
        let scores: RecordBatch = tables::decode(reply.part("scores")?)?;
        scores.columns().iter().map(|column| finite(table::downcast(column).map_err(Error::failed)?)).collect()
    })
}

/// A script sees no other rows. They come in the table's order, so that the caller's makes no difference.
fn with_training(request: Request, features: &Matrix, training: &Training) -> Result<Request> {
    if training.labels.windows(2).all(|pair| pair[0] == pair[1]) {
        return Err(Error::bad_input("it cannot learn from genes that all have the same label"));
    }
    let mut pairs = Vec::from_iter(training.rows.iter().copied().zip(training.labels.iter().copied()));
    pairs.sort_unstable();
    let (rows, labels): (Vec<u32>, Vec<bool>) = pairs.into_iter().unzip();
    let labels = tables::encode(&table::new([("label", table::of_flags(labels))])?)?;
    let features = encode(features, |column| rows.iter().map(|&row| column[row as usize]).collect())?;
    Ok(request.with("features", features).with("labels", labels))
}

/// The values that `pick` takes from each column.
fn encode(features: &Matrix, pick: impl Fn(&[f64]) -> Vec<f64>) -> Result<Vec<u8>> {
    let columns = features.columns().map(|values| Arc::new(Float64Array::from(pick(values))) as ArrayRef);
    tables::encode(&table::new(features.names().iter().zip(columns))?)
}

fn finite(column: &Float64Array) -> Result<Vec<f64>> {
    let values: Option<Vec<f64>> = column.iter().map(|value| value.filter(|x| x.is_finite())).collect();
    values.ok_or_else(|| Error::failed("it gave a score that is missing or infinite"))
}
