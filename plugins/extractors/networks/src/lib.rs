//! Extractors that find modules and neighbourhoods in networks.

use oncoprop_plugin::Plugin;

pub const PLUGINS: &[Plugin] = &[];
