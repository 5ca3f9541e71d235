//! Oncogene or suppressor: the 20/20 rule, applied only where the pattern is significant.

use std::sync::Arc;

use oncoprop_plugin::arrow_array::{ArrayRef, StringArray};
use oncoprop_stats::{benjamini_hochberg, binomial_tail};

use super::classes::{ALTERING, Counts, TRUNCATING, WHOLE};
use super::hotspots::Hotspots;

/// The share of a gene's protein-altering mutations that must show the pattern.
const LEAST_SHARE: f64 = 0.2;

/// The P-value of each pattern: 1 if too few mutations show it, and NaN for a gene with none.
pub struct Signs {
    truncation: f64,
    recurrence: f64,
}

impl Signs {
    pub fn new(counts: &Counts, hotspots: &Hotspots) -> Self {
        let (altering, (hits, all, share)) = (counts.observed(ALTERING), counts.trials(TRUNCATING, WHOLE));
        let test = |showing: f64, p: &dyn Fn() -> f64| match altering {
            0.0 => f64::NAN,
            _ if showing >= LEAST_SHARE * altering => p(),
            _ => 1.0,
        };
        Self {
            truncation: test(hits, &|| binomial_tail(hits as usize, all as usize, share)),
            recurrence: test(hotspots.recurrent(), &|| hotspots.p()),
        }
    }
}

/// Truncation decides, since a suppressor such as TP53 can have hotspots too, while an oncogene is of no use truncated.
pub fn all(signs: &[Signs], fdr: f64) -> ArrayRef {
    let q = |p: fn(&Signs) -> f64| benjamini_hochberg(&signs.iter().map(p).collect::<Vec<_>>());
    let role = |(truncation, recurrence): (f64, f64)| {
        (truncation < fdr).then_some("suppressor").or((recurrence < fdr).then_some("oncogene"))
    };
    let pairs = q(|signs| signs.truncation).into_iter().zip(q(|signs| signs.recurrence));
    Arc::new(pairs.map(role).collect::<StringArray>())
}
