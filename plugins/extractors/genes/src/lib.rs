//! Extractors that test each gene's mutations.

mod activedriver;
mod burden;
mod covariates;
mod homology;
mod method;
mod mutation_count;
mod mutations;
mod null;
mod oncodriveclust;
mod oncodrivefm;
mod patterns;
mod proteins;
mod selection;
mod simon;
mod sites;
mod traits;
mod trend;

use method::Adapter;
use oncoprop_plugin::Plugin;

pub const PLUGINS: &[Plugin] = &[
    Plugin::extractor::<Adapter<selection::Selection>>(),
    Plugin::extractor::<Adapter<burden::Burden>>(),
    Plugin::extractor::<Adapter<oncodrivefm::OncodriveFm>>(),
    Plugin::extractor::<Adapter<oncodriveclust::OncodriveClust>>(),
    Plugin::extractor::<Adapter<activedriver::ActiveDriver>>(),
    Plugin::extractor::<Adapter<simon::Simon>>(),
    Plugin::extractor::<Adapter<mutation_count::MutationCount>>(),
    Plugin::extractor::<Adapter<patterns::Patterns>>(),
    Plugin::extractor::<Adapter<traits::Traits>>(),
    Plugin::extractor::<Adapter<homology::Homology>>(),
];

/// `apply` computes a model's features only with the version that the run had. So this does not follow the program's
/// version, and changes only if a feature's values do.
const VERSION: &str = "0.1.0";
