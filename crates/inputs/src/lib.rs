//! The input layer: file formats and gene identity.
