//! The gene-level methods, driven through the plugin function table.

mod activedriver;
mod burden;
mod calibration;
mod cohorts;
mod oncodriveclust;
mod oncodrivefm;
mod passengers;
mod patterns;
mod simon;
mod support;
