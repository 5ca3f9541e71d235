//! A learned ranking: what the user's data added, how well it does, and its best new genes.

use oncoprop_proto::{Candidate, Summary};
use oncoprop_report::prose::{plural, thousands};

use crate::console::{print, print_wrapped};

const LATER: &str = "later_top100_hits";

pub fn show(Summary { genes, positives, metrics, verdict, candidates, supported, unsupported, .. }: &Summary) {
    let known = plural(*positives as usize, "known driver");
    print(&format!("Ranked {} genes by their likeness to {known}.", thousands(*genes as usize)));
    let mut said = if supported.is_empty() && unsupported.is_empty() {
        vec![("Best new genes", named(candidates))]
    } else {
        let (backed, others) = (named(supported), named(unsupported));
        vec![
            ("Best new genes", format!("With a test of their own mutations behind them: {backed}")),
            ("", format!("On networks and other evidence alone: {others}")),
        ]
    };
    if let Some(verdict) = verdict {
        let accuracy = format!(
            "It finds known drivers that it was not shown with an average precision of {:.2}, where chance gives {:.2}.",
            verdict.auprc, verdict.chance
        );
        said.extend([("Your data", verdict.headline.clone()), ("Accuracy", accuracy)]);
        said.extend(verdict.calls.iter().map(|calls| ("Calls", calls.text.clone())));
    }
    // The ranking's own model comes first.
    let later = metrics.iter().take_while(|row| row.model == metrics[0].model).find(|row| row.metric == LATER);
    said.extend(later.map(|row| ("Later list", format!("It has {:.0} of the best 100 new genes.", row.mean))));
    print_wrapped(said.iter().filter(|(_, text)| !text.is_empty()).map(|(topic, text)| (*topic, text.as_str())));
}

fn named(genes: &[Candidate]) -> String {
    let names = Vec::from_iter(genes.iter().map(|gene| gene.gene.as_str()));
    if names.is_empty() { "none.".into() } else { names.join(", ") + "." }
}
