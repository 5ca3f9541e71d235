//! Tells a panel from an exome by how few genes its mutations reach.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::calls::by_site;
use crate::cleaning::{Cleaning, places};

/// The gamma shape with which an exome's genes differ in their numbers of mutations.
const SHAPE: f64 = 1.2;
/// Exomes reach nine tenths or more of the genes that this predicts, and panels far fewer.
const LEAST_SPREAD: f64 = 0.75;
/// Few of an exome's mutated genes drive some cancer, and many of a panel's do.
const MOST_DRIVERS: f64 = 0.4;

/// Each gene's number of mutated sites in a group of patients. One site in many patients says nothing of its neighbours.
type Sites = HashMap<u32, usize>;

/// The panels among these groups of patients, each with its genes and its patients.
pub fn panels(cohort: &Cleaning, groups: Vec<Vec<usize>>) -> Vec<(BTreeSet<u32>, Vec<usize>)> {
    let groups = super::mixed::split(cohort, groups);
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
