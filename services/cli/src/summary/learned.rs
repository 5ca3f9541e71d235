//! A learned ranking: its measures, and its best new genes.

use oncoprop_proto::Summary;

use crate::console::{print, print_table};

const LATER: &str = "later_top100_hits";
const MATCHED: &str = "auprc_degree_matched";
const MOST_ROWS: usize = 12;

pub fn show(Summary { genes, positives, splits, metrics, candidates, .. }: &Summary) {
    print(&format!("\nRanked {genes} genes, with {positives} positives (known drivers), over {splits} splits."));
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

    print("\nTop new candidates:");
    let rows = candidates.iter().map(|gene| {
        let called = if gene.called { "yes" } else { "no" };
        vec![gene.rank.to_string(), gene.gene.clone(), format!("{:.3}", gene.score), called.into()]
    });
    print_table(
        &[["rank", "gene", "score", "called"].map(String::from).into()].into_iter().chain(rows).collect::<Vec<_>>(),
    );
}
