//! The `logistic` plugin.

use oncoprop_plugin::{Classifier, Description, Host, Matrix, Predictions, Result, Settings, Training, json};
use serde::{Deserialize, Serialize};

use crate::guard::saved_by_serde;
use crate::linear::{Design, Linear, costs, newton};
use crate::scaler::Scaling;
use crate::{VERSION, search};

#[derive(Serialize, Deserialize)]
pub struct Logistic(Linear);

impl Classifier for Logistic {
    type Features = Matrix;

    fn describe() -> Description {
        Description::classifier("logistic", VERSION, "Logistic regression with a ridge penalty")
            .number("c", 1.0, 1e-9, 1e9, "The weight of the loss against the penalty; smaller is smoother")
            .flag("scale", true, "Standardise each column from the training rows")
            .number("positive_weight", 1.0, 1e-3, 1e3, "How many negatives one positive counts for")
            .grid(&[("c", &[json!(0.01), json!(0.1), json!(1.0), json!(10.0)])])
    }

    fn fit(features: &Matrix, training: &Training, settings: &Settings, host: &Host) -> Result<Self> {
        Ok(Self(path(features, training, settings, &[settings.number("c")?], host)?.remove(0)))
    }

    fn search(
        features: &Matrix,
        training: &Training,
        grid: &[Settings],
        validation: &Matrix,
        host: &Host,
    ) -> Result<Vec<Vec<f64>>> {
        search::along(grid, "c", |settings, cs| {
            Ok(path(features, training, settings, cs, host)?.iter().map(|model| model.scores(validation)).collect())
        })
    }

    fn predict(&self, features: &Matrix, _: &Host) -> Result<Predictions> {
        Ok(Predictions::from_log_odds(self.0.scores(features)))
    }

    saved_by_serde!();
}

/// A model for each C, each starting from the one before.
fn path(features: &Matrix, training: &Training, settings: &Settings, cs: &[f64], host: &Host) -> Result<Vec<Linear>> {
    let design = Design::new(&features.take(&training.rows), Scaling::standard_if(settings.flag("scale")?));
    let targets: Vec<_> = training.labels.iter().map(|&label| f64::from(label)).collect();
    let weights = costs(&training.labels, settings.number("positive_weight")?);
    let mut coefficients = vec![0.0; design.width()];
    coefficients[features.width()] = prior_log_odds(&training.labels);
    // One class alone has no finite optimum, so it keeps the prior.
    let both = training.labels.contains(&true) && training.labels.contains(&false);
    let fit = |c: &f64| {
        if both {
            let costs: Vec<_> = weights.iter().map(|weight| c * weight).collect();
            newton::minimise(&design, &targets, &costs, &mut coefficients, host)?;
        }
        Ok(design.model(coefficients.clone()))
    };
    cs.iter().map(fit).collect()
}

/// With one more row of each class, so that it is finite.
pub fn prior_log_odds(labels: &[bool]) -> f64 {
    let positives = labels.iter().filter(|&&label| label).count();
    ((positives + 1) as f64 / (labels.len() - positives + 1) as f64).ln()
}
