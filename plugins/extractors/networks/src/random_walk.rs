//! A random walk with restart, which spreads the gene scores over the network.

use oncoprop_network::Graph;
use oncoprop_plugin::{
    Description, Error, Extractor, FEATURES, FeatureKind, Host, Labels, Result, Settings, Shared, Tables, table,
};
use oncoprop_stats::significance;

use crate::{VERSION, scores};

/// The share of all heat that may be in the wrong place at the end.
const TOLERANCE: f64 = 1e-12;

pub struct RandomWalk {
    graph: Shared<Graph>,
    /// The heat that each gene starts with.
    start: Vec<f64>,
    restart: f64,
    weighted: bool,
}

impl Extractor for RandomWalk {
    fn describe() -> Description {
        Description::extractor("random-walk", VERSION, "Gene scores spread over the network by a random walk")
            .input("network", "The interaction network")
            .input(
                "scores",
                "Gene scores: the first column of P-values, as -log10 P, or of values that are not negative",
            )
            .number("restart", 0.5, 0.01, 1.0, "The chance at each step of going back to a gene drawn by its score")
            .flag("weighted", true, "Follow edges in proportion to their weights")
            .feature("heat", FeatureKind::Score)
    }

    fn open(inputs: Tables, settings: &Settings, host: &Host) -> Result<Self> {
        let graph = crate::graph(&inputs, "network")?;
        let scores = scores::first(&inputs, |scores| scores.values.iter().all(|&value| value >= 0.0))?;
        let scores = scores.ok_or_else(|| {
            Error::not_applicable(
                "it needs P-values or scores that are not negative, and the scores have no such column",
            )
        })?;
        let heat = scores.values.iter().map(|&value| if scores.are_p_values { significance(value) } else { value });
        let start = scores::spread(&graph, &scores.genes, heat)?;
        let total: f64 = start.iter().sum();
        if total.is_infinite() {
            return Err(Error::bad_input("the scores are too large to add up; scale them down"));
        } else if total == 0.0 {
            host.warn(
                "random-walk: no gene of the network has a score above 0 or a P-value below 1, so there is no heat",
            );
        }
        Ok(Self { graph, start, restart: settings.number("restart")?, weighted: settings.flag("weighted")? })
    }

    fn extract(&self, _: Option<&Labels>, _: u64, host: &Host) -> Result<Tables> {
        let Self { graph, start, restart, weighted } = self;
        let edges = |gene| graph.edges(gene).map(|(to, weight)| (to, if *weighted { weight } else { 1.0 }));
        let strengths: Vec<f64> = (0..graph.len()).map(|gene| edges(gene).map(|(_, weight)| weight).sum()).collect();
        let mut heat = start.clone();
        // At most twice the total is misplaced at first, and each step leaves 1 − restart of that.
        let mut error = 2.0;
        while error > TOLERANCE {
            host.check_cancelled()?;
            let leaving: Vec<_> = heat.iter().zip(&strengths).map(|(heat, strength)| heat / strength).collect();
            for (gene, heat) in heat.iter_mut().enumerate() {
                let arriving: f64 = edges(gene).map(|(from, weight)| weight * leaving[from]).sum();
                *heat = restart * start[gene] + (1.0 - restart) * arriving;
            }
            error *= 1.0 - restart;
        }
        let features = table::new([
            ("gene", table::of_texts(graph.genes())),
            ("heat", table::of_numbers(heat)),
            ("start", table::of_numbers(start.iter().copied())),
        ])?;
        Ok(Tables::default().with(FEATURES, features))
    }
}
