//! One row of a `drivers` ranking.

use oncoprop_base::RecordBatch;
use oncoprop_genome::Effect;

use super::Summary;
use crate::Row;

#[derive(Debug, Clone, PartialEq)]
pub struct Gene {
    pub name: String,
    pub rank: usize,
    /// The posterior probability that it is a driver.
    pub score: f64,
    pub known: bool,
    /// False for a driver that is known only from patients who may be this cohort's.
    pub counts_as_known: bool,
    pub called: bool,
    pub q: f64,
    pub prior: f64,
    /// Its likeness to known drivers in the networks, which is part of the prior.
    pub network_score: Option<f64>,
    /// How many of the atlas's cohorts it probably drives, which is too.
    pub other_cancers: Option<f64>,
    pub bayes_factor: f64,
    pub q_without_prior: f64,
    pub role: Option<String>,
    pub counts: Option<Counts>,
    /// The P-value that was weighed, if there are no counts.
    pub p: Option<f64>,
    /// Scores that were given beside the mutations, by column.
    pub given: Vec<(String, f64)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Counts {
    /// Those with a protein-altering mutation.
    pub patients: usize,
    /// Those in whom it was sequenced, if the test tells.
    pub sequenced: Option<usize>,
    pub frequency: f64,
    /// The residue, and the patients with a mutation there.
    pub hotspot: Option<(String, usize)>,
    pub excess: Option<Excess>,
    /// From the mildest. Empty if the test does not count them.
    pub effects: Vec<Tally>,
}

/// Observed over expected protein-altering mutations, with its 95 % interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Excess {
    pub ratio: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tally {
    pub effect: Effect,
    pub observed: usize,
    pub expected: f64,
}

impl Gene {
    /// The gene whose rank is `place + 1`.
    pub fn at(ranking: &RecordBatch, place: usize, run: &Summary) -> Self {
        let row = Row { table: ranking.clone(), place };
        let text = |name| row.cell(name).map(|_| row.text(name));
        let number = |name| row.cell(name).map(|_| row.number(name));
        let effect = |effect: Effect| Tally {
            effect,
            observed: row.count(&format!("observed_{}", effect.name())) as usize,
            expected: row.number(&format!("expected_{}", effect.name())),
        };
        let is_counted = |effect: &Effect| row.cell(&format!("expected_{}", effect.name())).is_some();
        let mut effects = Effect::CLASSES;
        effects.sort();
        let given = run.given.iter().filter(|name| row.cell(name).is_some());
        let counts = row.cell("patients").map(|_| Counts {
            patients: row.count("patients") as usize,
            sequenced: row.cell("sequenced").map(|_| row.count("sequenced") as usize),
            frequency: row.number("frequency"),
            hotspot: text("hotspot").map(|residue| (residue, row.count("hotspot_patients") as usize)),
            excess: row.cell("excess").map(|_| Excess {
                ratio: row.number("excess"),
                low: row.number("excess_low"),
                high: row.number("excess_high"),
            }),
            effects: effects.into_iter().filter(is_counted).map(effect).collect(),
        });
        Self {
            name: row.text("gene"),
            rank: place + 1,
            score: row.number("score"),
            known: row.flag("known"),
            counts_as_known: row.flag("counts_as_known"),
            called: row.flag("called"),
            q: row.number("q"),
            prior: row.number("prior"),
            network_score: number("network_score"),
            other_cancers: number("other_cancers"),
            bayes_factor: row.number("bayes_factor"),
            q_without_prior: row.number("q_without_prior"),
            role: text("role"),
            p: number("p").filter(|_| counts.is_none()),
            counts,
            given: given.map(|name| (name.clone(), row.number(name))).collect(),
        }
    }

    pub fn cautions(&self) -> Vec<String> {
        cautions(&self.name, self.known)
    }
}

/// Why a gene may be an artefact. A known driver needs no warning.
pub(super) fn cautions(gene: &str, is_known: bool) -> Vec<String> {
    if is_known { Vec::new() } else { crate::cautions::of(gene, None) }
}
