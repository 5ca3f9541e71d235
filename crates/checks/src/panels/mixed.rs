//! Parts a group's panels from its exomes, where one file has both. A panel's patients have nearly all their calls in
//! the same few genes, and an exome's have few there.

use foldhash::{HashMap, HashSet};

use crate::Call;
use crate::cleaning::{Cleaning, FEWEST_IN_GROUP, places};

/// About as many genes as a large panel has.
const CORE_GENES: usize = 500;
/// A patient with this many calls is surely on the panel above one share of them in the core, and off it below the other.
const FEWEST_CALLS: usize = 3;
const SURE: (f64, f64) = (0.8, 0.4);
/// The patients who are surely off it have this many calls between them.
const FEWEST_OFF: usize = 30;

pub fn split(cohort: &Cleaning, groups: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let (loads, group_of) = (cohort.loads(Call::is_coding), places(&groups, cohort.patients.len()));
    let key = |call: &Call| Some((group_of[call.owner as usize].filter(|_| call.is_coding())?, call.gene));
    let shares = |genes: &HashSet<(usize, u32)>| {
        let inside = cohort.loads(|call| key(call).is_some_and(|key| genes.contains(&key)));
        Vec::from_iter(inside.into_iter().zip(&loads).map(|(inside, &load)| inside as f64 / load as f64))
    };

    // Each patient weighs about the same, so that a few heavily mutated exomes do not choose the genes.
    let mut weights: Vec<HashMap<u32, (usize, f64)>> = vec![HashMap::default(); groups.len()];
    for (call, (group, gene)) in cohort.calls.iter().filter_map(|call| Some((call, key(call)?))) {
        let (calls, weight) = weights[group].entry(gene).or_default();
        (*calls, *weight) = (*calls + 1, *weight + 1.0 / loads[call.owner as usize].max(10) as f64);
    }
    let core = |(group, genes): (usize, HashMap<u32, (usize, f64)>)| {
        let mut genes: Vec<_> = genes.into_iter().filter(|(_, (calls, _))| *calls > 1).collect();
        genes.sort_by(|a, b| b.1.1.total_cmp(&a.1.1).then(a.0.cmp(&b.0)));
        genes.into_iter().take(CORE_GENES).map(move |(gene, _)| (group, gene))
    };
    let in_core = shares(&weights.into_iter().enumerate().flat_map(core).collect());
    let is_sure = |member: usize| loads[member] >= FEWEST_CALLS && in_core[member] >= SURE.0;
    let is_mixed = |group: &[usize]| {
        let judged = || group.iter().copied().filter(|&member| loads[member] >= FEWEST_CALLS);
        let panels = judged().filter(|&member| is_sure(member)).count();
        let unsure = judged().filter(|&member| !is_sure(member) && in_core[member] > SURE.1).count();
        let exomes = judged().filter(|&member| loads[member] >= 10 && in_core[member] <= SURE.1);
        let off: usize = exomes.map(|member| loads[member]).sum();
        // Exomes with few passengers reach high shares too, but more of them lie between.
        panels >= FEWEST_IN_GROUP && off >= FEWEST_OFF && 2 * unsure < panels
    };
    if !groups.iter().any(|group| is_mixed(group)) {
        return groups;
    }

    let on_panel = shares(&cohort.calls.iter().filter(|it| is_sure(it.owner as usize)).filter_map(key).collect());
    let parts = |group: Vec<usize>| match is_mixed(&group) {
        true => <[Vec<usize>; 2]>::from(group.into_iter().partition(|&it| loads[it] == 0 || on_panel[it] > 0.6)).into(),
        false => vec![group],
    };
    groups.into_iter().flat_map(parts).filter(|part| !part.is_empty()).collect()
}
