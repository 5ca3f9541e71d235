//! All the groups as one cohort, in which a patient counts once.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::Group;
use crate::cleaning::Cleaning;
use crate::words::counted;
use crate::{Call, Cleaned, Given, Panel, Patient, Refusal, Sample, panels, patients};

/// A gene that is due this many mutations is seldom without any by chance.
const DUE: f64 = 4.0;
/// Of such genes, so many and this share more may be the other groups' own drivers.
const OWN_DRIVERS: (usize, f64) = (5, 0.04);
/// The most mutated genes say more of a tumour type than of its mutation rate.
const HEAD: usize = 10;

/// It has the groups' calls, and takes over the rows that they left out.
pub fn of(groups: &mut [Group], genes: &[&str], given: &Given, said: &mut Vec<String>) -> Result<Cleaned, Refusal> {
    share_panels(groups);
    // Each group's patients are samples here, so that those of one person are found as within a cohort.
    let (mut calls, mut members, mut samples) = (Vec::new(), Vec::new(), Vec::new());
    for group in &*groups {
        calls.extend(group.cohort.calls.iter().map(|call| Call { owner: call.owner + members.len() as u32, ..*call }));
        members.extend(group.cohort.patients.iter().map(|patient| (group, patient, samples.len())));
        samples.extend_from_slice(&group.cohort.samples);
    }
    let as_sample = |&(group, own, _): &(&Group, &Patient, usize)| Sample {
        name: own.name.clone(),
        patient: own.samples.iter().any(|&it| group.cohort.samples[it].patient.is_some()).then(|| own.name.clone()),
        cohort: own.cohort.clone(),
        ..Sample::default()
    };
    let mut whole = Cleaning::new(calls, members.iter().map(as_sample).collect(), genes, given);
    whole.sort();
    patients::settle(&mut whole, Vec::new())?;
    whole.calls.sort_by_key(|call| call.owner);
    let loads = whole.loads(Call::is_coding);
    let mut whole = whole.into_cleaned();

    let (lists, places) = distinct_panels(groups);
    if groups.iter().any(|group| group.cohort.panels.len() > group.cohort.given_panels) && lists.len() > 1 {
        said.push("The panels differ and are inferred, which one stray call can mislead; --panel settles them.".into());
    }
    let (mut sequenced, mut several) = (Vec::new(), 0);
    for (patient, load) in whole.patients.iter_mut().zip(loads) {
        let own = Vec::from_iter(patient.samples.iter().map(|&member| members[member]));
        let is_aside = own.iter().all(|it| it.1.set_aside.is_some());
        let counting = own.iter().filter(|it| is_aside || it.1.set_aside.is_none());
        sequenced.push(counting.map(|(group, own, _)| Some(places[&*group.name][own.panel?])).collect());
        patient.samples =
            own.iter().flat_map(|&(_, own, start)| own.samples.iter().map(move |it| start + it)).collect();
        patient.groups = own.iter().map(|it| it.0.name.clone()).collect();
        (patient.set_aside, patient.mutations) =
            if is_aside { (own[0].1.set_aside, own[0].1.mutations) } else { (None, load) };
        several += usize::from(patient.groups.len() > 1);
    }
    whole.panels = panels::joined(&Vec::from_iter(&lists), &mut whole.patients, sequenced);
    whole.samples = samples;
    if several > 0 {
        said.push(format!(
            "Several groups have samples of {}. Each group keeps its own, and in the result for all groups a patient \
             counts once.",
            counted(several, "patient")
        ));
    }
    groups.iter_mut().for_each(|group| whole.left_out.append(&mut group.cohort.left_out));
    Ok(whole)
}

/// The panels of all groups, and for each group the places of its own among them. Inferred ones are numbered afresh.
fn distinct_panels(groups: &[Group]) -> (Vec<Panel>, BTreeMap<&str, Vec<usize>>) {
    let (mut panels, mut seen, mut places, mut inferred) = (Vec::new(), BTreeMap::new(), BTreeMap::new(), 0);
    for Group { name, cohort, shared_panels } in groups {
        let own = shared_panels.iter().enumerate().map(|(place, Panel { name, genes })| {
            let given = (place < cohort.given_panels).then_some(name);
            *seen.entry((given, genes)).or_insert_with(|| {
                inferred += usize::from(given.is_none());
                panels.push(Panel {
                    name: given.cloned().unwrap_or(panels::inferred_name(inferred)),
                    genes: genes.clone(),
                });
                panels.len() - 1
            })
        });
        places.insert(name.as_str(), own.collect());
    }
    (panels, places)
}

type Counts = HashMap<u32, f64>;

/// An inferred panel has only the genes that are mutated in its group. Yet a gene that one group of a study has and
/// another lacks may be the very difference between them, so groups that seem to have had one panel share its genes.
fn share_panels(groups: &mut [Group]) {
    let mut inferred: BTreeMap<_, Vec<(usize, usize, Counts)>> = BTreeMap::new();
    for (index, Group { cohort, .. }) in groups.iter().enumerate() {
        for place in cohort.given_panels..cohort.panels.len() {
            let patients = cohort.patients.iter().filter(|patient| patient.panel == Some(place));
            let samples = patients.flat_map(|patient| &patient.samples).map(|&sample| &cohort.samples[sample]);
            let names = |it: &Sample| (it.cohort.clone(), panels::stated(it).map(String::from), panels::of_barcode(it));
            let study = BTreeSet::from_iter(samples.map(names));
            let mut counts = Counts::default();
            let own = cohort.calls.iter().filter(|call| cohort.patients[call.owner as usize].panel == Some(place));
            own.filter(|call| call.is_coding()).for_each(|call| *counts.entry(call.gene).or_default() += 1.0);
            inferred.entry(study).or_default().push((index, place, counts));
        }
    }
    groups.iter_mut().for_each(|group| group.shared_panels.clone_from(&group.cohort.panels));
    for (names, study) in inferred {
        // A table's word, such as "targeted", may stand for several panels. A barcode's does not.
        let of_barcodes = BTreeSet::from_iter(names.iter().map(|(.., of_barcode)| of_barcode));
        let is_sure = of_barcodes.len() == 1 && !of_barcodes.contains(&None);
        let mut all = Counts::default();
        study.iter().flat_map(|it| &it.2).for_each(|(&gene, count)| *all.entry(gene).or_default() += count);
        let genes: BTreeSet<u32> =
            study.iter().flat_map(|it| &groups[it.0].cohort.panels[it.1].genes).copied().collect();
        for (group, place, own) in &study {
            let panel = &mut groups[*group].shared_panels[*place];
            if is_sure || lacks_little(panel, own, &all) {
                panel.genes.clone_from(&genes);
            }
        }
    }
}

/// Whether chance and a few drivers explain the genes that a panel lacks. `own` are its patients' part of `all`.
fn lacks_little(panel: &Panel, own: &Counts, all: &Counts) -> bool {
    let rest = || all.iter().map(|(gene, count)| (gene, count - own.get(gene).unwrap_or(&0.0)));
    let body = |mut counts: Vec<f64>| {
        counts.sort_unstable_by(f64::total_cmp);
        counts.iter().rev().skip(HEAD).sum::<f64>() + 1.0
    };
    let scale = body(own.values().copied().collect()) / body(rest().map(|it| it.1).collect());
    let due = || rest().filter(|it| it.1 * scale >= DUE);
    due().filter(|it| !panel.genes.contains(it.0)).count()
        <= OWN_DRIVERS.0 + (OWN_DRIVERS.1 * due().count() as f64) as usize
}
