//! How strongly the known drivers reach a gene, when the links inside a dense module count for little.
//!
//! FLN gives its highest values to the members of any large complex that holds a known driver, since they are all linked
//! to each other. Such links repeat one fact, so each is discounted here by the partners that its two genes share.

use oncoprop_network::Graph;
use oncoprop_plugin::{Description, Error, Extractor, FEATURES, Host, Labels, Result, Settings, Shared, Tables, table};

use crate::members::Members;
use crate::spread::Spread;
use crate::{VERSION, with_scores};

const NAMES: [&str; 2] = ["direct", "indirect"];
/// Shared partners are counted among at most this many, evenly chosen, so that a dense network stays quick.
const MOST_COMPARED: usize = 128;
/// Added to a gene's strength, as a share of the mean, so that one with few links does not pass on all that it gets.
const DAMPING: f64 = 0.3;

pub struct Reach {
    graph: Shared<Graph>,
    /// Each gene's discounted weights, beside its neighbours.
    weights: Vec<Vec<f64>>,
    /// Their sums.
    strengths: Vec<f64>,
    damping: f64,
}

impl Extractor for Reach {
    fn describe() -> Description {
        let summary = "Links to known drivers, direct or through a partner";
        with_scores(
            Description::extractor("reach", VERSION, summary).input("network", "Any gene network").uses_labels(),
            NAMES,
        )
    }

    fn open(inputs: Tables, _: &Settings, host: &Host) -> Result<Self> {
        let Spread { graph, unit, .. } = Spread::open(&inputs)?;
        let weights = discounted(&graph, unit, host)?;
        let strengths: Vec<f64> = weights.iter().map(|own| own.iter().sum()).collect();
        let damping = DAMPING * strengths.iter().sum::<f64>() / graph.len() as f64;
        Ok(Self { graph, weights, strengths, damping })
    }

    fn extract(&self, labels: Option<&Labels>, _: u64, _: &Host) -> Result<Tables> {
        let labels = labels.ok_or_else(|| Error::bad_input("reach needs labels"))?;
        let mut direct = vec![0.0; self.graph.len()];
        let mut totals = [0.0; 2];
        let passed = |gene: usize, reached: f64| reached / (self.strengths[gene] + self.damping);
        for (to, weight) in
            Members::new(&self.graph, labels.positives()).found.into_iter().flat_map(|seed| self.edges(seed))
        {
            direct[to] += weight;
            totals = [totals[0] + weight, totals[1] + passed(to, weight) * self.strengths[to]];
        }
        // A run extracts thousands of times, mostly for a few genes, so the second step is taken only for those.
        let values = |gene: usize| {
            [direct[gene], self.edges(gene).map(|(from, weight)| weight * passed(from, direct[from])).sum()]
        };
        let rows: Vec<[f64; 2]> =
            labels.iter().map(|(gene, _)| self.graph.find(gene).map_or([0.0; 2], values)).collect();
        let column = |i: usize| {
            let mean = (totals[i] / self.graph.len() as f64).max(f64::MIN_POSITIVE);
            (NAMES[i], table::of_numbers(rows.iter().map(|row| row[i] / mean)))
        };
        let genes = ("gene", table::of_texts(labels.iter().map(|(gene, _)| gene)));
        Ok(Tables::default().with(FEATURES, table::new([genes, column(0), column(1)])?))
    }
}

impl Reach {
    fn edges(&self, gene: usize) -> impl Iterator<Item = (usize, f64)> {
        self.graph.neighbours(gene).iter().zip(&self.weights[gene]).map(|(&to, &weight)| (to as usize, weight))
    }
}

/// Each weight in `unit`s, over the root of one more than the partners that its genes share.
fn discounted(graph: &Graph, unit: f64, host: &Host) -> Result<Vec<Vec<f64>>> {
    let mut weights: Vec<Vec<f64>> = (0..graph.len()).map(|gene| vec![0.0; graph.degree(gene)]).collect();
    let mut is_partner = vec![false; graph.len()];
    for gene in 0..graph.len() {
        host.check_cancelled()?;
        graph.neighbours(gene).iter().for_each(|&to| is_partner[to as usize] = true);
        // Each edge is met once, and the shorter of its two lists is read.
        let lesser =
            graph.edges(gene).enumerate().filter(|&(_, (to, _))| (graph.degree(to), to) < (graph.degree(gene), gene));
        for (place, (other, weight)) in lesser {
            let partners = graph.neighbours(other);
            let stride = partners.len().div_ceil(MOST_COMPARED);
            let shared = stride * partners.iter().step_by(stride).filter(|&&to| is_partner[to as usize]).count();
            let weight = weight * unit / (1.0 + shared as f64).sqrt();
            weights[gene][place] = weight;
            weights[other][partners.partition_point(|&to| (to as usize) < gene)] = weight;
        }
        graph.neighbours(gene).iter().for_each(|&to| is_partner[to as usize] = false);
    }
    Ok(weights)
}
