//! The gRPC API, and Arrow streaming over it.

mod embed;
pub mod stream;

pub use embed::embed;

tonic::include_proto!("oncoprop.v1");

/// The compiled protos, for reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
