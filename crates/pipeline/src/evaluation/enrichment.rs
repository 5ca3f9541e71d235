//! Fisher's test of the new candidates against pathways and against the other methods' calls.

use std::collections::{BTreeMap, BTreeSet};

use oncoprop_plugin::{RecordBatch, Result, table};
use oncoprop_stats::{benjamini_hochberg, hypergeometric_tail};

use crate::Learned;

type Rows = BTreeSet<usize>;

/// The top genes outside the labels, among the unlabeled genes that are in any set.
pub fn of_pathways(run: &Learned, gene_sets: &RecordBatch) -> Result<RecordBatch> {
    let mut sets: BTreeMap<&str, Rows> = BTreeMap::new();
    for (set, gene) in table::texts(gene_sets, "set")?.iter().zip(table::texts(gene_sets, "gene")?) {
        if let Some((set, row)) = set.zip(gene.and_then(|gene| run.evidence.row(gene)).filter(|&row| !run.known[row])) {
            sets.entry(set).or_default().insert(row);
        }
    }
    let background: Rows = sets.values().flatten().copied().collect();
    let top = run.order().iter().copied().filter(|&row| !run.known[row]).take(run.recipe.top);
    let chosen: Rows = top.filter(|row| background.contains(row)).collect();
    test(run, "set", &chosen, background.len(), sets.into_iter().collect())
}

/// The called genes outside the labels, among all unlabeled genes.
pub fn of_methods(run: &Learned) -> Result<RecordBatch> {
    let new = |calls: &[bool]| (0..calls.len()).filter(|&row| calls[row] && !run.known[row]).collect::<Rows>();
    let sets = run.verdicts.baselines.iter().filter_map(|baseline| baseline.calls.as_ref());
    let unlabeled = run.known.iter().filter(|&&known| !known).count();
    test(
        run,
        "method",
        &new(&run.verdicts.consensus.calls),
        unlabeled,
        sets.map(|(name, calls)| (&**name, new(calls))).collect(),
    )
}

fn test(run: &Learned, key: &str, chosen: &Rows, background: usize, sets: Vec<(&str, Rows)>) -> Result<RecordBatch> {
    let mut tests: Vec<(f64, &str, usize, Vec<&str>)> = Vec::new();
    for (name, rows) in sets {
        let shared: Vec<&str> = chosen.intersection(&rows).map(|&row| run.evidence.genes[row].as_str()).collect();
        tests.push((hypergeometric_tail(shared.len(), chosen.len(), rows.len(), background), name, rows.len(), shared));
    }
    tests.sort_by(|a, b| a.0.total_cmp(&b.0));
    let p: Vec<f64> = tests.iter().map(|test| test.0).collect();
    table::new([
        (key, table::of_texts(tests.iter().map(|test| test.1))),
        ("size", table::of_counts(tests.iter().map(|test| test.2))),
        ("overlap", table::of_counts(tests.iter().map(|test| test.3.len()))),
        ("candidates", table::of_counts(tests.iter().map(|_| chosen.len()))),
        ("background", table::of_counts(tests.iter().map(|_| background))),
        ("p", table::of_numbers(p.iter().copied())),
        ("q", table::of_numbers(benjamini_hochberg(&p))),
        ("genes", table::of_texts(tests.iter().map(|test| test.3.join(" ")))),
    ])
}
