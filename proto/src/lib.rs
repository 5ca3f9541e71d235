//! The gRPC API, and what its clients and servers have in common.

#![allow(clippy::large_enum_variant, reason = "prost generates the enums")]

mod link;
mod options;
mod run;
pub mod status;
pub mod stream;

pub use link::{CLIENT_HEADER, Line, Link, Orchestrator, RUN_HEADER, Token};
pub use run::{RUN_ID_DIGITS, is_file_id, is_run_id};

tonic::include_proto!("oncoprop.v1");

/// The role of another tool's output, which goes to an importer instead of the input layer.
pub const IMPORT_ROLE: &str = "import";
/// The role of an atlas, in place of the built-in one.
pub const ATLAS_ROLE: &str = "atlas";
/// The role of a file from a run folder's `models/`, and of its manifest.
pub const MODEL_ROLE: &str = "model";

/// The compiled protos, for reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// The largest message that the orchestrator takes: a spec with some 100,000 files.
pub const MESSAGE_BYTES: usize = 32 << 20;
