//! Gene networks and the MoPro embedding.
