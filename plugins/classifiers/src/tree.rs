//! The tree engine of the forest and of boosting: binned columns, growth and prediction.

mod bins;
mod ensemble;
mod entropy;
mod grow;

pub use bins::{Axis, Binned, Sample};
pub use ensemble::{Ensemble, Split, Tree};
pub use entropy::Entropy;
pub use grow::{Cut, Grower, Rule};
