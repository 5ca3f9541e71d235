//! Extractors that test each gene's mutations.

use oncoprop_plugin::Plugin;

pub const PLUGINS: &[Plugin] = &[];
