//! Whether a cohort was sequenced on a gene panel.

use oncoprop_genome::Mutation;

use crate::Gene;

/// Exomes reach nine tenths or more of the genes that an even spread would reach, and panels far fewer.
const LEAST_SPREAD: f64 = 0.75;
/// Few of an exome's mutated genes drive some cancer, and many of a panel's do.
const MOST_SELECTED: f64 = 0.2;

/// `own` has each gene's mutations.
pub fn is_panel(genes: &[Gene], own: &[&[Mutation]]) -> bool {
    let mut counts: Vec<usize> = own.iter().map(|own| own.len()).collect();
    let is_mutated = || genes.iter().zip(&counts).filter(|&(_, &count)| count > 0);
    let (mutated, selected) = (is_mutated().count(), is_mutated().map(|it| it.0.elsewhere.selected).sum::<f64>());
    // The most mutated genes may be drivers, which concentrate an exome's mutations too.
    counts.sort_unstable();
    let most = counts[counts.len() - 1 - mutated / 10];
    let mutations = counts.iter().map(|&count| count.min(most)).sum::<usize>() as f64;
    let rate = mutations / genes.iter().map(|gene| gene.protein.length()).sum::<f64>();
    let reached: f64 = genes.iter().map(|gene| 1.0 - (1.0 + rate * gene.protein.length() / 2.0).powi(-2)).sum();
    (mutated as f64) < LEAST_SPREAD * reached || selected > MOST_SELECTED * mutated as f64
}
