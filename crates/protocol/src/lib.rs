//! Splits, tuning and metrics.
