//! A gamma-Poisson test for more, and more often truncating, mutations than a gene's background rate explains.
//!
//! A patient counts once towards a gene's silent mutations, and once, with the worst, towards its protein-altering
//! ones. `p_count` is the negative binomial tail of its mutated patients, and `p_truncating` the binomial tail of how
//! many of those have a splice, nonsense or frameshift mutation. Fisher's method combines the two.
//!
//! It takes truncations to be as likely in every gene, and a gamma distribution has a short tail, so it can call
//! passengers in a heavily mutated cohort.

use oncoprop_genome::{
    ByType, Effect, Groups, Mutation, Pseudocounts, Sites, TYPE_NAMES, by_patient, references, type_rates,
};
use oncoprop_plugin::{Description, Host, Result, Settings, Tables};
use oncoprop_stats::{binomial_tail, fisher, negative_binomial_tail};

use crate::method::{Method, Report, Tested, describe_test, named_values};
use crate::trend::{Counts, Trend};
use crate::{covariates, mutations, sites};

/// The classes of protein-altering mutation. Each has its own overall rate, since callers differ in how many indels
/// they find and in how wide a splice site is.
const CLASSES: [Effect; 5] = [Effect::Missense, Effect::Inframe, Effect::Splice, Effect::Nonsense, Effect::Frameshift];

pub struct Burden;

/// Patients with a mutation of each class, and the gene's exposure to that class.
struct Gene {
    altering: [usize; 5],
    exposure: [f64; 5],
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
        let summary = "More mutations, or more truncating ones, than chance explains";
        Trend::describe(mutations::describe_limit(describe_test("burden", summary, 0.1)))
            .citation("In place of MutSig: Lawrence et al., Nature 499:214, 2013")
            .input("site_counts", sites::SITE_COUNTS_HELP)
            .reference(references::site_counts())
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
        let counts: Vec<Counts> =
            sites.iter().map(|(gene, sites)| Counts::new(cohort.of(gene), sites, &rates)).collect();
        let names: Vec<&str> = sites.into_keys().collect();

        let covariates = covariates::read(inputs, settings.choice("covariates")?, &names, host)?;
        host.check_cancelled()?;
        let mut background = Trend::fit(&counts, covariates, host);
        background.model.extend(groups.firsts().map(|kind| (format!("rate_{}", TYPE_NAMES[kind]), rates[kind])));

        let scales: [f64; 5] = std::array::from_fn(|class| {
            let expected: f64 = genes.iter().zip(&background.gammas).map(|(gene, r)| r.0 * gene.exposure[class]).sum();
            let observed: usize = genes.iter().map(|gene| gene.altering[class]).sum();
            if expected > 0.0 { observed as f64 / expected } else { 0.0 }
        });
        let with_truncating = settings.flag("truncating")?;
        let rows = genes.iter().zip(&background.gammas).enumerate().map(|(index, (gene, &(rate, shape)))| {
            let detail = gene.test(&scales.map(|scale| scale * rate), shape, counts[index].silent.observed as usize);
            // The share is tested given the count, so the two tests are independent.
            let p = if with_truncating { fisher(&[detail.p_count, detail.p_truncating]) } else { detail.p_count };
            // Its gamma distribution is already fitted to how this cohort's genes differ.
            Tested { gene: names[index], p, calibrated: p, detail }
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
        let mut altering = [0; 5];
        for own in by_patient(mutations) {
            if let Some(worst) = own.iter().map(|mutation| mutation.effect).filter(|effect| effect.alters()).max() {
                altering[CLASSES.iter().position(|class| class.class() == worst.class()).unwrap_or(0)] += 1;
            }
        }
        let open = sites.exposure(rates);
        // The annotation behind a MAF may know a splice site or an exon that the site counts lack.
        let least = open[Effect::Missense.class()] / 1000.0;
        let exposure = CLASSES.map(|class| open[class.class()].max(if class.is_indel() { 0.0 } else { least }));
        Self { altering, exposure }
    }

    fn patients(&self) -> usize {
        self.altering.iter().sum()
    }

    /// `rates` are the gene's expected mutations per unit of exposure to each class.
    fn test(&self, rates: &[f64; 5], shape: f64, silent: usize) -> Detail {
        let expected_in = |class: usize| rates[class] * self.exposure[class];
        let truncating_classes = || (0..CLASSES.len()).filter(|&class| CLASSES[class].truncates());
        let (patients, truncating) = (self.patients(), truncating_classes().map(|class| self.altering[class]).sum());
        let expected: f64 = (0..CLASSES.len()).map(expected_in).sum();
        let expected_truncating: f64 = truncating_classes().map(expected_in).sum();
        Detail {
            silent,
            patients,
            expected,
            truncating,
            expected_truncating,
            p_count: negative_binomial_tail(patients, expected, shape),
            p_truncating: binomial_tail(truncating, patients, (expected_truncating / expected).min(1.0)),
        }
    }
}
