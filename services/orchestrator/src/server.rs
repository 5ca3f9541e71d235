//! The side that clients talk to. It loads no plugin and parses no input file.

mod execute;
mod executor;
mod files;
mod runs;
mod service;
mod validate;

pub use executor::{Children, Executor};
pub use service::{Limits, Orchestrator};
