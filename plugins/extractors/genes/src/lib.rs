//! Extractors that test each gene's mutations.

mod activedriver;
mod amino_acids;
mod burden;
mod columns;
mod method;
mod mutation_count;
mod mutations;
mod numerics;
mod oncodriveclust;
mod oncodrivefm;
mod proteins;
mod regression;
mod simon;
mod sites;

use method::Adapter;
use oncoprop_plugin::Plugin;

pub const PLUGINS: &[Plugin] = &[
    Plugin::extractor::<Adapter<burden::Burden>>(),
    Plugin::extractor::<Adapter<oncodrivefm::OncodriveFm>>(),
    Plugin::extractor::<Adapter<oncodriveclust::OncodriveClust>>(),
    Plugin::extractor::<Adapter<activedriver::ActiveDriver>>(),
    Plugin::extractor::<Adapter<simon::Simon>>(),
    Plugin::extractor::<Adapter<mutation_count::MutationCount>>(),
];
