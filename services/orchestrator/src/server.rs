//! The side that clients talk to. It loads no plugin and parses no input file.

mod atlas;
mod calls;
mod children;
mod cluster;
mod execute;
mod executor;
mod explain;
mod files;
mod folders;
mod orchestrator;
mod retention;
mod runs;
mod service;
mod sharing;
mod validate;

pub use children::Children;
pub use cluster::Cluster;
pub use executor::Executor;
pub use orchestrator::{Limits, Orchestrator};
