//! Which genes a cohort was sequenced for.

use oncoprop_genome::Cohort;

use crate::Gene;

/// Exomes reach nine tenths or more of the genes that an even spread would reach, and panels far fewer.
const LEAST_SPREAD: f64 = 0.75;
/// Few of an exome's mutated genes drive some cancer, and many of a panel's do.
const MOST_SELECTED: f64 = 0.2;

/// All of `genes` for an exome. For a panel, the mutated ones and `true`: spreading its mutations over every gene
/// would make each of its own look like a driver.
pub fn sequenced<'a>(cohort: &Cohort, mut genes: Vec<Gene<'a>>) -> (Vec<Gene<'a>>, bool) {
    let mut counts: Vec<usize> = genes.iter().map(|gene| cohort.of(gene.name).len()).collect();
    let is_mutated = || genes.iter().zip(&counts).filter(|&(_, &count)| count > 0);
    let (mutated, selected) = (is_mutated().count(), is_mutated().map(|it| it.0.elsewhere.selected).sum::<f64>());
    // The most mutated genes may be drivers, which concentrate an exome's mutations too.
    counts.sort_unstable();
    let most = counts[counts.len() - 1 - mutated / 10];
    let mutations = counts.iter().map(|&count| count.min(most)).sum::<usize>() as f64;
    let rate = mutations / genes.iter().map(|gene| gene.protein.length()).sum::<f64>();
    let reached: f64 = genes.iter().map(|gene| 1.0 - (1.0 + rate * gene.protein.length() / 2.0).powi(-2)).sum();
    let is_panel = (mutated as f64) < LEAST_SPREAD * reached || selected > MOST_SELECTED * mutated as f64;
    if is_panel {
        genes.retain(|gene| !cohort.of(gene.name).is_empty());
    }
    (genes, is_panel)
}
