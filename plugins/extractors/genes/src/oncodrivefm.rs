//! OncodriveFM: a bias towards mutations of high functional impact.
//!
//! A gene has one score for each patient, the highest. Their mean is compared with random sets of the cohort's scores,
//! for each predictor in turn, and Fisher's method combines the predictors. SIFT and PolyPhen are correlated, so `p` is
//! too small, and the top genes tie.
//!
//! Departures from version 1.0.3: the `blosum` score is ours, MutationAssessor is not read, and there is no pathway
//! mode. Draws are seeded, and combined P-values below 1e-16 are kept.

mod bias;
mod impact;
mod resampling;

use oncoprop_plugin::{Description, Error, Host, Result, Settings, Tables};
use oncoprop_stats::{derive_seed, fisher};

use self::bias::Bias;
use self::impact::Scorer;
use self::resampling::Statistic;
use crate::method::{Method, Report, Tested, describe_test, named_values};
use crate::mutations;

/// The authors' advice on when a cohort can be its own background.
const FEWEST_PATIENTS: usize = 40;

pub struct OncodriveFm;

/// A gene's result under one impact score.
#[derive(Clone, Copy)]
struct Outcome {
    patients: usize,
    impact: f64,
    p: f64,
}

impl Method for OncodriveFm {
    fn describe() -> Description {
        let scores = "The MAF's SIFT and PolyPhen, a score from BLOSUM80, or the first of these that the MAF allows";
        describe_test("oncodrivefm", "Mutations that are more damaging than the cohort's others", 0.05)
            .citation("Gonzalez-Perez and Lopez-Bigas, Nucleic Acids Research 40:e169, 2012")
            .choice("scores", "auto", &["auto", "predictors", "blosum"], scores)
            .choice("statistic", "mean", &["mean", "median"], "How a gene's impacts are summarised")
            .integer("draws", 10_000, 100, 10_000_000, "Random sets of mutations that each gene is compared with")
            .integer("min_patients", 2, 1, 1_000_000, "The fewest patients with a scored mutation in a tested gene")
            .output("background", "How much passengers' mean impact varies between genes")
    }

    fn run(inputs: &Tables, settings: &Settings, seed: u64, host: &Host) -> Result<Tables> {
        let cohort = mutations::read(inputs)?;
        let scorers = Scorer::choose(&cohort, settings.choice("scores")?, host)?;
        let statistic = if settings.choice("statistic")? == "median" { Statistic::Median } else { Statistic::Mean };
        let (draws, fewest) = (settings.integer("draws")?, settings.integer("min_patients")?);

        let mut outcomes = vec![Vec::new(); cohort.genes.len()];
        for (index, scorer) in scorers.iter().enumerate() {
            let cells: Vec<Vec<u32>> = cohort.genes.values().map(|mutations| scorer.cells(mutations)).collect();
            let p = resampling::p_values(&cells, fewest, statistic, draws, derive_seed(seed, index as u64), host)?;
            for ((outcomes, cells), p) in outcomes.iter_mut().zip(&cells).zip(p) {
                outcomes.push(Outcome { patients: cells.len(), impact: statistic.of(cells) / impact::UNIT, p });
            }
        }
        let impacts: Vec<Vec<f64>> =
            cohort.genes.values().map(|mutations| impact::means(&scorers, mutations)).collect();
        let bias = Bias::fit(&impacts, host)?;
        let row = |((gene, detail), impacts): ((_, Vec<Outcome>), &Vec<f64>)| {
            let p = fisher(&detail.iter().map(|outcome| outcome.p).collect::<Vec<_>>());
            (!p.is_nan()).then(|| Tested { gene, p, calibrated: bias.tail(impacts), detail })
        };
        let rows: Vec<_> =
            cohort.genes.keys().map(String::as_str).zip(outcomes).zip(&impacts).filter_map(row).collect();
        if rows.is_empty() {
            return Err(Error::not_applicable(format!("no gene has a scored mutation in {fewest} or more patients")));
        }
        if cohort.patients.len() < FEWEST_PATIENTS {
            host.warn(&format!("OncodriveFM's background is unreliable with fewer than {FEWEST_PATIENTS} patients"));
        }

        let patients = |outcomes: &Vec<Outcome>| outcomes.iter().map(|outcome| outcome.patients).max().unwrap_or(0);
        let mut report = Report::new(rows, settings)?.count("patients", patients);
        for (index, scorer) in scorers.iter().enumerate() {
            report = report
                .number(&format!("impact_{}", scorer.name()), |outcomes| outcomes[index].impact)
                .number(&format!("p_{}", scorer.name()), |outcomes| outcomes[index].p);
        }
        Ok(report.finish()?.with("background", named_values(&[("impact_variance".into(), bias.variance)])?))
    }
}
