//! Each gene's expected sites as a passenger, by negative binomial regression over the genes.

use oncoprop_genome::{ByClass, Effect};
use oncoprop_stats::{Regression, maximise};

use super::{Neutral, by_group, group};
use crate::tally::{SILENT, Tallies};
use crate::{Gene, Neighbours};

/// The gamma shapes that are usual for substitutions and for indels. A fitted one is at most three times as high.
const USUAL_SHAPES: [f64; 2] = [10.0, 3.0];
/// The precision with which a coefficient is held to its usual value, which is all that a small cohort has.
const RIDGE: f64 = 10.0;
/// Every gene counts this much as a passenger, so that there is a rate even where all of them drive.
const LEAST_WEIGHT: f64 = 0.01;

pub struct Rates {
    pub expected: Vec<ByClass>,
    pub shapes: [f64; 2],
    pub mutations_per_site: ByClass,
}

/// What the regression starts from.
pub struct Start {
    /// Each gene's expected sites.
    pub sites: Vec<ByClass>,
    /// Whether they allow for the gene's region and for other cohorts already. If not, its rate is the cohort's.
    is_fitted: bool,
}

impl Start {
    pub fn new(genes: &[Gene], tallies: &Tallies, background: Option<Vec<ByClass>>) -> Self {
        let even = || {
            let totals = std::array::from_fn(|class| tallies.genes.iter().map(|gene| gene.counts[class]).sum());
            let exposed = genes.iter().zip(&tallies.genes).map(|(gene, tally)| (gene.protein, tally.reach.exposure));
            tallies.spectrum.expected(&exposed.collect::<Vec<_>>(), &totals)
        };
        Self { is_fitted: background.is_some(), sites: background.unwrap_or_else(even) }
    }
}

impl Rates {
    pub fn fit(genes: &[Gene], tallies: &Tallies, start: &Start, neutral: &Neutral, fits_shapes: bool) -> Self {
        let counts: Vec<ByClass> = tallies.genes.iter().map(|gene| gene.counts).collect();
        let mut expected = start.sites.clone();
        rescale(&mut expected, &counts, |_| &neutral.totals);
        let of_group = |group: usize| -> Vec<(f64, f64)> {
            counts.iter().zip(&expected).map(|(own, mean)| (by_group(own)[group], by_group(mean)[group])).collect()
        };
        let (substitutions, indels) = (of_group(0), of_group(1));
        let weighted: Vec<_> = substitutions.iter().zip(&neutral.totals).map(|(it, w)| (it.0 * w, it.1 * w)).collect();
        let region = Neighbours::new(genes.iter().map(|gene| gene.place)).rates(&weighted, 8.0);
        let logs = |value: fn(&Gene) -> f64| genes.iter().map(|gene| value(gene).ln()).collect::<Vec<f64>>();
        let size = logs(|gene| gene.protein.length() / 400.0);

        let fit = |group: usize, counts: &[(f64, f64)], predictors: &[(&[f64], f64)]| {
            let usual = predictors.iter().map(|&(values, usual)| (values, if start.is_fitted { 0.0 } else { usual }));
            regress(counts, &Vec::from_iter(usual), &neutral.is_ordinary, USUAL_SHAPES[group], fits_shapes)
        };
        let (own, around) = (logs(|gene| gene.elsewhere.rate), logs(|gene| gene.elsewhere.region_rate));
        let region: Vec<f64> = region.into_iter().map(f64::ln).collect();
        let (rate, shape) = fit(0, &substitutions, &[(&size, 0.0), (&region, 0.2), (&own, 0.8), (&around, 0.1)]);
        let proneness = logs(|gene| gene.elsewhere.indel_rate);
        let (indel_rate, indel_shape) = fit(1, &indels, &[(&size, 0.0), (&rate, 0.5), (&proneness, 0.7)]);

        for (index, (gene, own)) in genes.iter().zip(&mut expected).enumerate() {
            let rates = [rate[index].exp(), indel_rate[index].exp()];
            own.iter_mut().enumerate().for_each(|(class, mean)| *mean *= rates[group(class)]);
            if !start.is_fitted {
                own[SILENT] *= gene.elsewhere.silent_rate;
                own[Effect::Splice.class()] *= gene.elsewhere.splice_rate;
            }
        }
        rescale(&mut expected, &counts, |_| &neutral.totals);
        if tallies.has_panels {
            rescale_on_panel(&mut expected, &counts, genes, &neutral.totals);
        }
        let mutations: Vec<ByClass> = tallies.genes.iter().map(|gene| gene.mutations).collect();
        let of_class = |genes: &[ByClass], class| total(genes, class, &neutral.totals) + 1.0;
        let mutations_per_site = std::array::from_fn(|class| of_class(&mutations, class) / of_class(&counts, class));
        Self { expected, shapes: [shape, indel_shape], mutations_per_site }
    }
}

