//! The ensemble paper's feature for FLN and FLNP: a gene's mean linkage weight to a set of genes.

use oncoprop_network::Graph;
use oncoprop_plugin::{Description, FeatureKind, Host, RecordBatch, Result, Settings, Shared, Tables, table};

use crate::members::{self, Members};

/// The functional network, and what the mean runs over.
pub struct Linkage {
    graph: Shared<Graph>,
    linked_only: bool,
}

impl Linkage {
    /// Adds the input, the parameter and the feature.
    pub fn describe(description: Description) -> Description {
        description
            .input("functional_network", "The weighted functional linkage network")
            .choice(
                "mean",
                "all",
                &["all", "linked"],
                "Average a gene's weights over all the called genes, or only over those that it is linked to",
            )
            .feature("linkage", FeatureKind::Score)
    }

    pub fn open(inputs: &Tables, settings: &Settings) -> Result<Self> {
        let linked_only = settings.choice("mean")? == "linked";
        Ok(Self { graph: crate::graph(inputs, "functional_network")?, linked_only })
    }

    pub(crate) fn graph(&self) -> &Graph {
        &self.graph
    }

    /// `gene`, `linkage` and `called` for the genes of the network, then the called genes that it lacks.
    pub fn features(&self, method: &str, called: &[&str], host: &Host) -> Result<RecordBatch> {
        let members = Members::new(&self.graph, called.iter().copied());
        members.warn(method, host);
        self.rows(&members, &members::all_genes(&self.graph, &members).collect::<Vec<_>>())
    }

    /// The same columns for these genes only.
    pub(crate) fn rows(&self, members: &Members, genes: &[&str]) -> Result<RecordBatch> {
        let numbers: Vec<_> = genes.iter().map(|gene| self.graph.find(gene)).collect();
        let mut totals = vec![(0.0, 0); self.graph.len()];
        for (to, weight) in members.found.iter().flat_map(|&gene| self.graph.edges(gene)) {
            totals[to] = (totals[to].0 + weight, totals[to].1 + 1);
        }
        let mean = |gene: usize| {
            let (sum, links) = totals[gene];
            sum / if self.linked_only { links } else { members.len() }.max(1) as f64
        };
        let called = |(name, number): (&&str, &Option<usize>)| {
            number.map_or_else(|| members.absent.contains(name), |gene| members.inside[gene])
        };
        table::new([
            ("gene", table::of_texts(genes)),
            ("linkage", table::of_numbers(numbers.iter().map(|number| number.map_or(0.0, mean)))),
            ("called", table::of_flags(genes.iter().zip(&numbers).map(called))),
        ])
    }
}
