//! Scenarios that drive the real binary, and real sockets on loopback.

mod api;
mod bad_input;
mod data;
mod demo;
mod explain;
mod plugin_folder;
mod ranking;
mod real_data;
mod released;
#[cfg(target_os = "linux")]
mod references;
mod resilience;
mod security;
mod stack;
mod stores;
mod support;
