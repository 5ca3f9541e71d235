//! Studies that number their patients alike, so that `P1` of one is not `P1` of another.

use std::collections::{BTreeMap, BTreeSet};

use oncoprop_genome::Effect;

use crate::calls::by_site;
use crate::cleaning::Cleaning;
use crate::{Check, Refusal};

/// A cohort is compared with this many earlier ones, which covers a file for each chromosome.
const COMPARED: usize = 25;
/// Fewer names in common may be patients whose rows run on in the next file.
const FEWEST_NAMES: usize = 3;
/// Files for each chromosome, or for each kind of call, have no genes with missense changes in common.
const FEWEST_GENES: usize = 5;
/// Files from two callers, or of two biopsies, have more than this share of a patient's calls in common.
const MOST_SHARED: f64 = 0.05;
/// One study's rows, divided at random, give a chi-square of about 1 for each name.
const LEAST_DISPERSION: f64 = 2.0;

#[derive(Default)]
struct Study<'a> {
    loads: BTreeMap<&'a str, f64>,
    genes: BTreeSet<u32>,
    /// Its calls that the same name has in another cohort too.
    shared: f64,
}

/// The cohorts whose samples are of other people than those of the same names in an earlier cohort.
pub fn apart(cohort: &Cleaning) -> Result<BTreeSet<String>, Refusal> {
    let mut homes: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let unstated = cohort.samples.iter().filter(|sample| sample.patient.is_none());
    unstated.for_each(|it| _ = homes.entry(&it.name).or_default().insert(&it.cohort));
    let mut pairs: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    for own in homes.values() {
        for (place, &later) in own.iter().enumerate() {
            own.iter().take(place.min(COMPARED)).for_each(|&it| *pairs.entry((it, later)).or_default() += 1);
        }
    }
    pairs.retain(|_, names| *names >= FEWEST_NAMES);
    if pairs.is_empty() {
        return Ok(BTreeSet::new());
    }
    let studies = studies(cohort);
    let differ = |(a, b): &(&str, &str)| studies.get(a).zip(studies.get(b)).is_some_and(|(a, b)| a.differs_from(b));
    let (different, alike): (Vec<_>, Vec<_>) = pairs.into_keys().partition(differ);
    let parts: BTreeSet<&str> = alike.into_iter().flat_map(<[_; 2]>::from).collect();
    if let Some((a, b)) = different.iter().find(|(a, b)| parts.contains(a) || parts.contains(b)) {
        let cause = format!("{a} and {b} have the same names for other people, and further files have those names too");
        let advice = "Give each study's samples names of their own, or join each study's files into one";
        return Err(Refusal::new(Check::Patients, cause, advice));
    }
    Ok(different.into_iter().map(|(_, later)| later.to_owned()).collect())
}

fn studies<'a>(cohort: &'a Cleaning) -> BTreeMap<&'a str, Study<'a>> {
    let mut studies: BTreeMap<&str, Study> = BTreeMap::new();
    for site in by_site(&cohort.calls) {
        let samples = || site.iter().map(|call| &cohort.samples[call.owner as usize]);
        let firsts: BTreeMap<&str, &str> = samples().rev().map(|it| (it.owner(), it.cohort.as_str())).collect();
        for (call, sample) in site.iter().zip(samples()) {
            let study = studies.entry(&sample.cohort).or_default();
            *study.loads.entry(sample.owner()).or_default() += 1.0;
            study.genes.extend((call.effect == Effect::Missense).then_some(call.gene));
            study.shared += f64::from(firsts[sample.owner()] != sample.cohort);
        }
    }
    studies
}

impl Study<'_> {
    fn differs_from(&self, other: &Self) -> bool {
        let names: BTreeSet<&str> = self.loads.keys().chain(other.loads.keys()).copied().collect();
        let loads = || names.iter().map(|name| [self, other].map(|own| own.loads.get(name).copied().unwrap_or(0.0)));
        let share = loads().map(|[own, _]| own).sum::<f64>() / loads().flatten().sum::<f64>();
        let deviation = |[a, b]: [f64; 2]| (a - share * (a + b)).powi(2) / ((a + b) * share * (1.0 - share));
        self.genes.intersection(&other.genes).count() >= FEWEST_GENES
            && self.shared + other.shared < MOST_SHARED * loads().map(|[a, b]| a.min(b)).sum::<f64>()
            && loads().map(deviation).sum::<f64>() > LEAST_DISPERSION * names.len() as f64
    }
}