fn total(genes: &[ByClass], class: usize, weights: &[f64]) -> f64 {
    genes.iter().zip(weights).map(|(gene, weight)| gene[class] * weight.max(LEAST_WEIGHT)).sum()
}

/// Each class keeps its own overall rate: studies differ in how many silent calls, splice sites and indels they report.
/// `weights` are the genes' for each class.
fn rescale<'a>(expected: &mut [ByClass], counts: &[ByClass], weights: impl Fn(usize) -> &'a [f64]) {
    let scale = |class| (total(counts, class, weights(class)) + 0.5) / total(expected, class, weights(class));
    let scales: ByClass = std::array::from_fn(scale);
    expected.iter_mut().for_each(|gene| gene.iter_mut().zip(scales).for_each(|(mean, scale)| *mean *= scale));
}

/// Many of a panel's genes are weak drivers, which no fit finds and which would raise the rates, above all those of
/// truncations. So the genes that are selected elsewhere count for less.
fn rescale_on_panel(expected: &mut [ByClass], counts: &[ByClass], genes: &[Gene], weights: &[f64]) {
    let doubting = |doubt: f64| {
        Vec::from_iter(genes.iter().zip(weights).map(|(gene, weight)| weight * (1.0 - doubt * gene.elsewhere.selected)))
    };
    let weights = [doubting(0.5), doubting(0.9)];
    rescale(expected, counts, |class| &weights[usize::from(Effect::CLASSES[class].truncates())]);

    // An inferred panel lacks its genes without a mutation, so the others were given their share too. By Good and
    // Turing, the mutated genes are due as many sites as those with several have.
    if 2 * counts.iter().filter(|own| **own == ByClass::default()).count() > counts.len() {
        return;
    }
    let (mut several, mut due) = (2.0, 2.0);
    for ((own, means), weight) in counts.iter().zip(&*expected).zip(&weights[0]) {
        let sites: f64 = own.iter().sum();
        several += if sites > 1.0 { weight * sites } else { 0.0 };
        due += if sites > 0.0 { weight * means.iter().sum::<f64>() } else { 0.0 };
    }
    expected.iter_mut().flatten().for_each(|mean| *mean *= (several / due).clamp(0.25, 1.0));
}

/// Each gene's log rate, up to a constant, and the shape. `counts` are observed and expected, and each predictor comes
/// with its usual coefficient.
fn regress(
    counts: &[(f64, f64)],
    predictors: &[(&[f64], f64)],
    is_used: &[bool],
    usual: f64,
    fits_shape: bool,
) -> (Vec<f64>, f64) {
    let mut rates: Vec<f64> = (0..counts.len()).map(|i| predictors.iter().map(|(x, b)| x[i] * b).sum()).collect();
    let used =
        |value: &dyn Fn(usize) -> f64| (0..counts.len()).filter(|&i| is_used[i]).map(value).collect::<Vec<f64>>();
    let (observed, offsets) = (used(&|i| counts[i].0), used(&|i| counts[i].1.ln() + rates[i]));
    if observed.iter().sum::<f64>() < 10.0 {
        return (rates, usual);
    }
    let columns: Vec<Vec<f64>> =
        std::iter::once(used(&|_| 1.0)).chain(predictors.iter().map(|(x, _)| used(&|i| x[i]))).collect();
    let columns = columns.iter().map(Vec::as_slice).collect();
    let regression = Regression { columns, offsets: &offsets, counts: &observed, ridge: RIDGE };
    let fit = regression.with_shape(&[], usual);
    for ((x, _), change) in predictors.iter().zip(&fit.coefficients[1..]) {
        rates.iter_mut().zip(*x).for_each(|(rate, x)| *rate += x * change);
    }
    let likelihood = |log: f64| regression.shape_likelihood(&fit.means, log.exp()) - (log - usual.ln()).powi(2) / 2.0;
    (rates, if fits_shape { maximise(-1.0, (3.0 * usual).ln(), likelihood).exp() } else { usual })
}
