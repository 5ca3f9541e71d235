//! Extractors that find modules and neighbourhoods in networks.
