//! The `smo` plugin: the model that Weka's SMO fits by default, found by our linear solver.
//!
//! The solver is not Weka's, so a row close to the boundary can fall on the other side of it.

use oncoprop_plugin::{Classifier, Description, Host, Matrix, Predictions, Result, Settings, Training};
use serde::{Deserialize, Serialize};

use crate::VERSION;
use crate::calibration::Sigmoid;
use crate::labels::{self, COST};
use crate::linear::{Design, Linear, hinge};
use crate::saved::saved_by_serde;
use crate::scaler::Scaling;

#[derive(Serialize, Deserialize)]
pub struct Smo {
    machine: Linear,
    sigmoid: Option<Sigmoid>,
}

impl Classifier for Smo {
    type Features = Matrix;

    fn describe() -> Description {
        Description::classifier("smo", VERSION, "Linear support vector machine on columns scaled from 0 to 1")
            .number("c", 1.0, 1e-6, 1e6, COST)
            .flag("logistic", false, "Give probabilities from a curve fitted to the training rows, not just 0 or 1")
    }

    fn fit(features: &Matrix, training: &Training, settings: &Settings, host: &Host) -> Result<Self> {
        let (design, labels) = (Design::new(&features.take(&training.rows), Scaling::Range), &training.labels);
        let coefficients = hinge::minimise(&design, labels, &vec![settings.number("c")?; labels.len()], host)?;
        let sigmoid = settings
            .flag("logistic")?
            .then(|| Sigmoid::fit(design.scores(&coefficients), &labels::targets(labels), host));
        Ok(Self { sigmoid: sigmoid.transpose()?, machine: design.model(coefficients) })
    }

    fn predict(&self, features: &Matrix, _: &Host) -> Result<Predictions> {
        let scores = self.machine.scores(features);
        match &self.sigmoid {
            Some(sigmoid) => sigmoid.predictions(scores),
            None => Ok(Predictions { probabilities: scores.iter().map(|&s| f64::from(s > 0.0)).collect(), scores }),
        }
    }

    saved_by_serde!();
}
