//! The built-in classifiers.

mod guard;
mod linear;
mod logistic;
mod scaler;
mod search;
mod vector;

use oncoprop_plugin::Plugin;

use guard::Guarded;

pub const PLUGINS: &[Plugin] = &[Plugin::classifier::<Guarded<logistic::Logistic>>()];

const VERSION: &str = env!("CARGO_PKG_VERSION");
