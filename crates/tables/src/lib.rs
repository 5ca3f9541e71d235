//! Writes tables as Parquet, Arrow, TSV or CSV, and files whole or not at all.

mod atomic;
pub mod column;
mod format;
mod parquet;
mod text;

pub use atomic::{Place, write_files};
pub use format::Format;
