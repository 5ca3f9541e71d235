//! Both sides of the C ABI. Plugin authors need nothing here beyond what the crate root exports.

pub mod abi;
mod client;
mod export;
mod host;
mod marshal;

pub use client::{ClassifierHandle, ExtractorHandle, Handle, Model, Opened, Prepared};
pub use export::{Plugin, enter};
pub use host::{Host, Level, Services};
