//! Youn and Simon's test: mutations weighted by their severity and by how few mutations their tumour has.
//!
//! This is a reconstruction, never compared with the original's output. The background follows MADGiC (Korthauer and
//! Kendziorski 2015), which extends it. A tumour adds −ln of its chance of a mutation in the gene at least as severe as
//! its worst, and `p` is the tail of the sum. All genes share one rate, so `p` is too small for those with a high
//! background.
//!
//! Departures:
//! - The tail is computed, not simulated. The sum is taken as compound Poisson, which is a little conservative.
//! - Each tumour's posterior rate is replaced by the gamma distribution of the same mean and variance.
//! - Site counts do not split missense changes by BLOSUM80, so the split comes from the protein's composition.
//! - Lost starts and stops, and missense changes of unknown residues, take the mildest level.
//! - Without context, CpG joins C:G. Without alleles, all substitutions share a rate.

mod background;
mod severity;
mod tail;
mod tumour_rates;

use oncoprop_genome::{Mutation, by_patient, references};
use oncoprop_plugin::columns::Input;
use oncoprop_plugin::{Description, Host, Result, Settings, Tables, table};

use self::background::Background;
use self::severity::{LEVELS, Severity};
use self::tumour_rates::{Rate, TumourRates};
use crate::method::{Method, Report, Tested, describe_test, named_values};
use crate::null::{self, rates::Count};
use crate::trend::{Counts, Trend};
use crate::{covariates, mutations, proteins, sites};

/// Scores are rounded to this step, the observed ones too, so that their sums lie on a grid.
const STEP: f64 = 0.1;

pub struct Simon;

struct Detail {
    p: f64,
    /// The score as a number of mutations: scaled so that it varies by chance as much as a Poisson count does.
    count: f64,
    score: f64,
    patients: usize,
    expected: f64,
}

impl Method for Simon {
    fn describe() -> Description {
        let summary = "Frequent and severe mutations, allowing for each tumour's own mutation rate";
        Trend::describe(mutations::describe_limit(describe_test("simon", summary, 0.05)))
            .citation("Youn and Simon, Bioinformatics 27:175, 2011")
            .input("site_counts", sites::SITE_COUNTS_HELP)
            .reference(references::site_counts())
            .optional_input("proteins", "Sequences, which tell how severe a gene's possible missense changes are")
            .reference(references::proteins())
            .flag("blosum", true, "Order missense changes by BLOSUM80; otherwise they are all alike")
            .output("tumours", "Each tumour's background mutations and rate")
            .output("background", "The fitted background model")
    }

    fn run(inputs: &Tables, settings: &Settings, _: u64, host: &Host) -> Result<Tables> {
        let (cohort, set_aside) = mutations::read_within_limit(inputs, settings, host)?;
        let sites = sites::read(inputs, &cohort)?;
        let proteins = proteins::read(Input::find(inputs, "proteins"))?;
        let background = Background::fit(&cohort, &sites)?;
        let rates = TumourRates::fit(&background.counts, host)?;
        let severity = Severity::new(settings.flag("blosum")?);

        let genes: Vec<_> = sites.iter().collect();
        let details = host.parallel_map(genes.len(), |index| {
            let (&gene, sites) = genes[index];
            let sequence = proteins.get(gene).map(|protein| protein.sequence);
            Ok(test(cohort.of(gene), &severity.weights(sites, sequence, &background), &severity, &rates))
        })?;

        // The method gives all genes one rate. The calibration gives each its own.
        let names: Vec<&str> = sites.keys().copied().collect();
        let covariates = covariates::read(inputs, settings.choice("covariates")?, &names, host)?;
        let counts: Vec<Counts> =
            genes.iter().map(|&(gene, sites)| Counts::new(cohort.of(gene), sites, &background.substitutions)).collect();
        let scores: Vec<Count> =
            details.iter().map(|gene| Count { observed: gene.count, exposure: gene.expected }).collect();
        let excess = null::rates::test(&mut Trend::fit(&counts, covariates, host).rates, &scores, host)?;
        let row = |((gene, calibrated), detail): (_, Detail)| Tested { gene, p: detail.p, calibrated, detail };
        let mut rows: Vec<_> = names.into_iter().zip(excess.p).zip(details).map(row).collect();
        // The strongest genes tie at a P-value too small to hold.
        rows.sort_by(|a, b| b.detail.score.total_cmp(&a.detail.score));

        let tumours = table::new([
            ("patient", table::of_texts(&cohort.patients)),
            ("background_mutations", table::of_counts(background.counts.iter().copied())),
            ("posterior_mean", table::of_numbers((0..cohort.patients.len()).map(|patient| rates.of(patient).mean))),
        ])?;
        let mut model = background.summary();
        model.extend([("prior_low".into(), rates.prior.0), ("prior_high".into(), rates.prior.1)]);
        model.push(("rate_variance".into(), excess.variance));
        let tables = Report::new(rows, settings)?
            .number("score", |gene| gene.score)
            .count("patients", |gene| gene.patients)
            .number("expected", |gene| gene.expected)
            .finish()?;
        Ok(tables.with("tumours", tumours).with("set_aside", set_aside).with("background", named_values(&model)?))
    }
}

/// `weights` has the gene's exposure to mutations of each level of severity or worse.
fn test(mutations: &[Mutation], weights: &[f64; LEVELS], severity: &Severity, rates: &TumourRates) -> Detail {
    let steps = |chance: f64| (-chance.max(1e-30).ln() / STEP).round() as usize;
    let worst = |own: &[Mutation]| {
        let level = own.iter().filter_map(|mutation| severity.level(mutation)).max()?;
        Some(steps(rates.of(own[0].patient).chance(weights[level])))
    };
    let scores: Vec<usize> = by_patient(mutations).filter_map(worst).collect();
    let observed: usize = scores.iter().sum();
    let expected = rates.groups().map(|(rate, tumours)| tumours * rate.chance(weights[0])).sum();

    // How many tumours are expected to add each score.
    let mut intensities = Vec::new();
    let add_group = |(rate, tumours): (&Rate, f64)| {
        let (mut worse, mut worse_weight) = (0.0, 0.0);
        for &weight in weights.iter().rev() {
            if weight > worse_weight {
                let chance = rate.chance(weight);
                let score = steps(chance);
                intensities.resize(intensities.len().max(score + 1), 0.0);
                intensities[score] += tumours * (chance - worse);
                (worse, worse_weight) = (chance, weight);
            }
        }
    };
    if observed > 0 {
        rates.groups().for_each(add_group);
    }
    let moment =
        |power| intensities.iter().zip(0..).map(|(mean, score)| mean * f64::from(score).powi(power)).sum::<f64>();
    Detail {
        p: tail::compound_poisson(&intensities, observed),
        count: if observed > 0 { observed as f64 * moment(1) / moment(2) } else { 0.0 },
        score: observed as f64 * STEP,
        patients: scores.len(),
        expected,
    }
}
