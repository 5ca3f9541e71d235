//! Extractors that find modules and neighbourhoods in networks.
//!
//! [`Links`] and [`Linkage`] turn modules into features. They are public so that importers do it the same way.

mod closeness;
mod dendrix;
mod diffusion;
mod events;
mod fln;
mod flnp;
mod linkage;
mod links;
mod members;
mod memo;
mod netbox;
mod netsig;
mod partition;
mod random;
mod random_walk;
mod reach;
mod scores;
mod spectrum;
mod spread;
mod summary;
mod topology;

pub use linkage::Linkage;
pub use links::Links;
use oncoprop_network::Graph;
use oncoprop_plugin::arrow_array::ArrayRef;
use oncoprop_plugin::{Description, Error, FeatureKind, Plugin, Result, Shared, Tables, table};

pub const PLUGINS: &[Plugin] = &[
    Plugin::extractor::<netbox::NetBox>(),
    Plugin::extractor::<memo::Memo>(),
    Plugin::extractor::<dendrix::Dendrix>(),
    Plugin::extractor::<fln::Fln>(),
    Plugin::extractor::<flnp::Flnp>(),
    Plugin::extractor::<reach::Reach>(),
    Plugin::extractor::<netsig::NetSig>(),
    Plugin::extractor::<random_walk::RandomWalk>(),
    Plugin::extractor::<closeness::Closeness>(),
    Plugin::extractor::<diffusion::Diffusion>(),
    Plugin::extractor::<topology::Topology>(),
    Plugin::extractor::<spectrum::Spectrum>(),
    Plugin::extractor::<summary::Summary>(),
];

/// `apply` computes a model's features only with the version that the run had. So this does not follow the program's
/// version, and changes only if a feature's values do.
const VERSION: &str = "0.1.0";

/// The columns `gene` and `module`, with a row for each member. Modules count from 1.
pub fn module_columns(modules: &[Vec<&str>]) -> [(&'static str, ArrayRef); 2] {
    let numbers = modules.iter().zip(1..).flat_map(|(genes, number)| std::iter::repeat_n(number, genes.len()));
    [("gene", table::of_texts(modules.iter().flatten())), ("module", table::of_counts(numbers))]
}

/// Describes features that are all scores.
fn with_scores(description: Description, names: impl IntoIterator<Item = impl AsRef<str>>) -> Description {
    names.into_iter().fold(description, |description, name| description.feature(name.as_ref(), FeatureKind::Score))
}

/// The network in the input of this name. It has at least one edge.
fn graph(inputs: &Tables, name: &str) -> Result<Shared<Graph>> {
    // A recipe goes back and forth between the main network, the functional one and one more.
    static GRAPHS: oncoprop_plugin::Memo<Graph> = oncoprop_plugin::Memo::keeping(3);
    let graph = GRAPHS.get(inputs.get(name)?, Graph::from_table).map_err(Error::bad_input)?;
    if graph.is_empty() { Err(Error::bad_input(format!("`{name}` has no edge between two genes"))) } else { Ok(graph) }
}
