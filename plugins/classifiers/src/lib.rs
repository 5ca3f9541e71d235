//! The built-in classifiers.

// The tests' helpers name this crate from outside.
#[cfg(test)]
extern crate self as oncoprop_classifiers;

mod boosting;
mod c45;
pub mod calibration;
mod decorate;
mod forest;
pub mod guard;
mod knn;
mod labels;
mod linear;
mod logistic;
mod naive_bayes;
mod points;
mod saved;
pub mod scaler;
mod search;
mod smo;
mod svm;
mod tree;
mod vector;

use oncoprop_plugin::Plugin;

use guard::Guarded;

pub const PLUGINS: &[Plugin] = &[
    Plugin::classifier::<Guarded<logistic::Logistic>>(),
    Plugin::classifier::<Guarded<svm::Svm>>(),
    Plugin::classifier::<Guarded<forest::Forest>>(),
    Plugin::classifier::<Guarded<boosting::Boosting>>(),
    Plugin::classifier::<Guarded<naive_bayes::NaiveBayes>>(),
    Plugin::classifier::<Guarded<c45::C45>>(),
    Plugin::classifier::<Guarded<smo::Smo>>(),
    Plugin::classifier::<Guarded<decorate::Decorate>>(),
    Plugin::classifier::<Guarded<knn::Knn>>(),
];

/// `apply` gives a model only to the version that saved it. So this does not follow the program's version, and changes
/// only if saved models would be read or scored otherwise.
const VERSION: &str = "0.1.0";
