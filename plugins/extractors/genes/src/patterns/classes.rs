//! A gene's mutations by consequence, against what its sequence and the cohort's spectrum lead one to expect.

use std::collections::BTreeMap;

use oncoprop_genome::{ByClass, ByType, Cohort, Effect, Groups, Mutation, Pseudocounts, Sites, type_rates};

use super::{damped_z, deviance};

#[rustfmt::skip]
pub const NAMES: [&str; 22] = [
    "share_silent", "share_missense", "share_nonsense", "share_splice", "share_frameshift", "share_inframe",
    "rate_silent", "rate_missense", "rate_nonsense", "rate_splice", "rate_frameshift", "rate_inframe",
    "missense_selection", "truncating_selection", "truncating_excess", "nonsense_excess", "frameshift_excess",
    "inframe_excess", "silent_load", "missense_load", "truncating_load", "mutations",
];

// Places in `Effect::CLASSES`.
const SILENT: &[usize] = &[0];
const MISSENSE: &[usize] = &[1];
const TRUNCATING: &[usize] = &[2, 3, 4];
/// The classes that leave the protein whole, which outnumber the silent ones as a yardstick.
const WHOLE: &[usize] = &[0, 1];
/// Imagined mutations of the cohort's mix, which steady the shares of a gene that has few.
const PRIOR_MUTATIONS: f64 = 10.0;

fn tally<'a>(mutations: impl IntoIterator<Item = &'a Mutation>) -> ByClass {
    let mut counts = [0.0; 6];
    mutations.into_iter().for_each(|mutation| counts[mutation.effect.class()] += 1.0);
    counts
}

/// The cohort's background.
pub struct Classes {
    shares: ByClass,
    rates: ByType,
    /// Scales each class's opportunities so that over all genes they add up to its count.
    scales: ByClass,
}

pub struct Counts {
    observed: ByClass,
    /// Without site counts, only its proportions mean anything.
    expected: ByClass,
}

impl Counts {
    fn observed(&self, classes: &[usize]) -> f64 {
        classes.iter().map(|&class| self.observed[class]).sum()
    }

    fn expected(&self, classes: &[usize]) -> f64 {
        classes.iter().map(|&class| self.expected[class]).sum()
    }

    /// The gene's own mutation rate cancels out of this.
    fn selection(&self, tested: &[usize], against: &[usize]) -> f64 {
        let (hits, expected) = (self.observed(tested), self.expected(tested));
        let (all, share) = (hits + self.observed(against), expected / (expected + self.expected(against)));
        damped_z(deviance(hits, all * share) + deviance(all - hits, all * (1.0 - share)), hits - all * share)
    }
}

impl Classes {
    pub fn new(cohort: &Cohort, sites: &BTreeMap<&str, Sites>) -> Self {
        let (groups, counts) = (Groups::of(cohort), tally(cohort.all()));
        let known = || sites.keys().flat_map(|gene| cohort.of(gene));
        let rates = type_rates(cohort, sites, groups, Pseudocounts { mutations: 1.0, sites: 0.0 });
        let total = counts.iter().sum::<f64>() + 3.0;
        let shares = counts.map(|count| (count + 0.5) / total);
        let unscaled = Self { shares, rates, scales: [1.0; 6] };
        let add = |sums: ByClass, own: ByClass| std::array::from_fn(|class| sums[class] + own[class]);
        let (open, seen) = (sites.values().map(|own| unscaled.expected(own)).fold([0.0; 6], add), tally(known()));
        Self { scales: std::array::from_fn(|class| (seen[class] + 0.5) / open[class]), ..unscaled }
    }

    fn expected(&self, sites: &Sites) -> ByClass {
        let open = sites.exposure(&self.rates);
        // A hundredth of the missense sites is added, since site counts may lack a class or belong to another isoform.
        let floor = |class: usize| if Effect::CLASSES[class].is_indel() { 0.0 } else { 0.01 * open[MISSENSE[0]] };
        std::array::from_fn(|class| (open[class] + floor(class)) * self.scales[class])
    }

    pub fn count(&self, mutations: &[Mutation], sites: Option<&Sites>) -> Counts {
        Counts { observed: tally(mutations), expected: sites.map_or(self.shares, |sites| self.expected(sites)) }
    }

    /// In the order of [`NAMES`]. Rates and loads are NaN without site counts.
    pub fn features(&self, counts: &Counts, sites: Option<&Sites>) -> Vec<f64> {
        let (all, bases) = (counts.observed.iter().sum::<f64>(), sites.map_or(f64::NAN, |sites| sites.bases));
        let share = |(count, usual): (&f64, f64)| ((count / usual + PRIOR_MUTATIONS) / (all + PRIOR_MUTATIONS)).ln();
        let load = |classes| {
            sites.map_or(f64::NAN, |_| ((counts.observed(classes) + 2.0) / (counts.expected(classes) + 2.0)).ln())
        };
        let contrasts: [(&[usize], &[usize]); 6] = [
            (MISSENSE, SILENT),
            (TRUNCATING, SILENT),
            (TRUNCATING, WHOLE),
            (&[2], WHOLE),
            (&[4], WHOLE),
            (&[5], WHOLE),
        ];
        (counts.observed.iter().zip(self.shares).map(share))
            .chain(counts.observed.map(|count| ((count + 1.0) / bases).ln()))
            .chain(contrasts.map(|(tested, against)| counts.selection(tested, against)))
            .chain([SILENT, MISSENSE, TRUNCATING].map(load))
            .chain([all.ln_1p()])
            .collect()
    }
}
