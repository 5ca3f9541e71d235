//! Inherited variants and artefacts that nothing marks. Like hotspots they are the same change in many patients, so a
//! site is left out only on a sign that it is no hotspot, and never from a gene that is known to drive.

mod sites;

use std::collections::BTreeSet;

use foldhash::HashMap;
use oncoprop_genome::Effect;
use sites::Common;

use crate::cleaning::{Cleaning, places};
use crate::words::{counted, listed, percent};
use crate::{Call, Check, Refusal};

/// Fewer patients, or fewer mutations than this that do not recur, do not show what a site should look like.
const FEWEST_PATIENTS: usize = 10;
const FEWEST_OTHERS: usize = 50;
/// So many common silent sites show that sites recur for other reasons than selection.
const FEWEST_SILENT: usize = 5;
/// A cohort's hotspots are not in so many new genes.
const MOST_NEW: [(fn(Effect) -> bool, usize); 3] =
    [(Effect::is_indel, 10), (|effect| effect == Effect::Splice, 10), (|_| true, 50)];
/// Nor do so many new genes have one site and little else, each in this share of the patients and in this many.
const MOST_ALONE: [(usize, f64, usize); 3] = [(1, 0.25, 10), (5, 0.1, 0), (12, 0.0, 0)];
/// A site is explained by others that are wrong if it is in at most this many times as many patients.
const REACH: usize = 2;

const INHERITED: &str = "inherited or an artefact: the site recurs no more than the cohort's silent changes do";
const MANY: &str = "an artefact: it is one of too many sites that recur in genes not known to drive";
const ALONE: &str = "an artefact: the gene is not known to drive, and has little else than this one site";
const FAINT: &str = "an artefact: the site recurs, and always in few of the reads";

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
        let mut reasons = vec![None; sites.len()];
        if inherited && knows_drivers {
            like_silent(&sites, &mut reasons);
        }
        if artefacts && knows_drivers {
            like_artefacts(&sites, members.len(), &mut reasons);
        }
        sites.iter_mut().zip(reasons).for_each(|(site, reason)| site.reason = reason);
        if inherited {
            refuse_inherited(&sites, members.len(), calls, cohort.patients[members[0]].panel.is_some())?;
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
        (Check::Inherited, inherited, "recur as the cohort's silent changes do, and so are inherited or artefacts"),
        (Check::Artefacts, artefacts, "recur as artefacts do"),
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
            0 => check.passed(format!("No sites {}.", what.split(',').next().unwrap_or(what))),
            sites => check.mended(format!(
                "Left out {} at {} that {what}. Their genes, with the numbers of patients, are {}. If one may be a \
                 new hotspot, look at its reads, and keep them all with --skip-check {check}.",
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

fn condemn(
    sites: &[Common],
    reasons: &mut [Option<&'static str>],
    reason: &'static str,
    test: impl Fn(&Common) -> bool,
) {
    for (_, own) in sites.iter().zip(reasons).filter(|(site, _)| !site.is_trusted && test(site)) {
        own.get_or_insert(reason);
    }
}

/// Silent changes are not selected, so whatever makes them recur does the same to about twice as many others.
fn like_silent(sites: &[Common], reasons: &mut [Option<&'static str>]) {
    let silent = || sites.iter().filter(|site| site.call.effect == Effect::Silent);
    if silent().count() >= FEWEST_SILENT {
        let reach = REACH * nth_most(silent(), 1);
        let is_like = |site: &Common| site.call.is_in_codon() && (site.patients <= reach || !site.call.effect.alters());
        condemn(sites, reasons, INHERITED, is_like);
    }
}

fn like_artefacts(sites: &[Common], patients: usize, reasons: &mut [Option<&'static str>]) {
    condemn(sites, reasons, FAINT, |site| site.is_faint);

    let new = || sites.iter().filter(|site| !site.is_trusted);
    let genes =
        |test: &dyn Fn(&Common) -> bool| BTreeSet::from_iter(new().filter(|it| test(it)).map(|it| it.call.gene)).len();
    for (is_of_kind, most) in MOST_NEW {
        let is_of_kind = |site: &Common| is_of_kind(site.call.effect);
        if genes(&is_of_kind) >= most {
            let reach = REACH * nth_most(new().filter(|site| is_of_kind(site)), 2);
            condemn(sites, reasons, MANY, |site| is_of_kind(site) && site.patients <= reach);
        }
    }
    for (most, share, fewest) in MOST_ALONE {
        let is_alone =
            |it: &Common| it.is_alone && it.patients >= fewest && it.patients as f64 >= share * patients as f64;
        if genes(&is_alone) >= most {
            condemn(sites, reasons, ALONE, is_alone);
        }
    }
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
    let advice = "Call the tumours against their normal samples, or add a column gnomAD_AF, as VEP does";
    Err(Refusal::new(Check::Inherited, cause, advice))
}
