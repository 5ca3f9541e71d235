//! The embedding service.
