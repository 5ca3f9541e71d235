//! The importers, driven through the plugin ABI.

mod modules;
mod p_values;
mod real_files;
mod support;
