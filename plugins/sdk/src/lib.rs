//! Write oncoprop classifiers and extractors in safe Rust.
//!
//! Implement [`Classifier`] or [`Extractor`], list your types as [`Plugin`]s, and pass the list to [`export!`] in a
//! `cdylib` crate. The contract underneath is `include/oncoprop_plugin.h`.

#[allow(unsafe_code, reason = "this module is the C boundary")]
pub mod boundary;
mod classifier;
mod description;
mod extractor;
mod matrix;
mod settings;

pub use arrow_array;
pub use arrow_array::RecordBatch;
pub use boundary::{ClassifierHandle, ExtractorHandle, Handle, Host, Level, Model, Opened, Plugin, Prepared, Services};
pub use classifier::{Classifier, Predictions, Prepare, Training, from_bytes, to_bytes};
pub use description::{Content, Description, Feature, Input, Kind, Output, Parameter, Range};
pub use extractor::{Extractor, FEATURES, Labels};
pub use matrix::Matrix;
pub use oncoprop_base::{Error, Kind as FeatureKind, Memo, Reference, Result, Shared, Tables, columns, table};
pub use serde_json::{Value, json};
pub use settings::{Grid, Settings};
