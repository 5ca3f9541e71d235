//! A gamma-Poisson test for more, and more often truncating, mutations than a gene's background rate explains.

mod covariates;

use oncoprop_genome::{
    ByType, Effect, Groups, Mutation, Pseudocounts, Sites, TYPE_NAMES, by_patient, references, type_rates,
};
use oncoprop_plugin::{Description, Host, Result, Settings, Tables};
use oncoprop_stats::{Regression, binomial_tail, fisher, negative_binomial_tail};

use crate::method::{Method, Report, Tested, describe_test, named_values};
use crate::{mutations, sites};

/// Fewer silent mutations than this say too little about how rates vary between genes.
const FEWEST_SILENT: usize = 100;

/// The classes of protein-altering mutation. Each has its own overall rate, since callers differ in how many indels
/// they find and in how wide a splice site is.
const CLASSES: [Effect; 5] = [Effect::Missense, Effect::Inframe, Effect::Splice, Effect::Nonsense, Effect::Frameshift];

pub struct Burden;

/// Patients with a mutation of each class, and the gene's exposure to that class.
struct Gene {
    silent: usize,
    altering: [usize; 5],
    silent_exposure: f64,
    exposure: [f64; 5],
}

/// What is believed of each gene's rate before its protein-altering mutations are seen.
struct Background {
    /// The mean and the gamma shape of each gene's rate per unit of exposure, up to a common factor.
    rates: Vec<(f64, f64)>,
    model: Vec<(String, f64)>,
}

struct Detail {
    silent: usize,
    patients: usize,
    expected: f64,
    truncating: usize,
    expected_truncating: f64,
    p_count: f64,
    p_truncating: f64,
}

impl Method for Burden {
    fn describe() -> Description {
        let summary = "More mutations, or more truncating ones, than the gene's background rate explains";
        let covariates = "The standard four (expression, replication time, Hi-C, GC content), all, or none";
        mutations::describe_limit(describe_test("burden", summary, 0.1))
            .citation("In place of MutSig: Lawrence et al., Nature 499:214, 2013")
            .input("site_counts", sites::SITE_COUNTS_HELP)
            .reference(references::site_counts())
            .optional_input("gene_covariates", "Properties of genes that predict their background rate")
            .reference(references::gene_covariates())
            .choice("covariates", "standard", &["standard", "all", "none"], covariates)
            .flag("by_type", false, "Give each type of substitution its own rate")
            .flag("truncating", true, "Also test the share of mutations that truncate the protein")
            .output("background", "The fitted background model")
    }

    fn run(inputs: &Tables, settings: &Settings, _: u64, host: &Host) -> Result<Tables> {
        let (cohort, set_aside) = mutations::read_within_limit(inputs, settings, host)?;
        let sites = sites::read(inputs, &cohort)?;
        let groups = if settings.flag("by_type")? { Groups::of(&cohort) } else { Groups::ONE };
        let rates = type_rates(&cohort, &sites, groups, Pseudocounts { mutations: 0.5, sites: 1.0 });
        let genes: Vec<Gene> = sites.iter().map(|(gene, sites)| Gene::new(cohort.of(gene), sites, &rates)).collect();
        let names: Vec<&str> = sites.into_keys().collect();

        let covariates = covariates::read(inputs, settings.choice("covariates")?, &names, host)?;
        host.check_cancelled()?;
        let mut background = Background::fit(&genes, covariates, host);
        background.model.extend(groups.firsts().map(|kind| (format!("rate_{}", TYPE_NAMES[kind]), rates[kind])));

        let scales: [f64; 5] = std::array::from_fn(|class| {
            let expected: f64 = genes.iter().zip(&background.rates).map(|(gene, r)| r.0 * gene.exposure[class]).sum();
            let observed: usize = genes.iter().map(|gene| gene.altering[class]).sum();
            if expected > 0.0 { observed as f64 / expected } else { 0.0 }
        });
        let with_truncating = settings.flag("truncating")?;
        let rows = names.iter().zip(&genes).zip(&background.rates).map(|((name, gene), &(rate, shape))| {
            let detail = gene.test(&scales.map(|scale| scale * rate), shape);
            // The share is tested given the count, so the two tests are independent.
            let p = if with_truncating { fisher(&[detail.p_count, detail.p_truncating]) } else { detail.p_count };
            Tested { gene: name, p, detail }
        });
        let tables = Report::new(rows.collect(), settings)?
            .count("patients", |gene| gene.patients)
            .number("expected", |gene| gene.expected)
            .count("truncating", |gene| gene.truncating)
            .number("expected_truncating", |gene| gene.expected_truncating)
            .count("silent", |gene| gene.silent)
            .number("p_count", |gene| gene.p_count)
            .number("p_truncating", |gene| gene.p_truncating)
            .finish()?;
        Ok(tables.with("set_aside", set_aside).with("background", named_values(&background.model)?))
    }
}

