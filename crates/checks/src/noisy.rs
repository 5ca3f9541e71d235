//! Tumours whose caller let errors through wherever a cancer mutation has been seen before. Such calls fall in the
//! famous genes and at their hotspots, so only their silent ones give them away, and they cannot be picked out singly.

use foldhash::HashMap;
use oncoprop_genome::Effect;

use crate::calls::by_site;
use crate::cleaning::{Cleaning, places};
use crate::reputation::WELL_STUDIED;
use crate::words::{counted, percent};
use crate::{Call, Check, Refusal};

/// The well-studied genes have 0.5 % of an exome's silent sites. This share is a sign, in so many sites and genes.
const LEAST_SHARE: f64 = 0.015;
const FEWEST_SITES: usize = 15;
const FEWEST_GENES: usize = 8;
/// Fewer mutated genes may be a panel's, which is rich in the well-studied ones.
const FEWEST_IN_EXOME: usize = 1000;
/// If more than this share of the tumours show it, the rest are probably no better.
const MOST_NOISY: f64 = 0.9;

const SIGN: &str = "the best-known ones have far too many silent calls, which are not selected";
const NO_SIGN: &str = "Silent calls do not pile up in the best-known cancer genes.";

/// The number of silent sites in each mutated gene.
type Sites = HashMap<u32, usize>;

pub fn set_aside(cohort: &mut Cleaning) -> Result<(), Refusal> {
    if !cohort.does(Check::Noisy) {
        return Ok(());
    }
    if cohort.given.skipped.contains(&Check::Panel) {
        let cause =
            "False calls in cancer genes show only in exomes, and the check that tells them from panels is off.";
        cohort.findings.push(Check::Noisy.unknown(cause));
        return Ok(());
    }
    let mut is_studied = vec![false; cohort.genes.len()];
    WELL_STUDIED.split(' ').flat_map(|name| cohort.genes.binary_search(&name)).for_each(|it| is_studied[it] = true);
    let signs = cohort.loads(|call| call.effect == Effect::Silent && is_studied[call.gene as usize]);
    let (strata, mut is_noisy, mut judged) = (cohort.strata(), vec![false; signs.len()], 0);
    for (members, sites) in strata.iter().zip(silent_sites(cohort, &strata)) {
        let is_exome = cohort.patients[members[0]].panel.is_none();
        let can_tell = is_exome && sites.len() >= FEWEST_IN_EXOME && sites.values().sum::<usize>() >= FEWEST_SITES;
        judged += if can_tell { members.len() } else { 0 };
        if !can_tell || !piles_up(&sites, &is_studied) {
            continue;
        }
        let noisy = Vec::from_iter(members.iter().filter(|&&member| signs[member] > 0));
        if noisy.len() as f64 > MOST_NOISY * members.len() as f64 {
            let share = percent(noisy.len(), members.len());
            let cause = format!("{share} of the tumours seem to have false calls in cancer genes: {SIGN}");
            let advice = "Filter the calls as strictly at known cancer mutations as elsewhere";
            return Err(Refusal::new(Check::Noisy, cause, advice));
        }
        noisy.into_iter().for_each(|&member| is_noisy[member] = true);
    }

    let loads = cohort.loads(Call::is_coding);
    for (place, patient) in cohort.patients.iter_mut().enumerate().filter(|it| is_noisy[it.0]) {
        (patient.set_aside, patient.mutations) = (Some(Check::Noisy.name()), loads[place]);
    }
    cohort.leave_out_if("the tumour is set aside for false calls in cancer genes", |it| is_noisy[it.owner as usize]);
    let used: usize = strata.iter().map(Vec::len).sum();
    let rest = if judged < used {
        format!(
            " It could not judge {}, which are on panels or have too few mutated genes or silent calls.",
            counted(used - judged, "tumour")
        )
    } else {
        String::new()
    };
    cohort.findings.push(match is_noisy.iter().filter(|&&it| it).count() {
        0 if judged == 0 => {
            Check::Noisy.unknown("False calls in cancer genes show only among the silent calls of many exomes.")
        }
        0 if judged < used => Check::Noisy.unknown(format!("{NO_SIGN}{rest}")),
        0 => Check::Noisy.passed(NO_SIGN),
        tumours => Check::Noisy.mended(format!(
            "Set aside {} of {} that seem to have false calls in cancer genes: {SIGN}. patients.tsv names the \
             tumours.{rest}",
            counted(tumours, "tumour"),
            is_noisy.len(),
        )),
    });
    Ok(())
}

/// For each stratum. Sites are counted, since one inherited variant may be in many patients.
fn silent_sites(cohort: &Cleaning, strata: &[Vec<usize>]) -> Vec<Sites> {
    let stratum_of = places(strata, cohort.patients.len());
    let (mut all, mut seen) = (vec![Sites::default(); strata.len()], Vec::new());
    for site in by_site(&cohort.calls) {
        seen.clear();
        for call in site.iter().filter(|call| call.is_coding()) {
            let Some(own) = stratum_of[call.owner as usize] else { continue };
            let sites = all[own].entry(call.gene).or_default();
            if call.effect == Effect::Silent && !seen.contains(&own) {
                seen.push(own);
                *sites += 1;
            }
        }
    }
    all
}

fn piles_up(sites: &Sites, is_studied: &[bool]) -> bool {
    let own = || sites.iter().filter(|it| is_studied[*it.0 as usize] && *it.1 > 0).map(|it| it.1);
    let least = (LEAST_SHARE * sites.values().sum::<usize>() as f64).max(FEWEST_SITES as f64);
    own().count() >= FEWEST_GENES && own().sum::<usize>() as f64 >= least
}
