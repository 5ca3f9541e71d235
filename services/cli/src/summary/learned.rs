//! A learned ranking: what the user's data added, its measures, and its best new genes.

use oncoprop_proto::{Candidate, Summary};

use crate::console::{print, print_paragraph, print_table};

const LATER: &str = "later_top100_hits";
const MATCHED: &str = "auprc_degree_matched";
const MOST_ROWS: usize = 12;

pub fn show(summary: &Summary) {
    let Summary { genes, positives, splits, metrics, verdict, supported, unsupported, .. } = summary;
    print(&format!("\nRanked {genes} genes, with {positives} positives (known drivers), over {splits} splits."));
    verdict.iter().for_each(|verdict| print_paragraph(&verdict.headline));
    let later = metrics.iter().any(|row| row.metric == LATER).then_some(LATER);
    let matched = metrics.iter().any(|row| row.metric == MATCHED).then_some(MATCHED);
    let shown =
        ["auprc"].into_iter().chain(matched).chain(["auroc", "precision", "recall", "f1", "novel"]).chain(later);
    let shown: Vec<&str> = shown.collect();
    for (title, on_holdout) in [("On held-out genes (mean ± sd):", true), ("Each method alone, over all genes:", false)]
    {
        let mut rows = vec![["model"].iter().chain(&shown).map(ToString::to_string).collect::<Vec<_>>()];
        let mut models: Vec<_> =
            metrics.chunk_by(|a, b| a.model == b.model).filter(|model| model[0].sd.is_some() == on_holdout).collect();
        let hidden = models.len().saturating_sub(MOST_ROWS);
        if hidden > 0 {
            // A model's first metric is its AUPRC.
            models[usize::from(on_holdout)..].sort_by(|a, b| b[0].mean.total_cmp(&a[0].mean));
            models.truncate(MOST_ROWS);
        }
        for model in models {
            let cell = |&name: &&str| match model.iter().find(|row| row.metric == name) {
                None => String::new(),
                Some(row) if name == "novel" || Some(name) == later => format!("{}", (row.mean * 10.0).round() / 10.0),
                Some(row) => match row.sd.filter(|_| name == "auprc") {
                    Some(sd) => format!("{:.3} ± {sd:.3}", row.mean),
                    None => format!("{:.3}", row.mean),
                },
            };
            rows.push([model[0].model.clone()].into_iter().chain(shown.iter().map(cell)).collect());
        }
        if rows.len() > 1 {
            print(&format!("\n{title}"));
            print_table(&rows);
        }
        if hidden > 0 {
            print(&format!("metrics.tsv has {hidden} weaker ones too."));
        }
    }

    verdict.iter().flat_map(|verdict| &verdict.calls).for_each(|calls| print_paragraph(&calls.text));
    if supported.is_empty() && unsupported.is_empty() {
        return list("Top new candidates:", &summary.candidates);
    }
    list("Top new candidates that this cohort supports, by a test of their own mutations:", supported);
    list("Top new candidates that rest on networks and other evidence alone:", unsupported);
}

fn list(title: &str, candidates: &[Candidate]) {
    print(&format!("\n{title}"));
    if candidates.is_empty() {
        return print("  None.");
    }
    let rows = candidates.iter().map(|gene| {
        let called = if gene.called { "yes" } else { "no" };
        vec![gene.rank.to_string(), gene.gene.clone(), format!("{:.3}", gene.score), called.into()]
    });
    print_table(
        &[["rank", "gene", "score", "called"].map(String::from).into()].into_iter().chain(rows).collect::<Vec<_>>(),
    );
}
