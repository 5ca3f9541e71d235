//! A run's groups, and one gene in each of them.

use oncoprop_proto::{GeneInGroup, Group};
use oncoprop_report::prose::{percent, rough, small};

use crate::console::{print, print_table};

const ROWS: usize = 30;
const NAMED: usize = 6;

pub fn show(groups: &[Group]) {
    if groups.is_empty() {
        return;
    }
    let row = |Group { name, patients, called, stronger, .. }: &Group| {
        let more = if stronger.len() > NAMED { ", ..." } else { "" };
        vec![
            name.clone(),
            patients.to_string(),
            called.to_string(),
            stronger[..stronger.len().min(NAMED)].join(", ") + more,
        ]
    };
    let header = ["group", "patients", "drivers", "more strongly selected than in the rest"].map(String::from).into();
    print("");
    print_table(&Vec::from_iter([header].into_iter().chain(groups.iter().take(ROWS).map(row))));
    if groups.len() > ROWS {
        print(&format!("  groups.tsv has all {} groups.", groups.len()));
    }
}

pub fn show_gene(groups: &[GeneInGroup]) {
    if groups.is_empty() {
        return;
    }
    let row = |own: &GeneInGroup| {
        let effect = own.odds_ratio.zip(own.stronger_q).filter(|_| own.stronger).map(|(odds, q)| {
            let high = if odds.high.is_finite() { format!("to {}", rough(odds.high)) } else { "or more".into() };
            format!("yes: odds ratio {} ({} {high}), q {}", rough(odds.ratio), rough(odds.low), small(q))
        });
        vec![
            own.group.clone(),
            format!("{} of {}", own.patients, own.sequenced),
            percent(own.patients as f64 / own.sequenced as f64),
            own.q.filter(|_| own.called).map(|q| format!("yes: q {}", small(q))).unwrap_or_default(),
            effect.unwrap_or_default(),
        ]
    };
    let header = ["group", "patients", "frequency", "a driver there", "more strongly selected than in the rest"];
    print("\nIn each group:");
    print_table(&Vec::from_iter([header.map(String::from).into()].into_iter().chain(groups.iter().map(row))));
}
