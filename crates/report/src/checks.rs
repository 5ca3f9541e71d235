//! What became of the inputs: the checks, match rates, excluded rows and tumours.

use std::cmp::Reverse;

use foldhash::HashMap;
use oncoprop_base::{RecordBatch, table};
use oncoprop_genome::Cohort;
use oncoprop_inputs::{Check, Finding, Report, Role, Study};
use serde_json::{Value, json};

use crate::Run;
use crate::mutations::Mutations;
use crate::privacy::Privacy;
use crate::prose::{listed, plural};

/// More files of one role than this get one line together.
const FILES: usize = 40;
const REASONS: usize = 12;
const EXAMPLES: usize = 4;
/// Below this share of matched genes, an input is marked.
const POOR_MATCH: f64 = 0.7;

pub fn of(run: &Run, mutations: Option<&Mutations>, privacy: &Privacy) -> Value {
    let set_aside = run.set_aside.iter().filter(|(_, tumours)| tumours.num_rows() > 0);
    let set_aside = set_aside.map(|(method, tumours)| json!({ "method": method, "count": tumours.num_rows() }));
    let tumours = mutations.map(|Mutations { loads, cohorts, .. }| {
        json!({
            "count": loads.len(), "cohorts": cohorts, "mutations": loads.iter().sum::<usize>(),
            "median": loads.get(loads.len() / 2).unwrap_or(&0), "most": loads.last().unwrap_or(&0),
        })
    });
    let mut checks = of_study(run.study, run.read_options, privacy);
    (checks["tumours"], checks["set_aside"]) = (json!(tumours), set_aside.collect());
    checks
}

/// What the page is about: the cohort, or else the first table of scores or features.
pub fn name(study: &Study, cohort: Option<&Cohort>, privacy: &Privacy) -> String {
    let reports = study.reports();
    let table = [Role::Scores, Role::Features].iter().find_map(|role| reports.iter().find(|own| own.role == *role));
    match cohort.map(|cohort| &cohort.cohorts[..]) {
        None => table.and_then(|own| own.name.rsplit('/').next()).unwrap_or("no cohort").into(),
        Some(own) if own.iter().any(|name| name.is_empty() || privacy.name(name) != *name) => "your cohort".into(),
        Some(own) if own.len() <= 3 => listed(own),
        Some(own) => plural(own.len(), "cohort"),
    }
}

/// What every page says of its inputs.
pub fn of_study(study: &Study, read_options: &Value, privacy: &Privacy) -> Value {
    let mut checks = json!({
        "labels": { "tier": read_options["tier"], "tumour_types": read_options["tumour_types"] },
        "roles": roles(study, privacy),
        "excluded": excluded(study),
    });
    of_cohort(&mut checks, &study.findings(), study.patients.as_ref());
    checks
}

/// Sets the part that a group has of its own.
pub fn of_cohort(checks: &mut Value, findings: &[Finding], patients: Option<&RecordBatch>) {
    let finding = |it: &Finding| json!({ "check": it.check.name(), "status": it.status.name(), "detail": it.detail });
    let reasons = patients.iter().flat_map(|patients| table::texts(patients, "set_aside")).flatten();
    checks["findings"] = findings.iter().map(finding).collect();
    let (noisy, others): (Vec<_>, Vec<_>) = reasons.flatten().partition(|&reason| reason == Check::Noisy.name());
    (checks["noisy"], checks["hypermutated"]) = (json!(noisy.len()), json!(others.len()));
}

/// The files of each role. MAFs that may be named after patients are only counted.
fn roles(study: &Study, privacy: &Privacy) -> Vec<Value> {
    let mut reports = study.reports();
    reports.sort_by_key(|report| report.role);
    let most = |role| if privacy.hides_mafs && role == Role::Mutations { 0 } else { FILES };
    reports.chunk_by(|a, b| a.role == b.role).map(|own| role(own, most(own[0].role), privacy)).collect()
}

fn role(reports: &[Report], most: usize, privacy: &Privacy) -> Value {
    let role = reports[0].role;
    // Other inputs are expected to cover more genes than are ranked.
    let should_match = matches!(role, Role::Labels | Role::Mutations | Role::Features | Role::Genes | Role::Negatives);
    let file = |report: &Report| {
        json!({
            "name": privacy.name(&report.name), "format": report.format, "read": report.rows_read, "used": report.rows_used,
            "genes": report.genes, "matched": report.genes_matched,
            "poor": report.match_rate < if should_match { POOR_MATCH } else { POOR_MATCH / 2.0 },
        })
    };
    let sum = |count: fn(&Report) -> usize| reports.iter().map(count).sum::<usize>();
    let files = match reports.len() {
        count if count <= most => reports.iter().map(file).collect(),
        count => {
            let (read, used) = (sum(|report| report.rows_read), sum(|report| report.rows_used));
            vec![json!({ "name": plural(count, "file"), "format": "", "read": read, "used": used, "genes": 0 })]
        }
    };
    let names = reports.iter().take(most.min(3)).filter_map(|report| report.name.rsplit('/').next());
    let names: Vec<_> = names.map(|name| privacy.name(name)).collect();
    json!({ "flag": role.name(), "count": reports.len(), "names": names, "files": files })
}

/// Without the ending that is about one row, which is left to `excluded.tsv`.
fn in_general(reason: &str) -> &str {
    [";", ", and line "].into_iter().fold(reason, |text, ending| text.split_once(ending).map_or(text, |parts| parts.0))
}

/// The commonest reasons.
fn excluded(study: &Study) -> Value {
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
    let shown = reasons.iter().take(REASONS);
    let shown = shown.map(|(reason, (rows, examples))| json!({ "reason": reason, "rows": rows, "examples": examples }));
    json!({ "rows": rows.num_rows(), "reasons": shown.collect::<Vec<_>>() })
}
