//! Checks each group as a cohort of its own, and leaves out those that are too small.

mod union;

use std::collections::{BTreeMap, BTreeSet};

use oncoprop_genome::fewest;
use rayon::prelude::*;

use crate::parts::Part;
use crate::words::{counted, listed};
use crate::{Call, Check, Checked, Cleaned, Finding, Given, Panel, Refusal, Status};

/// Each group's tables take some megabytes, and all are held until the run is written.
const MOST_GROUPS: usize = 500;
/// With a margin for the genes that the test cannot place, so that one small group does not stop the others.
const FEWEST_GENES: usize = fewest::GENES + 3;
const TOO_SMALL: &str = "the sample's group is too small";
/// With more groups than this, a finding only names them.
const IN_FULL: usize = 2;

pub struct Group {
    pub name: String,
    pub cohort: Cleaned,
    /// The cohort's panels, of which an inferred one also has the genes that only other groups show to be on it.
    pub shared_panels: Vec<Panel>,
}

/// `said` is what else there is to tell of the samples.
pub fn clean(
    parts: Vec<Part>,
    mut said: Vec<String>,
    (genes, given): (&[&str], &Given),
    clean: impl Fn(Part) -> Result<Cleaned, Refusal> + Sync,
) -> Result<Checked, Refusal> {
    let by = given.division.by.as_deref().unwrap_or_default();
    let sizes: Vec<usize> = parts.iter().map(|part| part.samples.len()).collect();
    let (parts, mut small): (Vec<_>, Vec<_>) = parts.into_iter().partition(|part| is_enough(&part.calls));
    check_sizes(by, &sizes, &parts, &small, given)?;
    check_denominators(&parts)?;

    let cleaned = parts.into_par_iter().with_max_len(1).map(|part| {
        let name = part.name.clone();
        match clean(part.clone()) {
            Ok(cohort) if is_enough(&cohort.calls) => Ok(Ok(Group { name, cohort, shared_panels: Vec::new() })),
            Ok(_) => Ok(Err(part)),
            Err(Refusal { cause, advice }) => Err(Refusal { cause: format!("in the group {name}, {cause}"), advice }),
        }
    });
    let mut groups = Vec::new();
    // Collected first, so that which refusal is told does not depend on the threads.
    for outcome in cleaned.collect::<Vec<_>>() {
        outcome?.map_or_else(|part| small.push(part), |group| groups.push(group));
    }
    if groups.len() < 2 {
        return Err(too_few(by, groups.iter().map(|group| &group.name), &small));
    }

    let mut whole = union::of(&mut groups, genes, given, &mut said)?;
    said.insert(0, format!("There are {} by {by}, each checked on its own.", counted(groups.len(), "group")));
    if !small.is_empty() {
        said.push(format!("Left out as too small to find drivers in: {}.", named(&small)));
        let rows = small.iter().flat_map(|part| &part.calls).map(|call| call.row);
        whole.left_out.push((TOO_SMALL.into(), rows.collect()));
    }
    let status = if said.len() > 1 { Status::Mended } else { Status::Passed };
    whole.findings = findings(&groups);
    whole.findings.push(Finding { check: Check::Samples, status, detail: said.join(" ") });
    let small = small.into_iter().map(|part| (part.name, part.samples.len())).collect();
    Ok(Checked { whole, groups, small, unmatched: Vec::new() })
}

/// Whether the test of a cohort could run on these calls.
fn is_enough(calls: &[Call]) -> bool {
    let has = |fewest: usize, key: fn(&Call) -> u32| {
        let mut seen = BTreeSet::new();
        calls.iter().filter(|call| call.is_coding()).any(|call| seen.insert(key(call)) && seen.len() >= fewest)
    };
    has(fewest::PATIENTS, |call| call.owner)
        && has(FEWEST_GENES, |call| call.gene)
        && calls.iter().filter(|call| call.effect.alters()).nth(fewest::MUTATIONS - 1).is_some()
}

