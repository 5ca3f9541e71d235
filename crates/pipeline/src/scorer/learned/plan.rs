//! Turns the user's lists and the recipe's protocol into splits.

use oncoprop_inputs::{Folds, Study};
use oncoprop_plugin::{Error, Result};
use oncoprop_protocol::{Plan, Population, given_folds};
use oncoprop_recipe::{Negatives, Protocol, Recipe};

use crate::evidence::Evidence;

/// For each gene whether it is a known driver, and the splits.
pub fn make(recipe: &Recipe, study: &Study, evidence: &Evidence, seed: u64) -> Result<(Vec<bool>, Plan)> {
    let flags = |list: &Option<Vec<String>>| evidence.flags(list.as_deref().unwrap_or_default());
    let (mut known, spared) = (flags(&study.labels), flags(&study.not_negative));
    let mut negative = flags(&study.negatives);
    if let Some(Folds { genes, labels: Some(labels), .. }) = &study.folds {
        for (row, &label) in genes.iter().zip(labels).filter_map(|(gene, label)| Some((evidence.row(gene)?, label))) {
            *(if label { &mut known[row] } else { &mut negative[row] }) = true;
        }
    }
    if let Some(both) = (0..known.len()).find(|&row| known[row] && negative[row]) {
        return Err(Error::bad_input(format!(
            "{} is both a known driver and a negative; take it out of --labels, --negatives or --folds",
            evidence.genes[both]
        )));
    }

    let pool_is_negative = negative.contains(&true) || study.negatives.is_some();
    let eligible = if pool_is_negative { negative } else { eligible(&recipe.negatives, evidence)? };
    let pool: Vec<u32> =
        (0..known.len()).filter(|&row| eligible[row] && !known[row] && !spared[row]).map(|row| row as u32).collect();
    let population = Population { known, pool, pool_is_negative };
    let plan = match (&study.folds, &recipe.protocol) {
        (Some(folds), _) => {
            let takes_part =
                |&row: &usize| population.known[row] || population.pool.binary_search(&(row as u32)).is_ok();
            let rows: Vec<_> = folds.genes.iter().map(|gene| evidence.row(gene).filter(takes_part)).collect();
            let assign = |folds: &Vec<u32>| {
                rows.iter().zip(folds).filter_map(|(&row, &fold)| Some((row? as u32, fold as usize))).collect()
            };
            given_folds(&population, &folds.repetitions.iter().map(assign).collect::<Vec<_>>(), seed)
        }
        (None, Protocol::PositiveUnlabeled(protocol)) => protocol.plan(&population, seed),
        (None, Protocol::Balanced(protocol)) => protocol.plan(&population, seed),
    };
    Ok((population.known, plan?))
}

fn eligible(rule: &Negatives, evidence: &Evidence) -> Result<Vec<bool>> {
    let Negatives::Quiet { feature, at_most } = rule else { return Ok(vec![true; evidence.genes.len()]) };
    let column =
        evidence.columns.iter().find(|column| column.name == *feature && column.by_split.is_none() && !column.is_empty()).ok_or_else(|| {
            Error::bad_input(format!(
                "the recipe chooses negatives by `{feature}`, which has no label-free values; give its inputs, or --negatives"
            ))
        })?;
    Ok(column.values.iter().map(|value| value.is_nan() || value <= at_most).collect())
}
