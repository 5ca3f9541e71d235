//! What became of the inputs: match rates, excluded rows and tumours.

use std::cmp::Reverse;

use foldhash::HashMap;
use oncoprop_base::{Result, table};
use oncoprop_inputs::{Report, Role, Study};
use serde_json::{Value, json};

use crate::Run;
use crate::mutations::Mutations;

/// More files of one role than this get one line together.
const FILES: usize = 40;
const REASONS: usize = 12;
const EXAMPLES: usize = 4;
const TUMOURS: usize = 200;
/// Below this share of matched genes, an input is marked.
const POOR_MATCH: f64 = 0.7;

pub fn of(run: &Run, mutations: Option<&Mutations>) -> Result<Value> {
    let set_aside = run.set_aside.iter().filter(|(_, tumours)| tumours.num_rows() > 0).map(|(method, tumours)| {
        let names: Vec<_> = table::texts(tumours, "patient")?.iter().flatten().take(TUMOURS).collect();
        Ok(json!({ "method": method, "count": tumours.num_rows(), "names": names }))
    });
    let tumours = mutations.map(|Mutations { loads, cohorts, .. }| {
        json!({
            "count": loads.len(), "cohorts": cohorts, "mutations": loads.iter().sum::<usize>(),
            "median": loads.get(loads.len() / 2).unwrap_or(&0), "most": loads.last().unwrap_or(&0),
        })
    });
    Ok(json!({
        "roles": roles(run.study, false),
        "excluded": excluded(run.study, &|_| false),
        "tumours": tumours,
        "set_aside": set_aside.collect::<Result<Vec<_>>>()?,
    }))
}

/// The files of each role. With `hides_mafs`, the MAFs are only counted.
pub fn roles(study: &Study, hides_mafs: bool) -> Vec<Value> {
    let mut reports = study.reports();
    reports.sort_by_key(|report| report.role);
    let most = |role| if hides_mafs && role == Role::Mutations { 0 } else { FILES };
    reports.chunk_by(|a, b| a.role == b.role).map(|own| role(own, most(own[0].role))).collect()
}

fn role(reports: &[Report], most: usize) -> Value {
    let role = reports[0].role;
    // Other inputs are expected to cover more genes than are ranked.
    let should_match = matches!(role, Role::Labels | Role::Mutations | Role::Features | Role::Genes | Role::Negatives);
    let file = |report: &Report| {
        json!({
            "name": report.name, "format": report.format, "read": report.rows_read, "used": report.rows_used,
            "genes": report.genes, "matched": report.genes_matched,
            "poor": report.match_rate < if should_match { POOR_MATCH } else { POOR_MATCH / 2.0 },
        })
    };
    let sum = |count: fn(&Report) -> usize| reports.iter().map(count).sum::<usize>();
    let files = match reports.len() {
        count if count <= most => reports.iter().map(file).collect(),
        count => {
            let (read, used) = (sum(|report| report.rows_read), sum(|report| report.rows_used));
            vec![
                json!({ "name": crate::prose::plural(count, "file"), "format": "", "read": read, "used": used, "genes": 0 }),
            ]
        }
    };
    let names: Vec<_> = reports.iter().take(3).map(|report| report.name.rsplit('/').next()).collect();
    json!({ "flag": role.name(), "count": reports.len(), "names": names, "files": files })
}

/// Without the ending that is about one row, which is left to `excluded.tsv`.
fn in_general(reason: &str) -> &str {
    [";", ", and line "].into_iter().fold(reason, |text, ending| text.split_once(ending).map_or(text, |parts| parts.0))
}

/// The commonest reasons, but for any that the page must not show.
pub fn excluded(study: &Study, is_private: &dyn Fn(&str) -> bool) -> Value {
    let rows = study.excluded();
    let column = |name| table::texts(&rows, name).into_iter().flatten().map(Option::unwrap_or_default);
    let mut reasons: HashMap<&str, (usize, Vec<&str>)> = HashMap::default();
    for (reason, gene) in column("reason").zip(column("gene")) {
        let (count, examples) = reasons.entry(in_general(reason)).or_default();
        *count += 1;
        if examples.len() < EXAMPLES && !gene.is_empty() && !examples.contains(&gene) {
            examples.push(gene);
        }
    }
    let mut reasons: Vec<_> = reasons.into_iter().collect();
    reasons.sort_unstable_by_key(|&(reason, (count, _))| (Reverse(count), reason));
    let listed = reasons.iter().filter(|(reason, _)| !is_private(reason)).take(REASONS);
    let listed =
        listed.map(|(reason, (rows, examples))| json!({ "reason": reason, "rows": rows, "examples": examples }));
    json!({ "rows": rows.num_rows(), "reasons": listed.collect::<Vec<_>>() })
}
