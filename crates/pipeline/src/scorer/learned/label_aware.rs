//! The features that are made from labels, anew for each split.

use oncoprop_plugin::Result;
use oncoprop_protocol::{Split, crossfit, measured};
use rayon::prelude::*;

use super::verdict::{majority, mean_by_gene, mean_by_row};
use crate::evidence::Evidence;
use crate::shard::Share;
use crate::{Extracted, Runner, Stage};

/// Fills the columns of the methods that wait for labels.
pub fn fill(
    runner: &Runner,
    share: &Share,
    extracted: &Extracted,
    splits: &[Split],
    evidence: &mut Evidence,
) -> Result<()> {
    let Evidence { genes, columns, .. } = evidence;
    for (method, opened, key) in &extracted.waiting {
        let (stage, key) = (format!("{} in each split", opened.description().name), key.clone().and(&genes)?);
        let ours = share.take(Stage::LabelAware, 0..splits.len());
        let mut values: Vec<crossfit::Values> = runner.stage(&stage, ours.len(), |step| {
            let unit = |split| {
                runner.unit(&key.clone().and_split(split)?, |host| crossfit::values(opened, genes, split, host))
            };
            ours.par_iter().map(|&index| unit(&splits[index]).inspect(|_| step())).collect()
        })?;
        if share.ends_with(Stage::LabelAware) {
            continue;
        }
        let scored = |split: &Split| split.training.rows.len()..;
        let calls =
            splits.iter().zip(&values).map(|(split, values)| Some((split, &values.called.as_ref()?[scored(split)])));
        let called = calls.collect::<Option<Vec<_>>>().map(|calls| majority(genes.len(), calls));
        for (index, column) in columns.iter_mut().filter(|column| column.is_from(method)).enumerate() {
            let mut by_split: Vec<Vec<f64>> =
                values.iter_mut().map(|values| std::mem::take(&mut values.columns[index])).collect();
            column.values = if measured(splits).len() < splits.len() {
                pool(genes.len(), splits, &mut by_split)
            } else {
                mean_by_gene(genes.len(), splits.iter().zip(&by_split).map(|(split, all)| (split, &all[scored(split)])))
            };
            column.called.clone_from(&called);
            column.by_split = Some(by_split);
        }
    }
    Ok(())
}

/// Each gene's mean over all the repeats' splits, which then keep only their training rows' values.
///
/// Which of a gene's relatives and partners a split happens to hide moves its score more than anything else. Its own label
/// is hidden in every split, those that train on it too, so all of them can go into the value that it is scored by.
fn pool(genes: usize, splits: &[Split], by_split: &mut [Vec<f64>]) -> Vec<f64> {
    let repeats = splits.iter().zip(&*by_split).filter(|(split, _)| split.is_repeat);
    let means = mean_by_row(genes, repeats.flat_map(|(split, own)| split.rows().zip(own.iter().copied())));
    for (split, own) in splits.iter().zip(by_split).filter(|(split, _)| split.is_repeat) {
        *own = own[..split.training.rows.len()].to_vec();
    }
    means
}
