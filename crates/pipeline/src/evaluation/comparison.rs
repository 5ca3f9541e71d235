//! Compares the top genes of each ranking. This is the only place that sees `--later-labels`.

use oncoprop_protocol::bootstrap::Bootstrap;
use oncoprop_protocol::metrics::{Curve, hits_in_top};

use super::gaps::{self, Set};
use super::measures::single;
use crate::{Learned, Metric};

/// Hits are counted among this many genes too, so that recipes can be compared.
const USUAL_TOP: usize = 100;

/// Measures each ranking, given by its name and scores.
pub fn of_top_genes(
    run: &Learned,
    later: &[(String, Vec<String>)],
    rankings: &[(&str, &[f64])],
    bootstrap: &Bootstrap,
) -> Vec<Metric> {
    let top = run.recipe.top;
    let new_genes = |flags: &[bool], scores: &[f64]| -> Vec<(bool, f64)> {
        (0..flags.len()).filter(|&row| !run.known[row]).map(|row| (flags[row], scores[row])).collect()
    };
    let each = |measure: &dyn Fn(&[f64]) -> f64| rankings.iter().map(|(_, scores)| measure(scores)).collect::<Vec<_>>();
    let mut columns: Vec<(String, Vec<f64>)> = Vec::new();

    // The ensemble paper's stand-in for sensitivity: the share of the known drivers that are in the top.
    let positives = run.positives() as f64;
    let found = each(&|scores| hits_in_top(run.known.iter().copied().zip(scores.iter().copied()), top) / positives);
    columns.push((format!("top{top}_sensitivity"), found));

    let callers = run.verdicts.baselines.iter().filter(|baseline| baseline.calls.is_some()).count();
    let agreed: Vec<bool> =
        run.verdicts.methods_calling().into_iter().map(|count| count > 0 && 2 * count >= callers).collect();
    let agreement = each(&|scores| hits_in_top(new_genes(&agreed, scores), top));
    columns.push((format!("top{top}_agreed"), agreement.clone()));

    let mut lists: Vec<(String, Vec<bool>)> =
        later.iter().map(|(name, genes)| (format!(":{name}"), run.evidence.flags(genes))).collect();
    if lists.len() > 1 {
        lists
            .push((":any".into(), (0..run.known.len()).map(|row| lists.iter().any(|(_, flags)| flags[row])).collect()));
    }
    let listed = top.min(run.known.len() - positives as usize).max(1) as f64;
    let mut gaps = Vec::new();
    for (index, (suffix, flags)) in lists.iter().enumerate() {
        let suffix = if index == 0 { "" } else { suffix };
        let hits = each(&|scores| hits_in_top(new_genes(flags, scores), top));
        let auprc = each(&|scores| Curve::of(new_genes(flags, scores)).auprc());
        if index == 0 {
            gaps = later_gaps(run, flags, rankings, &auprc, bootstrap);
            let sums = ranks(&agreement).zip(ranks(&hits)).map(|(a, b)| a + b);
            columns.push(("rank_sum".into(), sums.collect()));
        }
        columns.push((format!("later_auprc{suffix}"), auprc));
        columns.push((format!("later_top{top}_precision{suffix}"), hits.iter().map(|hits| hits / listed).collect()));
        columns.push((format!("later_top{top}_hits{suffix}"), hits));
        if top != USUAL_TOP {
            let hits = each(&|scores| hits_in_top(new_genes(flags, scores), USUAL_TOP));
            columns.push((format!("later_top{USUAL_TOP}_hits{suffix}"), hits));
        }
    }
    let rows = |(metric, values): (String, Vec<f64>)| {
        rankings.iter().zip(values).map(move |((model, _), value)| single(model, &metric, value))
    };
    columns.into_iter().flat_map(rows).chain(gaps).collect()
}

/// The main model against each other ranking, on the new genes that are `later` found.
fn later_gaps(
    run: &Learned,
    later: &[bool],
    rankings: &[(&str, &[f64])],
    auprc: &[f64],
    bootstrap: &Bootstrap,
) -> Vec<Metric> {
    let new = (0..later.len()).filter(|&row| !run.known[row]);
    let all = rankings.iter().zip(auprc).map(|(&(name, scores), &auprc)| {
        (name, vec![Set { rows: new.clone().map(|row| (row, later[row], scores[row])).collect(), auprc }])
    });
    let (ours, others): (Vec<_>, Vec<_>) = all.partition(|(name, _)| *name == run.main_model());
    ours.first().map_or_else(Vec::new, |(_, ours)| gaps::all(bootstrap, "later_auprc", ours, others))
}

/// 1 for the highest value. Equal values share the better rank.
fn ranks(values: &[f64]) -> impl Iterator<Item = f64> {
    values.iter().map(|value| 1.0 + values.iter().filter(|other| *other > value).count() as f64)
}

#[cfg(test)]
mod tests {
    #[test]
    fn ties_share_the_better_rank() {
        assert_eq!(super::ranks(&[3.0, 9.0, 9.0, 1.0]).collect::<Vec<_>>(), [3.0, 1.0, 1.0, 4.0]);
    }
}
