//! Each gene's passenger rate, from its covariates and its silent mutations.

use oncoprop_genome::{ByType, Effect, Mutation, Sites, by_patient, references};
use oncoprop_plugin::{Description, Host};
use oncoprop_stats::Regression;

use crate::null::rates::{Count, Rate};

/// Fewer silent mutations than this say too little about how rates vary between genes.
const FEWEST_SILENT: usize = 100;

/// The patients with a silent mutation in a gene, and those with a protein-altering one.
pub struct Counts {
    pub silent: Count,
    pub altering: Count,
}

/// What is believed of each gene's rate before its protein-altering mutations are seen, up to a common factor.
pub struct Trend {
    /// The mean and the shape of each gene's gamma distribution.
    pub gammas: Vec<(f64, f64)>,
    /// The same beliefs with a longer tail, for calibration.
    pub rates: Vec<Rate>,
    pub model: Vec<(String, f64)>,
}

impl Counts {
    /// `rates` are those of the types of substitution.
    pub fn new(mutations: &[Mutation], sites: &Sites, rates: &ByType) -> Self {
        let count = |like: Effect| {
            let has = |own: &&[Mutation]| own.iter().any(|mutation| mutation.effect.alters() == like.alters());
            // A small cohort may lack every type of substitution that a short gene allows.
            let exposure = sites.exposure(rates)[like.class()].max(rates.iter().sum::<f64>() * 1e-3);
            Count { observed: by_patient(mutations).filter(has).count() as f64, exposure }
        };
        Self { silent: count(Effect::Silent), altering: count(Effect::Missense) }
    }
}

impl Trend {
    /// Adds the input and the parameter that [`crate::covariates::read`] takes.
    pub fn describe(description: Description) -> Description {
        let help = "The standard four (expression, replication time, Hi-C, GC content), all, or none";
        description
            .optional_input("gene_covariates", "Properties of genes that predict their background rate")
            .reference(references::gene_covariates())
            .choice("covariates", "standard", &["standard", "all", "none"], help)
    }

    pub fn fit(genes: &[Counts], covariates: Vec<(String, Vec<f64>)>, host: &Host) -> Self {
        let silent = genes.iter().map(|gene| gene.silent.observed).sum::<f64>() as usize;
        let from_silent = silent >= FEWEST_SILENT;
        if !from_silent {
            host.warn(&format!(
                "with {silent} silent mutations, the genes' background rates are fitted to the protein-altering ones, \
                 and the test has less power"
            ));
        }
        let used: Vec<Count> = genes.iter().map(|gene| if from_silent { gene.silent } else { gene.altering }).collect();
        let (counts, offsets): (Vec<f64>, Vec<f64>) = used.iter().map(|own| (own.observed, own.exposure.ln())).unzip();
        let centre = offsets.iter().sum::<f64>() / offsets.len() as f64;
        let mut terms = vec![
            ("intercept".to_string(), vec![1.0; genes.len()]),
            ("log_size".to_string(), offsets.iter().map(|offset| offset - centre).collect()),
        ];
        terms.extend(covariates);

        let columns = terms.iter().map(|(_, values)| values.as_slice()).collect();
        // The weak prior matters only where a handful of mutations would send a coefficient to infinity.
        let (fit, shape) = Regression { columns, offsets: &offsets, counts: &counts, ridge: 1.0 }.negative_binomial();
        let beliefs = |(&mean, &own): (&f64, &Count)| {
            let rate = mean / own.exposure;
            match from_silent {
                true => (
                    (rate * (shape + own.observed) / (shape + mean), shape + own.observed),
                    Rate::new(rate, (1.0 / shape).ln_1p()).given(own),
                ),
                // The counts under test must not also raise their own gene's background. Drivers lower the shape, so
                // the calibration measures the variance for itself.
                false => ((rate, shape), Rate::new(rate, 0.0)),
            }
        };
        let (gammas, rates) = fit.means.iter().zip(&used).map(beliefs).unzip();
        let coefficients = terms.into_iter().map(|(name, _)| name).zip(fit.coefficients);
        Self { gammas, rates, model: coefficients.chain([("shape".into(), shape)]).collect() }
    }
}
