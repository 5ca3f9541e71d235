//! Extractors that test each gene's mutations.
