//! What was sequenced in each patient: the panels that the user gave, or else those that the mutations show.

mod inferred;
mod lists;
mod mixed;

use std::collections::{BTreeMap, BTreeSet};

pub use lists::{Lists, of_barcode, stated};

use crate::cleaning::{Cleaning, groups};
use crate::words::{counted, listed, percent};
use crate::{Check, Panel, Patient, Refusal};

/// A panel's capture reaches a few neighbouring genes, but not this share of the mutations.
const MOST_OUTSIDE: f64 = 0.2;

pub fn settle(cohort: &mut Cleaning, lists: &Lists) -> Result<(), Refusal> {
    let of_samples = cohort.samples.iter().map(|sample| lists.of(sample)).collect::<Result<Vec<_>, _>>()?;
    let own = cohort.patients.iter().map(|patient| patient.samples.iter().map(|&it| of_samples[it]).collect());
    let own = own.collect();
    cohort.panels = joined(&lists.all, &mut cohort.patients, own);
    cohort.given_panels = cohort.panels.len();
    let is_checked = cohort.does(Check::Panel);
    let mut said = Vec::from_iter(keep_inside(cohort, is_checked)?);
    if !is_checked {
        return Ok(());
    }
    let given = cohort.given_panels;
    let open = cohort.patients.iter().enumerate().filter(|(_, patient)| patient.panel.is_none());
    let named = |patient: &Patient| patient.samples.iter().filter_map(|&it| cohort.samples[it].panel.as_ref()).min();
    let open = groups(open.map(|(place, patient)| (place, (named(patient), &patient.cohort))));
    for (genes, members) in inferred::panels(cohort, open) {
        let place = cohort.panels.len();
        members.into_iter().for_each(|member| cohort.patients[member].panel = Some(place));
        cohort.panels.push(Panel { name: inferred_name(place - given + 1), genes });
    }
    if cohort.panels.is_empty() {
        cohort.findings.push(Check::Panel.passed("The mutations are spread over the genes as those of exomes are."));
        return Ok(());
    }

    let mut sizes: BTreeMap<Option<usize>, usize> = BTreeMap::new();
    cohort.patients.iter().for_each(|patient| *sizes.entry(patient.panel).or_default() += 1);
    let each = sizes.into_iter().map(|(panel, patients)| {
        let genes = panel.map_or("every gene".into(), |panel| counted(cohort.panels[panel].genes.len(), "gene"));
        format!("{genes} in {}", counted(patients, "patient"))
    });
    let each = listed(each, 6);
    said.insert(0, format!("Only the genes that were sequenced are tested, each in its own patients: {each}."));
    if cohort.panels.len() > given {
        let advice = "so the mutated genes are taken for the panel; give its list with --panel to test the rest";
        said.insert(0, format!("The mutations fall in few genes, as a panel's do, {advice}."));
    }
    cohort.findings.push(Check::Panel.mended(said.join(" ")));
    Ok(())
}

pub fn inferred_name(number: usize) -> String {
    format!("inferred {number}")
}

/// Gives a panel to each patient that has places among the `lists`: with several, their union.
pub fn joined(lists: &[&Panel], patients: &mut [Patient], own: Vec<Option<BTreeSet<usize>>>) -> Vec<Panel> {
    let (mut places, mut panels) = (BTreeMap::new(), Vec::new());
    for (patient, own) in patients.iter_mut().zip(own) {
        patient.panel = own.map(|own| {
            *places.entry(own).or_insert_with_key(|own| {
                let name = Vec::from_iter(own.iter().map(|&list| lists[list].name.as_str())).join(" + ");
                panels.push(Panel { name, genes: own.iter().flat_map(|&list| &lists[list].genes).copied().collect() });
                panels.len() - 1
            })
        });
    }
    panels
}

/// Leaves out the calls in genes that their patient's panel lacks.
fn keep_inside(cohort: &mut Cleaning, is_checked: bool) -> Result<Option<String>, Refusal> {
    if cohort.panels.is_empty() {
        return Ok(None);
    }
    let panel = |call: &crate::Call| cohort.patients[call.owner as usize].panel.map(|panel| &cohort.panels[panel]);
    let is_outside: Vec<bool> =
        cohort.calls.iter().map(|call| panel(call).is_some_and(|own| !own.genes.contains(&call.gene))).collect();
    let judged = || cohort.calls.iter().zip(&is_outside).filter(|(call, _)| call.is_coding() && panel(call).is_some());
    let (all, outside) = (judged().count(), judged().filter(|it| *it.1).count());
    // An exome may be cut down to a panel on purpose, but another panel's mutations show that the list is wrong.
    let members = || Vec::from_iter((0..cohort.patients.len()).filter(|&it| cohort.patients[it].panel.is_some()));
    let is_wrong = is_checked && outside as f64 > MOST_OUTSIDE * all as f64 && inferred::is_panel(cohort, members());
    if is_wrong || !is_outside.contains(&false) {
        let cause = format!("{} of the coding mutations are in genes that --panel lacks", percent(outside, all));
        let advice = "Give the panel that the samples had, or leave --panel out so that it is inferred";
        return Err(Refusal { cause, advice: advice.into() });
    }
    let mut is_outside = is_outside.into_iter();
    let count = cohort.leave_out_if("the gene is not on the patient's panel", |_| is_outside.next() == Some(true));
    Ok((count > 0).then(|| format!("Left out {} in other genes.", counted(count, "call"))))
}
