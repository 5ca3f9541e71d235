//! The tree engine of the forest and of boosting: binned columns, growth and prediction.

mod bins;
mod ensemble;
mod grow;

pub use bins::{Axis, Binned, Sample};
pub use ensemble::{Ensemble, Split, Tree};
pub use grow::{Cut, Grower, Rule};
