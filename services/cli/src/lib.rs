//! Ranks cancer driver genes.
