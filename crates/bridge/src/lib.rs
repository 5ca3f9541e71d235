//! Runs plugins that are scripts. Each runs in processes of its own, and stands behind the same function table as any
//! other plugin. `docs/scripts.md` describes what the two sides say to each other.

mod classifier;
mod extractor;
mod language;
mod message;
mod output;
mod process;
mod running;
mod script;
mod slots;
mod tables;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use language::Options;
use running::Running;
pub use script::Script;
pub use slots::stop_idle;

/// Nothing here is left half done by a panic, so a poisoned lock needs no care.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A seed that R and every Python library take.
fn seed(seed: u64) -> u64 {
    seed % i32::MAX as u64
}
