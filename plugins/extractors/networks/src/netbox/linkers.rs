//! Linkers: unaltered genes with more altered neighbours than their degree explains.

use oncoprop_network::Graph;
use oncoprop_plugin::{Description, RecordBatch, Result, Settings, table};
use oncoprop_stats::{benjamini_hochberg, hypergeometric};

/// How candidates are tested, and which are kept.
pub struct Rule {
    point: bool,
    cutoff: f64,
}

/// A gene with at least two altered neighbours.
pub struct Candidate {
    pub gene: usize,
    pub kept: bool,
    altered_neighbours: usize,
    p: f64,
    q: f64,
}

impl Rule {
    pub fn describe(description: Description) -> Description {
        description.number("linker_q", 0.05, 0.0, 1.0, "Keep linkers with a q-value below this; 0 keeps none").choice(
            "linker_test",
            "tail",
            &["tail", "point"],
            "The hypergeometric tail, as netboxr has it, or the point probability, as the Java program has it",
        )
    }

    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self { point: settings.choice("linker_test")? == "point", cutoff: settings.number("linker_q")? })
    }

    /// Every candidate, best first.
    pub fn test(&self, graph: &Graph, altered: &[usize]) -> Vec<Candidate> {
        let mut counts = vec![0; graph.len()];
        altered.iter().flat_map(|&gene| graph.neighbours(gene)).for_each(|&to| counts[to as usize] += 1);
        altered.iter().for_each(|&gene| counts[gene] = 0);
        let genes: Vec<usize> = (0..graph.len()).filter(|&gene| counts[gene] >= 2).collect();
        let p_value = |&gene: &usize| {
            let chances = hypergeometric(altered.len(), graph.degree(gene), graph.len());
            let tail = &chances[counts[gene]..];
            if self.point { tail[0] } else { tail.iter().rev().sum::<f64>().min(1.0) }
        };
        let p: Vec<f64> = genes.iter().map(p_value).collect();
        let q = benjamini_hochberg(&p);
        let candidate =
            |(gene, (p, q))| Candidate { gene, kept: q < self.cutoff, altered_neighbours: counts[gene], p, q };
        let mut candidates: Vec<_> = genes.into_iter().zip(p.into_iter().zip(q)).map(candidate).collect();
        candidates.sort_by(|a, b| a.p.total_cmp(&b.p));
        candidates
    }
}

pub fn table(graph: &Graph, candidates: &[Candidate]) -> Result<RecordBatch> {
    let all = || candidates.iter();
    table::new([
        ("gene", table::of_texts(all().map(|candidate| &graph.genes()[candidate.gene]))),
        ("altered_neighbours", table::of_counts(all().map(|candidate| candidate.altered_neighbours))),
        ("degree", table::of_counts(all().map(|candidate| graph.degree(candidate.gene)))),
        ("p", table::of_numbers(all().map(|candidate| candidate.p))),
        ("q", table::of_numbers(all().map(|candidate| candidate.q))),
        ("kept", table::of_flags(all().map(|candidate| candidate.kept))),
    ])
}
