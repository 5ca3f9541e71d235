//! The built-in classifiers.

mod boosting;
mod forest;
mod guard;
mod labels;
mod linear;
mod logistic;
mod scaler;
mod search;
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
];

const VERSION: &str = env!("CARGO_PKG_VERSION");