impl Gene {
    fn new(mutations: &[Mutation], sites: &Sites, rates: &ByType) -> Self {
        let (mut silent, mut altering) = (0, [0; 5]);
        for own in by_patient(mutations) {
            let effects = || own.iter().map(|mutation| mutation.effect);
            silent += usize::from(effects().any(|effect| !effect.alters()));
            if let Some(worst) = effects().filter(|effect| effect.alters()).max() {
                altering[CLASSES.iter().position(|class| class.class() == worst.class()).unwrap_or(0)] += 1;
            }
        }
        let open = sites.exposure(rates);
        // The annotation behind a MAF may know a splice site or an exon that the site counts lack.
        let least = open[Effect::Missense.class()] / 1000.0;
        let exposure = CLASSES.map(|class| open[class.class()].max(if class.is_indel() { 0.0 } else { least }));
        Self { silent, altering, silent_exposure: open[Effect::Silent.class()], exposure }
    }

    fn patients(&self) -> usize {
        self.altering.iter().sum()
    }

    /// `rates` are the gene's expected mutations per unit of exposure to each class.
    fn test(&self, rates: &[f64; 5], shape: f64) -> Detail {
        let expected_in = |class: usize| rates[class] * self.exposure[class];
        let truncating_classes = || (0..CLASSES.len()).filter(|&class| CLASSES[class].truncates());
        let (patients, truncating) = (self.patients(), truncating_classes().map(|class| self.altering[class]).sum());
        let expected: f64 = (0..CLASSES.len()).map(expected_in).sum();
        let expected_truncating: f64 = truncating_classes().map(expected_in).sum();
        Detail {
            silent: self.silent,
            patients,
            expected,
            truncating,
            expected_truncating,
            p_count: negative_binomial_tail(patients, expected, shape),
            p_truncating: binomial_tail(truncating, patients, (expected_truncating / expected).min(1.0)),
        }
    }
}

impl Background {
    fn fit(genes: &[Gene], covariates: Vec<(String, Vec<f64>)>, host: &Host) -> Self {
        let silent: usize = genes.iter().map(|gene| gene.silent).sum();
        let from_silent = silent >= FEWEST_SILENT;
        if !from_silent {
            host.warn(&format!(
                "with {silent} silent mutations, the burden test fits its background to the protein-altering ones \
                 and has less power"
            ));
        }
        let observation = |gene: &Gene| match from_silent {
            true => (gene.silent as f64, gene.silent_exposure.ln()),
            false => (gene.patients() as f64, gene.exposure[0].ln()),
        };
        let (counts, offsets): (Vec<f64>, Vec<f64>) = genes.iter().map(observation).unzip();
        let centre = offsets.iter().sum::<f64>() / offsets.len() as f64;
        let mut terms = vec![
            ("intercept".to_string(), vec![1.0; genes.len()]),
            ("log_size".to_string(), offsets.iter().map(|offset| offset - centre).collect()),
        ];
        terms.extend(covariates);

        let columns = terms.iter().map(|(_, values)| values.as_slice()).collect();
        // The weak prior matters only where a handful of mutations would send a coefficient to infinity.
        let (fit, shape) = Regression { columns, offsets: &offsets, counts: &counts, ridge: 1.0 }.negative_binomial();
        let rate = |((&mean, &count), offset): ((&f64, &f64), &f64)| match from_silent {
            true => (mean / offset.exp() * (shape + count) / (shape + mean), shape + count),
            // The counts under test must not also raise their own gene's background.
            false => (mean / offset.exp(), shape),
        };
        let rates = fit.means.iter().zip(&counts).zip(&offsets).map(rate).collect();
        let coefficients = terms.into_iter().map(|(name, _)| name).zip(fit.coefficients);
        Self { rates, model: coefficients.chain([("shape".into(), shape)]).collect() }
    }
}
