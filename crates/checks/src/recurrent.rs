//! Inherited variants and artefacts that nothing marks. Like hotspots they are the same change in many patients, so a
//! site is left out only on a sign that it is no hotspot, and never from a gene that is known to drive.

mod sites;

use std::collections::BTreeSet;

use foldhash::HashMap;
use oncoprop_genome::Effect;
use sites::Common;

use crate::cleaning::{Cleaning, places};
use crate::reputation::{is_long, is_olfactory, is_rare_driver};
use crate::words::{counted, listed, percent};
use crate::{Call, Check, Refusal};

type Kind = fn(Effect) -> bool;

/// Fewer patients, or fewer mutations than this that do not recur, do not show what a site should look like.
const FEWEST_PATIENTS: usize = 10;
const FEWEST_OTHERS: usize = 50;
/// Below this share of the patients, only many silent sites are a sign against a site.
const COMMON: f64 = 0.03;
/// So many silent sites, in these shares of the patients, show that sites recur for other reasons than selection.
const FEWEST_SILENT: [(usize, f64); 2] = [(5, COMMON), (15, 0.0)];
/// A cohort's hotspots are not in so many new genes.
const MOST_NEW: [(Kind, usize); 3] = [(Effect::is_indel, 10), (|effect| effect == Effect::Splice, 10), (|_| true, 50)];
/// Nor do so many new genes have one site and little else, each in this share of the patients.
const MOST_ALONE: [(usize, f64); 2] = [(5, 0.1), (12, COMMON)];
/// Nor would a hotspot in this share of the patients, and in this many, have gone unnoticed.
const TOO_COMMON: (f64, usize) = (0.25, 10);
/// A site is explained by others that are wrong if it is in at most this many times as many patients.
const REACH: usize = 2;

const INHERITED: &str = "inherited or an artefact: the site recurs no more than the cohort's silent changes do";
const MANY: &str = "an artefact: it is one of too many sites that recur in genes not known to drive";
const ALONE: &str = "an artefact: the gene is not known to drive, and has little else than this one site";
const UNHEARD_OF: &str = "an artefact: the site is very common, in a gene that is not known to drive";
const SUSPECT: &str = "an artefact: the site recurs in a very long gene or an olfactory receptor";
const FAINT: &str = "an artefact: the site recurs, and always in few of the reads";
const FILTER_INHERITED: &str = "Call the tumours against their normal samples, or add a column gnomAD_AF, as VEP does";

pub fn leave_out(cohort: &mut Cleaning) -> Result<(), Refusal> {
    let (inherited, artefacts) = (cohort.does(Check::Inherited), cohort.does(Check::Artefacts));
    let (strata, loads) = (cohort.strata(), cohort.loads(Call::is_coding));
    // Otherwise a famous hotspot would be taken for a new one.
    let knows_drivers = !cohort.given.drivers.is_empty();
    let (mut wrong, mut is_judged) = (Vec::new(), false);
    for (stratum, (members, mut sites)) in strata.iter().zip(sites::common(cohort, &strata)).enumerate() {
        let calls: usize = members.iter().map(|&member| loads[member]).sum();
        if members.len() < FEWEST_PATIENTS || calls < carried(sites.iter()) + FEWEST_OTHERS {
            continue;
        }
        is_judged = true;
        if inherited && knows_drivers {
            like_silent(&mut sites);
        }
        sites.sort_by_key(|site| site.share < COMMON);
        let common = sites.partition_point(|site| site.share >= COMMON);
        if artefacts && knows_drivers {
            like_artefacts(&mut sites[..common], cohort);
        }
        if inherited {
            let is_panel = cohort.patients[members[0]].panel.is_some();
            refuse_inherited(&sites[..common], members.len(), calls, is_panel)?;
            refuse_unlike_hotspots(&sites[..common], cohort.genes)?;
        }
        wrong.extend(sites.into_iter().filter(|site| site.reason.is_some()).map(|site| (stratum, site)));
    }

    let reasons: HashMap<_, _> =
        wrong.iter().map(|(stratum, it)| ((Some(*stratum), it.call.site()), it.reason)).collect();
    if !reasons.is_empty() {
        let stratum_of = places(&strata, loads.len());
        cohort.leave_out(|call| *reasons.get(&(stratum_of[call.owner as usize], call.site()))?);
    }
    wrong.sort_by_key(|(_, site)| (!site.call.effect.alters(), std::cmp::Reverse(site.patients)));
    let kinds = [
        (Check::Inherited, inherited, "as the cohort's silent changes do, which are inherited or artefacts"),
        (Check::Artefacts, artefacts, "as artefacts do"),
    ];
    for (check, _, what) in kinds.into_iter().filter(|kind| kind.1) {
        let own =
            || wrong.iter().map(|it| &it.1).filter(|it| (it.reason == Some(INHERITED)) == (check == Check::Inherited));
        let genes = own().map(|site| format!("{} ({})", cohort.genes[site.call.gene as usize], site.patients));
        let finding = match own().count() {
            _ if !knows_drivers => {
                check.unknown("With no gene known to drive, a wrong call that recurs is like a hotspot.")
            }
            _ if !is_judged => check.unknown("The cohort is too small to tell wrong calls that recur from hotspots."),
            0 => check.passed(format!("No sites recur {}.", what.split(',').next().unwrap_or(what))),
            sites => check.mended(format!(
                "Left out {} at {}, because they recur {what}: {}. The numbers are patients. If one may be a new \
                 hotspot, look at its reads, and keep them all with --skip-check {check}.",
                counted(carried(own()), "call"),
                counted(sites, "site"),
                listed(genes, 8),
            )),
        };
        cohort.findings.push(finding);
    }
    Ok(())
}

