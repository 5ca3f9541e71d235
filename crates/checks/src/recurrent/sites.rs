//! The sites that more patients share than chance explains, and what tells a hotspot among them.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use crate::Call;
use crate::calls::{by_owner, by_site};
use crate::cleaning::{Cleaning, places, quantile};

/// A site recurs in this many patients, and this share of them.
const FEWEST_PATIENTS: usize = 4;
const LEAST_SHARE: f64 = 0.01;
/// A site is alone if it has this share of its gene's patients.
const ALONE: f64 = 0.8;
/// A site is faint if its median share of the reads is below this, and below this part of its tumours' clonal share.
const FAINT: (f64, f64) = (0.12, 0.35);
const FEWEST_WITH_READS: usize = 5;

pub struct Common {
    /// The most severe of its calls.
    pub call: Call,
    pub patients: usize,
    /// Of the stratum's patients.
    pub share: f64,
    /// Whether it alters a gene that is known to drive.
    pub drives: bool,
    /// Whether its codon is also hit in other ways, as hotspots are.
    pub is_mixed: bool,
    pub is_alone: bool,
    pub is_faint: bool,
    /// Why it is left out.
    pub reason: Option<&'static str>,
}

impl Common {
    pub fn is_trusted(&self) -> bool {
        self.drives || self.is_mixed
    }
}

/// Those of each stratum.
pub fn common(cohort: &Cleaning, strata: &[Vec<usize>]) -> Vec<Vec<Common>> {
    let stratum_of = places(strata, cohort.patients.len());
    let stratum = |call: &Call| stratum_of[call.owner as usize].filter(|_| call.is_coding());
    let mut found: Vec<(usize, Vec<Call>)> = Vec::new();
    for site in by_site(&cohort.calls).filter(|site| site.len() >= FEWEST_PATIENTS) {
        let mut parts: BTreeMap<usize, Vec<Call>> = BTreeMap::new();
        site.iter()
            .filter_map(|call| Some((stratum(call)?, *call)))
            .for_each(|(own, call)| parts.entry(own).or_default().push(call));
        let least = |own: usize| (LEAST_SHARE * strata[own].len() as f64).max(FEWEST_PATIENTS as f64);
        found.extend(parts.into_iter().filter(|(own, calls)| by_owner(calls).count() as f64 >= least(*own)));
    }

    let mut genes: HashMap<(Option<usize>, u32), Vec<&Call>> =
        found.iter().flat_map(|(own, calls)| calls.iter().map(|it| ((Some(*own), it.gene), Vec::new()))).collect();
    let mut fractions = vec![Vec::new(); stratum_of.len()];
    for call in cohort.calls.iter().filter(|_| !found.is_empty()) {
        genes.get_mut(&(stratum(call), call.gene)).into_iter().for_each(|own| own.push(call));
        fractions[call.owner as usize].extend(Some(f64::from(call.fraction)).filter(|share| !share.is_nan()));
    }
    let clonal: Vec<f64> = fractions.into_iter().map(|own| quantile(own.into_iter(), 0.8)).collect();
    let carriers = |calls: &[&Call], alters: bool| {
        BTreeSet::from_iter(calls.iter().filter(|it| it.effect.alters() == alters).map(|it| it.owner)).len()
    };
    let genes: HashMap<_, _> =
        genes.into_iter().map(|(key, own)| (key, ([false, true].map(|it| carriers(&own, it)), own))).collect();

    let mut common: Vec<Vec<Common>> = strata.iter().map(|_| Vec::new()).collect();
    for (own, calls) in &found {
        let Some(&call) = calls.iter().max_by_key(|it| (it.effect, it.gene)) else { continue };
        let ((carriers, others), patients) = (&genes[&(Some(*own), call.gene)], by_owner(calls).count());
        let drives = calls.iter().any(|it| it.effect.alters() && cohort.is_driver(it.gene));
        common[*own].push(Common {
            call,
            patients,
            share: patients as f64 / strata[*own].len() as f64,
            drives,
            is_mixed: is_mixed(&call, calls, others),
            is_alone: patients as f64 >= ALONE * carriers[usize::from(call.effect.alters())] as f64,
            is_faint: is_faint(calls, &clonal),
            reason: None,
        });
    }
    common
}

/// Whether two other patients have other replacements of the same residue. `gene` is in the order of the sites.
fn is_mixed(call: &Call, site: &[Call], gene: &[&Call]) -> bool {
    let is_replacement = |it: &Call| it.is_in_codon() && it.effect.alters();
    let start = gene.partition_point(|it| it.site().0 + 2 < call.site().0);
    let near = gene[start..].iter().take_while(|it| it.site().0 <= call.site().0 + 2);
    let others = near.filter(|it| is_replacement(it) && it.residue == call.residue && !it.is_with(call));
    let mut others = others.filter(|it| site.binary_search_by_key(&it.owner, |own| own.owner).is_err());
    is_replacement(call) && others.nth(1).is_some()
}

fn is_faint(site: &[Call], clonal: &[f64]) -> bool {
    let with_reads = || site.iter().filter(|call| !call.fraction.is_nan());
    let median = |value: &dyn Fn(&Call) -> f64| quantile(with_reads().map(value), 0.5);
    with_reads().count() >= FEWEST_WITH_READS
        && median(&|call| call.fraction.into()) < FAINT.0
        && median(&|call| f64::from(call.fraction) / clonal[call.owner as usize]) < FAINT.1
}
