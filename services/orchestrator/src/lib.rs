//! The orchestrator service: runs recipes on uploaded files.

mod embedding;
mod evidence;
mod extract;
mod inputs;
mod job;
mod methods;
mod rank;
mod recipe;
mod service;

pub use inputs::{IMPORT_ROLE, NOT_EMBEDDED, describe_inputs, read_options};
pub use service::Orchestrator;
