//! What is looked for in the inputs before they are trusted.

mod finding;

pub use finding::{Check, Finding, Status};
