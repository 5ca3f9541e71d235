//! Simulated studies with planted drivers.
