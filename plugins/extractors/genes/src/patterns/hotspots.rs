//! Missense mutations that recur at one residue.

use oncoprop_genome::{Effect, Mutation, Sites};

use super::tumour_types::TumourTypes;

pub const NAMES: [&str; 6] =
    ["hotspot", "hotspot_types", "recurrent", "recurrent_share", "recurrent_within", "recurrent_across"];

/// How much likelier than on an even protein two passengers are to meet, since residues differ in mutability.
const UNEVEN: f64 = 2.5;

pub struct Hotspots {
    /// For each mutated residue, its tumours and its tumour types.
    residues: Vec<(usize, usize)>,
    missense: usize,
    length: f64,
}

/// In residues. Without site counts, the mutations must tell.
pub fn length(mutations: &[Mutation], sites: Option<&Sites>) -> f64 {
    let furthest = mutations.iter().filter_map(|mutation| mutation.protein_position).max().unwrap_or(1).max(100);
    sites.map_or(furthest as f64, |sites| sites.bases / 3.0)
}

impl Hotspots {
    pub fn new(mutations: &[Mutation], sites: Option<&Sites>, types: &TumourTypes) -> Self {
        let missense = mutations.iter().filter(|mutation| mutation.effect == Effect::Missense);
        let mut hits: Vec<_> = missense.filter_map(|m| Some((m.protein_position?, types.of(m), m.patient))).collect();
        hits.sort_unstable();
        hits.dedup();
        let residues = hits.chunk_by(|a, b| a.0 == b.0).map(|own| (own.len(), own.chunk_by(|a, b| a.1 == b.1).count()));
        Self { residues: residues.collect(), missense: hits.len(), length: length(mutations, sites) }
    }

    fn largest(&self) -> usize {
        self.residues.iter().map(|&(tumours, _)| tumours).max().unwrap_or(0)
    }

    /// How many mutations share their residue with another.
    fn recurrent(&self) -> f64 {
        self.residues.iter().map(|&(tumours, _)| tumours).filter(|&tumours| tumours > 1).sum::<usize>() as f64
    }

    /// In the order of [`NAMES`]. An artefact of one study recurs within it, and a true hotspot across tumour types.
    pub fn features(&self) -> [f64; 6] {
        let sum =
            |part: fn(usize, usize) -> usize| self.residues.iter().map(|&(n, types)| part(n, types)).sum::<usize>();
        let (missense, most_types) = (self.missense as f64, self.residues.iter().map(|own| own.1).max().unwrap_or(0));
        let by_chance = UNEVEN * missense * missense / (2.0 * self.length);
        [
            (self.largest() as f64).ln_1p(),
            (most_types as f64).ln_1p(),
            self.recurrent().ln_1p(),
            (self.recurrent() + 0.5) / (missense + 10.0),
            (sum(|tumours, types| tumours - types) as f64).ln_1p(),
            ((sum(|_, types| types * (types - 1) / 2) as f64 + 1.0) / (by_chance + 1.0)).ln(),
        ]
    }
}