/// Refuses a column that does not name groups, before any work is done on them.
fn check_sizes(by: &str, sizes: &[usize], parts: &[Part], small: &[Part], given: &Given) -> Result<(), Refusal> {
    let samples =
        |parts: &[Part]| parts.iter().filter(|it| !it.calls.is_empty()).map(|it| it.samples.len()).sum::<usize>();
    let values = format!("{by} has {} among {}", counted(sizes.len(), "value"), counted(sizes.iter().sum(), "sample"));
    let advice = "Give --by a column that many patients share, such as the tumour type, or bin its values";
    if parts.len() > MOST_GROUPS {
        Err(Refusal { cause: format!("{values}, and the limit is {MOST_GROUPS} groups"), advice: advice.into() })
    } else if parts.len() < 2 && 2 * sizes.len() > sizes.iter().sum() {
        Err(Refusal {
            cause: format!("{values}, so nearly every patient has a value of their own"),
            advice: advice.into(),
        })
    } else if parts.len() < 2 {
        Err(too_few(by, parts.iter().map(|part| &part.name), small))
    } else if samples(small) > samples(parts) && !given.skipped.contains(&Check::Samples) {
        Err(Refusal::new(
            Check::Samples,
            format!("{values}, and most are in groups too small to find drivers in"),
            advice,
        ))
    } else {
        Ok(())
    }
}

/// If only some groups counted their samples without a mutation, every gene would seem commoner in the others.
fn check_denominators(parts: &[Part]) -> Result<(), Refusal> {
    let outnumbered = Vec::from_iter(parts.iter().filter(|part| part.is_outnumbered).map(|part| &part.name));
    if outnumbered.is_empty() || outnumbered.len() == parts.len() {
        return Ok(());
    }
    let cause = format!(
        "in {}, half or more of the patients that the table lists have no mutation, and it is not clear whether they \
         were sequenced",
        listed(outnumbered, 5)
    );
    Err(Refusal::new(Check::Samples, cause, "Take those that were not out of the table; the rest then count"))
}

fn too_few<'a>(by: &str, mut large: impl Iterator<Item = &'a String>, small: &[Part]) -> Refusal {
    let found = large.next().map_or("none".into(), |name| format!("only {name}"));
    let others = if small.is_empty() { String::new() } else { format!("; these are too small: {}", named(small)) };
    Refusal {
        cause: format!("--by needs two groups that are large enough, and {by} gives {found}{others}"),
        advice: format!(
            "Choose another column, or leave --by out. A group needs {} patients, with {} protein-altering mutations \
             and {} mutated genes between them",
            fewest::PATIENTS,
            fewest::MUTATIONS,
            FEWEST_GENES
        ),
    }
}

fn named(parts: &[Part]) -> String {
    let size =
        |part: &Part| if part.calls.is_empty() { "no mutation".into() } else { counted(part.samples.len(), "sample") };
    listed(parts.iter().map(|part| format!("{} ({})", part.name, size(part))), 10)
}

/// One finding for each check and status that any group has.
fn findings(groups: &[Group]) -> Vec<Finding> {
    let mut found: BTreeMap<(Check, Status), Vec<(&str, &str)>> = BTreeMap::new();
    for Group { name, cohort, .. } in groups {
        cohort.findings.iter().for_each(|it| found.entry((it.check, it.status)).or_default().push((name, &it.detail)));
    }
    let finding = |((check, status), own): ((Check, Status), Vec<(&str, &str)>)| {
        let names = if own.len() == groups.len() { "every group".into() } else { listed(own.iter().map(|it| it.0), 5) };
        let detail = if own.iter().all(|it| it.1 == own[0].1) {
            format!("In {names}: {}", own[0].1)
        } else if own.len() <= IN_FULL {
            Vec::from_iter(own.iter().map(|(name, detail)| format!("In {name}: {detail}"))).join(" ")
        } else {
            format!("In {names}; a run gives each its own checks.tsv. In {}, for one: {}", own[0].0, own[0].1)
        };
        Finding { check, status, detail }
    };
    found.into_iter().map(finding).collect()
}
