//! NetBox: modules among the mutated genes and the linkers that join them.
//!
//! It follows netboxr 1.7.2. As there, only the candidates count in the adjustment of the linkers' P-values, so linkers
//! can outnumber the altered genes.
//!
//! Departures: `min_share` is ours, for exomes. Ties in betweenness go by gene name. On a large graph, `auto` turns to
//! greedy merging and warns; that gives other modules, and calls the few genes that betweenness leaves alone.

mod linkers;
mod significance;

use oncoprop_network::Graph;
use oncoprop_plugin::{
    Description, Error, Extractor, FEATURES, Host, Labels, RecordBatch, Result, Settings, Tables, table,
};

use self::linkers::{Candidate, Rule};
use crate::events::Events;
use crate::partition::{self, Partition};
use crate::{Links, VERSION};

/// The cost of betweenness grows as edges² · genes. This much takes a few seconds.
const AFFORDABLE: f64 = 3e9;

pub struct NetBox {
    links: Links,
    /// The frequently mutated genes that the network has, in rising order.
    altered: Vec<usize>,
    rule: Rule,
    /// The cost of betweenness above which greedy merging takes its place.
    max_cost: f64,
    rounds: usize,
}

impl Extractor for NetBox {
    fn describe() -> Description {
        let summary = "Links to network modules of frequently mutated genes";
        let description =
            Description::extractor("netbox", VERSION, summary).citation("Cerami et al., PLoS ONE 5:e8918, 2010");
        Rule::describe(Links::describe(Events::describe_frequent(description)))
            .choice(
                "clustering",
                "auto",
                &["auto", "betweenness", "greedy"],
                "Divide the graph by edge betweenness or by greedy merging; auto is greedy only for a large graph",
            )
            .integer("rounds", 0, 0, 100_000, "Rounds of the global and local significance tests; 0 skips them")
            .output("modules", "Each gene's module, and whether it is a linker")
            .output("linkers", "The test of every candidate linker, best first")
            .output("edges", "The edges among the genes of the modules")
            .output("summary", "The size and modularity of the graph, and the significance tests")
    }

    fn open(inputs: Tables, settings: &Settings, _: &Host) -> Result<Self> {
        let (links, events) = (Links::open(&inputs, settings)?, Events::frequent(&inputs, settings)?);
        let altered: Vec<_> = events.genes.iter().filter_map(|gene| links.graph().find(gene)).collect();
        if altered.is_empty() {
            return Err(Error::not_applicable(format!(
                "the network has none of the {} frequently mutated genes; check that both name genes the same way",
                events.genes.len()
            )));
        }
        let max_cost = match settings.choice("clustering")? {
            "betweenness" => f64::INFINITY,
            "greedy" => 0.0,
            _ => AFFORDABLE,
        };
        Ok(Self { links, altered, rule: Rule::new(settings)?, max_cost, rounds: settings.integer("rounds")? })
    }

    fn extract(&self, _: Option<&Labels>, seed: u64, host: &Host) -> Result<Tables> {
        let (candidates, graph) = self.connect(&self.altered)?;
        if self.max_cost == AFFORDABLE && self.is_greedy(&graph) {
            host.warn(&format!(
                "netbox: greedy merging divides the graph, since betweenness is slow on {} edges (see `clustering`)",
                graph.edge_count()
            ));
        }
        let partition = self.divide(&graph, host)?;
        let mut modules = partition.named_modules(&graph);
        modules.retain(|genes| genes.len() > 1);

        let modularity = partition.modularity(&graph);
        let mut summary = vec![
            ("altered", table::of_counts([self.altered.len()])),
            ("linkers", table::of_counts([candidates.iter().filter(|candidate| candidate.kept).count()])),
            ("genes", table::of_counts([graph.len()])),
            ("edges", table::of_counts([graph.edge_count()])),
            ("modules", table::of_counts([modules.len()])),
            ("modularity", table::of_numbers([modularity])),
        ];
        if self.rounds > 0 && !graph.is_empty() {
            let tests = significance::test(self, &graph, modularity, seed, host)?;
            summary.extend(tests.map(|(name, value)| (name, table::of_numbers([value]))));
        }
        let edges = partition::edges(&graph);
        let edges = [
            ("gene_a", table::of_texts(edges.iter().map(|&(a, _)| &graph.genes()[a]))),
            ("gene_b", table::of_texts(edges.iter().map(|&(_, b)| &graph.genes()[b]))),
        ];
        Ok(Tables::default()
            .with(FEATURES, self.links.features("netbox", &modules, host)?)
            .with("modules", self.module_table(&modules)?)
            .with("linkers", linkers::table(self.links.graph(), &candidates)?)
            .with("edges", table::new(edges)?)
            .with("summary", table::new(summary)?))
    }
}

impl NetBox {
    /// The candidate linkers, and the unweighted graph of `altered` and the kept ones.
    fn connect(&self, altered: &[usize]) -> Result<(Vec<Candidate>, Graph)> {
        let candidates = self.rule.test(self.links.graph(), altered);
        let linkers = candidates.iter().filter(|candidate| candidate.kept).map(|candidate| candidate.gene);
        let genes: Vec<_> = altered.iter().copied().chain(linkers).collect();
        Ok((candidates, partition::subgraph(self.links.graph(), &genes, |_| 1.0)?))
    }

    fn is_greedy(&self, graph: &Graph) -> bool {
        (graph.edge_count() as f64).powi(2) * graph.len() as f64 > self.max_cost
    }

    fn divide(&self, graph: &Graph, host: &Host) -> Result<Partition> {
        if self.is_greedy(graph) { Ok(partition::by_merging(graph)) } else { partition::by_betweenness(graph, host) }
    }

    fn module_table(&self, modules: &[Vec<&str>]) -> Result<RecordBatch> {
        let is_linker =
            |name: &&str| self.links.graph().find(name).is_some_and(|gene| self.altered.binary_search(&gene).is_err());
        let [gene, module] = crate::module_columns(modules);
        table::new([gene, module, ("linker", table::of_flags(modules.iter().flatten().map(is_linker)))])
    }
}
