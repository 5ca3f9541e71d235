//! Scenarios that drive the real binary, and real sockets on loopback.

mod api;
mod apply;
mod bad_input;
mod checks;
#[cfg(target_os = "linux")]
mod crowds;
mod damage;
mod data;
mod demo;
mod drivers;
mod explain;
mod groups;
mod plugin_folder;
mod privacy;
mod ranking;
mod real_data;
#[cfg(target_os = "linux")]
mod references;
mod released;
mod resilience;
#[cfg(target_os = "linux")]
mod s3;
mod scripts;
mod security;
mod stack;
mod stores;
mod support;
mod tables;
mod verdict;
