//! The built-in classifiers.
