//! Scores of functional impact, from 0 for harmless to 1.

use oncoprop_genome::amino_acids::{SEVERITIES, severity};
use oncoprop_genome::{Cohort, Effect, Mutation, by_patient};
use oncoprop_plugin::{Error, Host, Result};
use oncoprop_stats::mean_and_sd;

/// Scores are held as whole millionths, so that equal sums tie exactly.
pub const UNIT: f64 = 1e6;

#[derive(Debug, Clone, Copy)]
pub enum Scorer {
    Sift,
    Polyphen,
    Blosum,
}

impl Scorer {
    /// A predictor is used if it scores at least half of the missense mutations.
    pub fn choose(cohort: &Cohort, choice: &str, host: &Host) -> Result<Vec<Self>> {
        let missense = || cohort.all().filter(|mutation| mutation.effect == Effect::Missense);
        let usable = |scorer: &Self| {
            let scored = missense().filter_map(|mutation| scorer.score(mutation)).count();
            scored > 0 && 2 * scored >= missense().count()
        };
        let predictors: Vec<Self> = [Self::Sift, Self::Polyphen].into_iter().filter(usable).collect();
        let lacking = "most missense mutations lack SIFT and PolyPhen scores";
        match choice {
            "blosum" => Ok(vec![Self::Blosum]),
            _ if !predictors.is_empty() => Ok(predictors),
            "predictors" => Err(Error::not_applicable(format!("{lacking}; set `scores` to `auto` or `blosum`"))),
            _ => {
                host.warn(&format!("{lacking}, so OncodriveFM scores impact by consequence and BLOSUM80"));
                Ok(vec![Self::Blosum])
            }
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Sift => "sift",
            Self::Polyphen => "polyphen",
            Self::Blosum => "blosum",
        }
    }

    /// The highest score of each patient who has one.
    pub fn cells(self, mutations: &[Mutation]) -> Vec<u32> {
        let whole = |mutation| self.score(mutation).map(|score| (score * UNIT).round() as u32);
        by_patient(mutations).filter_map(|own| own.iter().filter_map(whole).max()).collect()
    }

    fn score(self, mutation: &Mutation) -> Option<f64> {
        let score = match (mutation.effect, self) {
            (Effect::Silent, _) => 0.0,
            (Effect::Missense, Self::Sift) => 1.0 - mutation.sift?,
            (Effect::Missense, Self::Polyphen) => mutation.polyphen?,
            // Even steps strictly between silent and truncating, and the middle one for an unknown change.
            (Effect::Missense, Self::Blosum) => severity(mutation.residue, mutation.new_residue)
                .map_or(0.5, |severity| (severity + 1) as f64 / (SEVERITIES + 1) as f64),
            (effect, _) => effect.truncates().then_some(1.0)?,
        };
        (0.0..=1.0).contains(&score).then_some(score)
    }
}

/// Each scored patient's mean over the scorers and the mutations. The highest would favour genes that are hit twice.
pub fn means(scorers: &[Scorer], mutations: &[Mutation]) -> Vec<f64> {
    let mean = |own: &[Mutation]| {
        let scores = own.iter().flat_map(|mutation| scorers.iter().filter_map(|scorer| scorer.score(mutation)));
        Some(mean_and_sd(&Vec::from_iter(scores)).0).filter(|mean| !mean.is_nan())
    };
    by_patient(mutations).filter_map(mean).collect()
}
