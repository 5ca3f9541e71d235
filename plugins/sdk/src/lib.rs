//! Write oncoprop classifiers and extractors in safe Rust.
