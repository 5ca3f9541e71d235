//! FLNP, reconstructed from one sentence: modules among the known genes and FLN's top list.
//!
//! All that is published is that it maximises modularity on the functional network. Its feature carries much the same
//! information as FLN's.

use oncoprop_plugin::{Description, Error, Extractor, FEATURES, Host, Labels, Result, Settings, Tables, table};

use crate::fln::Seeding;
use crate::{VERSION, partition};

pub struct Flnp {
    seeding: Seeding,
    min_weight: f64,
    min_genes: usize,
    min_seeds: usize,
}

impl Extractor for Flnp {
    fn describe() -> Description {
        let summary = "Functional links to modules around known drivers (a reconstruction)";
        Seeding::describe(
            Description::extractor("flnp", VERSION, summary).citation("Liu et al., Scientific Reports 5:10204, 2015"),
        )
        .number("min_weight", 0.1, 0.0, 1e9, "Build modules from the edges with a weight above this")
        .integer("min_genes", 3, 1, 100_000, "Keep modules with at least this many genes")
        .integer("min_seeds", 2, 0, 100_000, "Keep modules with at least this many seeds")
        .output("modules", "Each gene's module, and whether it is a seed")
        .output("summary", "The size and modularity of the graph that was divided")
    }

    fn open(inputs: Tables, settings: &Settings, _: &Host) -> Result<Self> {
        Ok(Self {
            seeding: Seeding::open("flnp", &inputs, settings)?,
            min_weight: settings.number("min_weight")?,
            min_genes: settings.integer("min_genes")?,
            min_seeds: settings.integer("min_seeds")?,
        })
    }

    fn extract(&self, labels: Option<&Labels>, _: u64, host: &Host) -> Result<Tables> {
        let labels = labels.ok_or_else(|| Error::failed("it needs labels"))?;
        let (network, seeds) = (self.seeding.graph(), self.seeding.seeds(labels));
        let mut genes = seeds.found.clone();
        genes.extend(self.seeding.top(&seeds).into_iter().map(|(gene, _)| gene).filter(|&gene| !seeds.inside[gene]));
        let graph = partition::subgraph(network, &genes, |weight| if weight > self.min_weight { weight } else { 0.0 })?;
        let partition = partition::by_merging(&graph);

        let is_seed = |name: &&str| network.find(name).is_some_and(|gene| seeds.inside[gene]);
        let mut modules = partition.named_modules(&graph);
        modules.retain(|genes| {
            genes.len() >= self.min_genes && genes.iter().copied().filter(is_seed).count() >= self.min_seeds
        });
        let [gene, module] = crate::module_columns(&modules);
        let seed = ("seed", table::of_flags(modules.iter().flatten().map(is_seed)));
        let summary = table::new([
            ("genes", table::of_counts([graph.len()])),
            ("edges", table::of_counts([graph.edge_count()])),
            ("modularity", table::of_numbers([partition.modularity(&graph)])),
        ])?;
        Ok(Tables::default()
            .with(FEATURES, self.seeding.features(modules.iter().flatten().copied(), labels, host)?)
            .with("modules", table::new([gene, module, seed])?)
            .with("summary", summary))
    }
}
