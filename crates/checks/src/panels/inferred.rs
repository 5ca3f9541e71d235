//! Tells a panel from an exome by how few genes its mutations reach.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::calls::by_site;
use crate::cleaning::{Cleaning, FEWEST_IN_GROUP, places};

/// The gamma shape with which an exome's genes differ in their numbers of mutations.
const SHAPE: f64 = 1.2;
/// Exomes reach nine tenths or more of the genes that this predicts, and panels far fewer.
const LEAST_SPREAD: f64 = 0.75;
const SURELY_PANEL: f64 = 0.5;
/// Few of an exome's mutated genes drive some cancer, and many of a panel's do.
const MOST_DRIVERS: f64 = 0.4;

/// Each gene's number of mutated sites in a group of patients. One site in many patients says nothing of its neighbours.
type Sites = HashMap<u32, usize>;

/// The panels among these groups of patients, each with its genes and its patients.
pub fn panels(cohort: &Cleaning, groups: Vec<Vec<usize>>) -> Vec<(BTreeSet<u32>, Vec<usize>)> {
    let groups = split(cohort, groups);
    let found: Vec<_> =
        sites(cohort, &groups).into_iter().zip(groups).filter(|it| is_like_panel(cohort, &it.0)).collect();
    let mut pool = Sites::default();
    found.iter().flat_map(|(own, _)| own).for_each(|(&gene, sites)| *pool.entry(gene).or_default() += sites);

    // Groups that chance alone tells apart had one panel, which shows more of its genes in all of them together.
    let mut panels = vec![(BTreeSet::new(), Vec::new())];
    for (own, members) in found {
        let unseen = own.values().filter(|&&sites| sites == 1).count() as f64 / own.values().sum::<usize>() as f64;
        let elsewhere = || pool.iter().map(|(gene, sites)| (gene, sites - own.get(gene).unwrap_or(&0)));
        let lacked: usize = elsewhere().filter(|it| !own.contains_key(it.0)).map(|it| it.1).sum();
        if lacked as f64 > (2.0 * unseen + 0.1) * elsewhere().map(|it| it.1).sum::<usize>() as f64 {
            panels.push((own.into_keys().collect(), members));
        } else {
            panels[0].0.extend(own.into_keys());
            panels[0].1.extend(members);
        }
    }
    panels.retain(|(_, members)| !members.is_empty());
    panels
}

pub fn is_panel(cohort: &Cleaning, members: Vec<usize>) -> bool {
    sites(cohort, &[members]).iter().any(|sites| is_like_panel(cohort, sites))
}

fn sites(cohort: &Cleaning, groups: &[Vec<usize>]) -> Vec<Sites> {
    let (group_of, mut all) = (places(groups, cohort.patients.len()), vec![Sites::default(); groups.len()]);
    let mut latest = vec![None; groups.len()];
    for (place, site) in by_site(&cohort.calls).enumerate() {
        for call in site.iter().filter(|call| call.is_coding()) {
            let Some(group) = group_of[call.owner as usize] else { continue };
            if latest[group].replace((place, call.gene)) != Some((place, call.gene)) {
                *all[group].entry(call.gene).or_default() += 1;
            }
        }
    }
    all
}

/// The mutated genes, against those that as many sites of an exome would be in.
fn spread(cohort: &Cleaning, sites: &Sites) -> f64 {
    // The most mutated genes may be drivers, which concentrate an exome's mutations too.
    let mut counts: Vec<usize> = sites.values().copied().collect();
    counts.sort_unstable();
    let most = counts.iter().rev().nth(counts.len() / 10).copied().unwrap_or(0);
    let (mutations, genome) = (counts.iter().map(|&it| it.min(most)).sum::<usize>() as f64, cohort.given.genome as f64);
    counts.len() as f64 / (genome * (1.0 - (1.0 + mutations / genome / SHAPE).powf(-SHAPE)))
}

fn is_like_panel(cohort: &Cleaning, sites: &Sites) -> bool {
    let drivers = sites.keys().filter(|&&gene| cohort.is_driver(gene)).count();
    spread(cohort, sites) < LEAST_SPREAD || drivers as f64 > MOST_DRIVERS * sites.len() as f64
}

/// Parts a group's panels from its exomes, where one file has both. The panels are among the least mutated.
fn split(cohort: &Cleaning, mut groups: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let loads = cohort.loads(crate::Call::is_coding);
    groups.iter_mut().for_each(|group| group.sort_by_key(|&member| loads[member]));
    let mut cores: Vec<Option<Sites>> = vec![None; groups.len()];
    for eighths in [6, 4, 2, 1] {
        let least = |group: &Vec<usize>| group[..group.len() * eighths / 8].to_vec();
        let least: Vec<Vec<usize>> = groups.iter().map(least).collect();
        for ((core, sites), members) in cores.iter_mut().zip(sites(cohort, &least)).zip(least) {
            if core.is_none() && members.len() >= FEWEST_IN_GROUP && spread(cohort, &sites) < SURELY_PANEL {
                *core = Some(sites);
            }
        }
    }
    let group_of = places(&groups, loads.len());
    let inside = cohort.loads(|call| {
        let core = group_of[call.owner as usize].and_then(|group| cores[group].as_ref());
        call.is_coding() && core.is_none_or(|core| core.get(&call.gene).is_some_and(|&sites| sites > 1))
    });
    let is_inside = |member: &usize| loads[*member] < 10 || 4 * inside[*member] >= loads[*member];
    let parts = |group: Vec<usize>| <[Vec<usize>; 2]>::from(group.into_iter().partition(is_inside));
    groups.into_iter().flat_map(parts).filter(|part| !part.is_empty()).collect()
}
