//! Extractors that read other tools' own output.

use oncoprop_plugin::Plugin;

pub const PLUGINS: &[Plugin] = &[];
