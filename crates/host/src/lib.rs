//! Loads plugins and serves their callbacks.
