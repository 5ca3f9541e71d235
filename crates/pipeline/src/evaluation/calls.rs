//! What a learned ranking's calls are: by which rule, how many, and how many of them the cohort supports.

use oncoprop_protocol::CallRule;
use oncoprop_recipe::{Combine, Protocol};
use oncoprop_report::prose::{percent, plural, thousands};
use serde::Serialize;

use super::Support;
use crate::Learned;

#[derive(Serialize)]
pub struct Calls {
    pub called: usize,
    /// Those of them that are not known drivers.
    pub new: usize,
    /// Those of the new ones that the cohort supports, if there is one.
    pub supported: Option<usize>,
    /// The called genes' mean score, if scores are calibrated for all genes: the share expected to be known drivers.
    pub precision: Option<f64>,
    /// All this in words.
    pub text: String,
}

impl Calls {
    pub fn of(run: &Learned, support: Option<&Support>) -> Self {
        let rows = (0..run.known.len()).filter(|&row| run.verdicts.consensus.calls[row]);
        let new_rows = rows.clone().filter(|&row| !run.known[row]);
        let (called, new) = (rows.clone().count(), new_rows.clone().count());
        let supported = support.map(|own| new_rows.filter(|&row| own.supported[row]).count());
        let expected: f64 = rows.map(|row| run.scores()[row]).sum();
        let precision = (run.drawn.is_some() && called > 0).then(|| expected / called as f64);

        let mut text = format!("A call is a prediction that a gene resembles the known drivers. {}", rule(run));
        text += &match called {
            0 => " No gene is called.".into(),
            _ => format!(
                " That calls {}: {} known and {} new.",
                plural(called, "gene"),
                thousands(called - new),
                thousands(new)
            ),
        };
        if let Some(precision) = precision {
            let (estimated, found) = (percent(precision), percent((called - new) as f64 / called as f64));
            text += &format!(" Their estimated precision is {estimated}, and {found} are in fact known drivers.");
        }
        if let Some(supported) = supported.filter(|_| new > 0) {
            let count = if supported == 0 { "none".into() } else { thousands(supported) };
            text += &format!(" This cohort's own mutations support {count} of the new ones.");
        }
        Self { called, new, supported, precision, text }
    }
}

fn rule(Learned { recipe, drawn, .. }: &Learned) -> String {
    let (CallRule::Recall(level) | CallRule::Probability(level)) = recipe.call;
    let share = format!("{} %", (1000.0 * level).round() / 10.0);
    match (recipe.call, recipe.combine, &recipe.protocol) {
        (CallRule::Probability(_), ..) if drawn.is_some() => format!(
            "Genes are called from a score of {level} on, where an estimated {share} of the genes with such evidence are \
             known drivers."
        ),
        (CallRule::Recall(_), Combine::Mean, _) => format!(
            "Genes are called by the MoPro paper's rule, which states no precision: every classifier must put the gene \
             above the score that finds {share} of the known drivers, in most splits."
        ),
        (CallRule::Recall(_), Combine::Stack, _) => {
            format!("Genes are called from the score that finds {share} of the known drivers.")
        }
        (CallRule::Probability(_), Combine::Mean, Protocol::Balanced(_)) => format!(
            "Genes are called by the ensemble paper's rule, which states no precision: a probability above {level} in \
             most draws. A draw is far richer in drivers than the genome, so many genes pass."
        ),
        (CallRule::Probability(_), ..) => format!(
            "Genes are called from a probability of {level} on. It holds for the training genes' mix of drivers and \
             others, so it gives no precision among all genes."
        ),
    }
}
