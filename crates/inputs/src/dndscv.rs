//! dNdScv's tables. Its usual tests are two-sided, so a gene with too few mutations is as significant as a driver.

use crate::error::counted;
use crate::{Check, Finding, Row, Table};

/// What each table is called and its overall P-value, from the best. The q-value has `q` for the first letter.
pub const P_VALUES: [(&str, &str); 7] = [
    ("dNdScv, one-sided", "pglobalpos_cv"),
    ("dNdScv without indels, one-sided", "psubpos_cv"),
    ("dNdScv without indels, one-sided", "ppos_cv"),
    ("dNdScv", "pglobal_cv"),
    ("dNdScv without indels", "pallsubs_cv"),
    ("dNdScv local model, one-sided", "ppos_loc"),
    ("dNdScv local model", "pall_loc"),
];

/// A column that an importer may give beside `p`: what [`Direction::positive`] says of the row.
pub const POSITIVE: &str = "positive_p";

/// The kinds of mutation: the columns of their dN/dS ratios, and of their own P-value.
const KINDS: [(&[&str], &str); 3] = [(&["wmis"], "pmis"), (&["wnon", "wspl"], "ptrunc"), (&["wind"], "pind")];

/// Whether a column tests for negative selection alone.
pub fn is_negative(column: &str) -> bool {
    ["neg_cv", "neg_loc"].iter().any(|end| column.to_lowercase().ends_with(end))
}

/// What to say of a file in which this many P-values were raised.
pub(crate) fn finding(file: &str, raised: usize) -> Option<Finding> {
    (raised > 0).then(|| {
        Check::Scores.mended(format!(
            "The P-values of {file} are two-sided. They were raised for {} with fewer mutations than expected, so that \
             negative selection gives no credit.",
            counted(raised, "gene")
        ))
    })
}

/// The columns that tell which way a two-sided P-value points: for each kind of mutation, its ratios and its P-value.
pub struct Direction(Vec<(Vec<usize>, Option<usize>)>);

impl Direction {
    /// None unless `column` is one of dNdScv's two-sided P-values or q-values, in a table that has its ratios.
    pub fn of(table: &Table, column: usize) -> Option<Self> {
        let name = table.columns().get(column)?.to_lowercase();
        let (test, model) = name.strip_prefix(['p', 'q'])?.rsplit_once('_')?;
        let kinds = match test {
            "global" => &KINDS[..],
            "allsubs" | "all" => &KINDS[..2],
            "mis" => &KINDS[..1],
            "trunc" => &KINDS[1..2],
            _ => return None,
        };
        let find = |stem: &str| table.column(&[&format!("{stem}_{model}")]);
        let kinds = kinds.iter().map(|(ratios, p)| (Vec::from_iter(ratios.iter().filter_map(|it| find(it))), find(p)));
        let kinds: Vec<_> = kinds.collect();
        // With only some of the ratios, the others may be the reason for a small P.
        kinds.iter().all(|(ratios, _)| !ratios.is_empty()).then_some(Self(kinds))
    }

    /// What is left of `p` without the credit that it has from negative selection, if that is less.
    pub fn positive(&self, row: &Row<'_>, p: f64) -> Option<f64> {
        let number = |column: usize| row.number(column).ok().flatten();
        // A ratio that cannot be read, such as `Inf`, is no sign of a shortfall.
        let (short, excess): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|(ratios, _)| ratios.iter().all(|&ratio| number(ratio).is_some_and(|w| w <= 1.0)));
        let own = |kind: &&(Vec<usize>, Option<usize>)| kind.1.and_then(number);
        if !excess.is_empty() && !short.iter().filter_map(own).any(|p| p < 0.05) {
            return None;
        }
        // Bonferroni's bound, from the kinds that are in excess.
        let best = excess.iter().map(|kind| own(kind).unwrap_or(0.0)).fold(1.0, f64::min);
        Some((best * self.0.len() as f64).min(1.0)).filter(|&positive| positive > p)
    }
}