fn carried<'a>(sites: impl Iterator<Item = &'a Common>) -> usize {
    sites.map(|site| site.patients).sum()
}

/// The patients of the site at this place, counted from the commonest.
fn nth_most<'a>(sites: impl Iterator<Item = &'a Common>, place: usize) -> usize {
    let mut patients: Vec<usize> = sites.map(|site| site.patients).collect();
    patients.sort_unstable();
    patients.into_iter().rev().nth(place).unwrap_or(0)
}

fn condemn(sites: &mut [Common], reason: &'static str, test: impl Fn(&Common) -> bool) {
    sites.iter_mut().filter(|it| !it.is_trusted() && test(it)).for_each(|it| _ = it.reason.get_or_insert(reason));
}

/// Silent changes are not selected, so whatever makes them recur does the same to about twice as many others.
fn like_silent(sites: &mut [Common]) {
    for (fewest, share) in FEWEST_SILENT {
        let silent = || sites.iter().filter(|site| site.call.effect == Effect::Silent && site.share >= share);
        if silent().count() >= fewest {
            let reach = REACH * nth_most(silent(), 1);
            let is_like = |it: &Common| it.call.is_in_codon() && (it.patients <= reach || !it.call.effect.alters());
            condemn(sites, INHERITED, |site| site.share >= share && is_like(site));
        }
    }
}

fn like_artefacts(sites: &mut [Common], cohort: &Cleaning) {
    condemn(sites, FAINT, |site| site.is_faint);

    let new = |site: &&Common| !site.is_trusted();
    let genes = |sites: &[Common], test: &dyn Fn(&Common) -> bool| {
        BTreeSet::from_iter(sites.iter().filter(new).filter(|it| test(it)).map(|it| it.call.gene)).len()
    };
    for (is_of_kind, most) in MOST_NEW {
        let is_of_kind = |site: &Common| is_of_kind(site.call.effect);
        if genes(sites, &is_of_kind) >= most {
            let reach = REACH * nth_most(sites.iter().filter(new).filter(|site| is_of_kind(site)), 2);
            condemn(sites, MANY, |site| is_of_kind(site) && site.patients <= reach);
        }
    }
    for (most, share) in MOST_ALONE {
        let is_alone = |site: &Common| site.is_alone && site.share >= share;
        if genes(sites, &is_alone) >= most {
            condemn(sites, ALONE, is_alone);
        }
    }
    if cohort.given.has_lists {
        condemn(sites, UNHEARD_OF, |site| site.share >= TOO_COMMON.0 && site.patients >= TOO_COMMON.1);
    }
    condemn(sites, SUSPECT, |site| [is_long, is_olfactory].iter().any(|is| is(cohort.genes[site.call.gene as usize])));
}

/// Where common inherited variants abound, so do the rare ones, which look like any somatic call. On a panel, even the
/// common ones lie in genes that drive.
fn refuse_inherited(sites: &[Common], patients: usize, calls: usize, is_panel: bool) -> Result<(), Refusal> {
    const MANY_SITES: usize = 100;
    const MOST_HOTSPOTS_EACH: usize = 4;
    let common = || sites.iter().filter(|site| site.call.is_in_codon());
    let left = carried(common().filter(|site| site.reason.is_none()));
    let silent = carried(common().filter(|site| !site.call.effect.alters()));
    let is_much = 4 * carried(common()) >= calls;
    let is_hopeless =
        common().count() >= MANY_SITES || left > MOST_HOTSPOTS_EACH * patients || (is_panel && silent > patients);
    if !is_much || !is_hopeless {
        return Ok(());
    }
    let cause = format!(
        "the calls seem to include inherited (germline) variants: {} of the coding ones are the very same substitutions \
         in many patients, at {}, and the rarer of such variants cannot be told from somatic mutations",
        percent(carried(common()), calls),
        counted(common().count(), "site")
    );
    Err(Refusal::new(Check::Inherited, cause, FILTER_INHERITED))
}

/// No cancer has several common hotspots that are each one change in a gene with little else. A panel without silent
/// calls shows its inherited variants in no other way, and nothing tells which of the sites is a hotspot after all.
fn refuse_unlike_hotspots(sites: &[Common], names: &[&str]) -> Result<(), Refusal> {
    const MOST_SITES: usize = 3;
    let name = |site: &Common| names[site.call.gene as usize];
    let is_common = |site: &&Common| site.share >= 0.1 && site.patients >= FEWEST_PATIENTS;
    let is_plain = |it: &&Common| it.drives && it.call.effect == Effect::Missense && it.is_alone && !it.is_mixed;
    let found: Vec<_> =
        sites.iter().filter(is_common).filter(is_plain).filter(|it| !is_rare_driver(name(it))).collect();
    if found.len() <= MOST_SITES {
        return Ok(());
    }
    let cause = format!(
        "the calls seem to include inherited (germline) variants: each of {} has the very same change in a tenth of \
         the patients or more, and little else",
        listed(found.into_iter().map(name), 8)
    );
    Err(Refusal::new(Check::Inherited, cause, FILTER_INHERITED))
}
