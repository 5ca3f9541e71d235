//! The built-in classifiers as a shared library.

oncoprop_plugin::export!(oncoprop_classifiers::PLUGINS, oncoprop_smartcore::PLUGINS);
