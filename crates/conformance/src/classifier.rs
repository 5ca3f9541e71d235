//! The checks for classifiers.

mod data;
mod learning;
mod lifetime;
mod repeatability;
mod tuning;

use oncoprop_plugin::{ClassifierHandle, Host, Model, Predictions, Prepared, Result, Settings};

use self::data::Data;
use crate::Check;
use crate::Test::{Classifier, Tuning};

pub const CHECKS: &[Check] = &[
    Check::new(
        "output-length-and-range",
        Classifier(learning::output),
        "give a finite score and a probability from 0 to 1 for each of any number of rows",
    ),
    Check::new("probability-order", Classifier(learning::probability_order), "keep probabilities in the scores' order"),
    Check::new("easy-signal", Classifier(learning::easy_signal), "give higher scores to rows like the positives"),
    Check::new("missing-values", Classifier(learning::missing_values), "take NaN as a missing value, and still learn"),
    Check::new(
        "constant-columns",
        Classifier(learning::constant_columns),
        "take constant and repeated columns, and still learn",
    ),
    Check::new(
        "one-class",
        Classifier(learning::one_class),
        "refuse rows of one class as bad input, or fit a model that does not favour the other class",
    ),
    Check::new(
        "small-and-wide",
        Classifier(learning::small_and_wide),
        "fit a table of any shape, or refuse it as bad input",
    ),
    Check::new(
        "determinism",
        Classifier(repeatability::determinism),
        "give the same result for the same inputs and seed, on any number of threads",
    ),
    Check::new(
        "predicted-row-order",
        Classifier(repeatability::predicted_row_order),
        "score each row by itself, whatever rows come with it",
    ),
    Check::new(
        "training-row-order",
        Classifier(repeatability::training_row_order),
        "depend on the order of the training rows no more than on the seed",
    ),
    Check::new(
        "only-training-rows",
        Classifier(repeatability::only_training_rows),
        "learn everything, scaling included, from the listed rows; only ranks or quantile bins may come from all",
    ),
    Check::new(
        "concurrent-fits",
        Classifier(repeatability::concurrent_fits),
        "keep no state outside its handles, and leave those unchanged",
    ),
    Check::new(
        "model-outlives-features",
        Classifier(lifetime::model_outlives_features),
        "copy what the model needs from the prepared features",
    ),
    Check::new("save-and-load", Classifier(lifetime::save_and_load), "load exactly the model that it saved"),
    Check::new(
        "damaged-model",
        Classifier(lifetime::damaged_model),
        "refuse a model that is cut short as bad input, and never panic on saved bytes",
    ),
    Check::new("default-grid", Tuning(tuning::default_grid), "fit and predict at every point of its default grid"),
    Check::new("search", Tuning(tuning::search), "give from `search` the scores that `fit` and `predict` give"),
];

const SEED: u64 = 7;

/// A classifier with the settings that it is checked under.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub plugin: &'a ClassifierHandle,
    pub settings: &'a Settings,
    pub host: &'a Host<'a>,
}

impl Subject<'_> {
    fn prepare(&self, data: &Data) -> Result<Prepared> {
        self.plugin.prepare(&data.features, self.host)
    }

    /// Fits on every row.
    fn fit(&self, data: &Data) -> Result<Model> {
        self.prepare(data)?.fit(&data.training(data.rows(), SEED), self.settings, self.host)
    }

    fn predict(&self, model: &Model, data: &Data) -> Result<Predictions> {
        model.predict(&data.features, self.host)
    }
}
