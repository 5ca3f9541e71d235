//! The orchestrator service.
//!
//! The [`Orchestrator`] keeps the runs and answers the API. A [`Worker`] computes one run. They share nothing but the
//! store, so the worker can be a thread or another process.

mod records;
mod server;
mod shortage;
mod worker;

pub use server::{Children, Cluster, Executor, Limits, Orchestrator};
pub use worker::Worker;
