//! Loads plugins and serves their callbacks.

#[allow(unsafe_code, reason = "this module opens shared libraries")]
mod loader;
mod nesting;
mod registry;
mod scripts;
mod session;

pub use registry::{Entry, Registry};
pub use session::{Cancel, Session};
