//! The built-in extractors as a shared library.

oncoprop_plugin::export!(
    oncoprop_gene_extractors::PLUGINS,
    oncoprop_network_extractors::PLUGINS,
    oncoprop_importers::PLUGINS,
);
