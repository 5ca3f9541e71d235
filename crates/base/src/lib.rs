//! The error type and the Arrow table helpers that plugins and the program share. The SDK passes them on to plugins.

pub mod columns;
mod error;
mod kind;
mod memo;
mod reference;
pub mod table;
mod tables;

pub use arrow_array;
pub use arrow_array::RecordBatch;
pub use error::{Error, Result};
pub use kind::Kind;
pub use memo::{Memo, Shared};
pub use reference::Reference;
pub use tables::Tables;
