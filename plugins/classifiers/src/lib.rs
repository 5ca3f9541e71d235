//! The built-in classifiers.

use oncoprop_plugin::Plugin;

pub const PLUGINS: &[Plugin] = &[];
