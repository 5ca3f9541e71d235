//! A learned score's reasons in a biologist's words.
//!
//! Kinds of evidence that are about the same thing are taken together, and each that moves the score is told by the
//! facts behind it, such as counts of patients or the names of partners.

mod facts;

use std::collections::BTreeMap;

use oncoprop_base::{RecordBatch, Result, table};
use rayon::prelude::*;

use crate::columns::to_json;
use crate::mutations::Mutations;
use crate::neighbours::Network;
use crate::ranking::Ranking;
use crate::{FEATURED, Run};
use facts::Facts;

/// A smaller change in log odds is noise.
const NOTABLE: f64 = 0.1;
const MOST_RAISING: usize = 3;
const MOST_LOWERING: usize = 2;

/// What a kind of evidence is about.
#[derive(PartialEq)]
pub enum Subject<'a> {
    /// The gene's own.
    Mutations,
    /// The gene's own, in the user's tables.
    Scores,
    /// One column, in the order of the ranking.
    Value(Vec<f64>),
    KnownDrivers(Links<'a>),
    /// What the user's data say of the genes around it.
    Partners,
    /// Its place in the network, whatever any data say.
    Place,
    Other,
}

#[derive(PartialEq)]
pub enum Links<'a> {
    Interactions,
    Functional,
    /// The edges that a step gave.
    Derived(&'a RecordBatch),
}

/// One gene's reasons, each from the strongest.
pub struct Told {
    pub raised: Vec<String>,
    pub lowered: Vec<String>,
}

/// The kinds of evidence with one subject.
struct Topic<'a> {
    summary: &'a str,
    subject: &'a Subject<'a>,
    /// For each gene, the sum of their changes.
    changes: Vec<f64>,
    derived: Option<Network<'a>>,
    /// The median of a [`Subject::Value`].
    typical: Option<f64>,
}

/// In the order of the ranking.
pub fn tell(run: &Run, ranking: &Ranking, networks: &[Network], mutations: Option<&Mutations>) -> Result<Vec<Told>> {
    let (topics, facts) = (topics(run, ranking)?, Facts::new(run, ranking, networks, mutations));
    let of_gene = |place: usize| {
        let strongest = |sign: f64, most: usize| {
            let strength = |topic: &Topic| sign * topic.changes[place];
            let mut moving: Vec<&Topic> = topics.iter().filter(|topic| strength(topic) >= NOTABLE).collect();
            moving.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
            moving.into_iter().take(most).map(|topic| facts.sentence(topic, place)).collect()
        };
        Told { raised: strongest(1.0, MOST_RAISING), lowered: strongest(-1.0, MOST_LOWERING) }
    };
    Ok((0..ranking.genes.len()).into_par_iter().map(of_gene).collect())
}

/// By place, for the best genes and for those that are known or supported.
pub fn json(told: &[Told], ranking: &Ranking) -> Result<String> {
    let kept = told.iter().enumerate().filter(|&(i, _)| i < FEATURED || ranking.known[i] || ranking.supported[i]);
    to_json(&BTreeMap::from_iter(kept.map(|(place, own)| (place, (&own.raised, &own.lowered)))))
}

fn topics<'a>(run: &'a Run, ranking: &Ranking) -> Result<Vec<Topic<'a>>> {
    let mut topics: Vec<Topic> = Vec::new();
    for ((summary, subject), field) in run.subjects.iter().zip(&run.reasons.schema_ref().fields()[1..]) {
        let changes = table::numbers(run.reasons, field.name())?.values();
        if let Some(same) = topics.iter_mut().find(|own| own.subject == subject && *subject != Subject::Other) {
            same.changes.iter_mut().zip(changes).for_each(|(sum, change)| *sum += change);
            continue;
        }
        let (derived, typical) = match subject {
            Subject::KnownDrivers(Links::Derived(edges)) => (Network::read(summary, edges, ranking).ok(), None),
            Subject::Value(values) => (None, median(values.iter().copied())),
            _ => (None, None),
        };
        topics.push(Topic { summary, subject, changes: changes.to_vec(), derived, typical });
    }
    Ok(topics)
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
