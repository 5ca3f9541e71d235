//! Chooses the samples that `--where` asks for, and divides them by the column of `--by`.

use std::collections::{BTreeMap, BTreeSet};

use crate::division::same;
use crate::roster::{Roster, folded};
use crate::words::{counted, listed};
use crate::{Call, Condition, Division, Given, Refusal, Sample};

const NOT_CHOSEN: &str = "--where does not choose the sample";
const NO_GROUP: &str = "the sample is in no group";
const NO_VALUE: &str = "left out: it has no value in the column of --by or --where";
const UNLISTED: &str = "used, but the table of samples lacks it";
const NOT_COUNTED: &str = "not counted: the table lists it, and it has no mutation and no group";
const TOO_MANY: &str = "not counted: the table lists more samples without a mutation than with one";

/// Samples that are checked together, as if they were all that there is.
#[derive(Clone, Default)]
pub struct Part {
    /// Empty without groups.
    pub name: String,
    /// Those that have calls come first.
    pub samples: Vec<Sample>,
    pub calls: Vec<Call>,
    /// What to tell the user of its samples.
    pub said: Vec<String>,
}

#[derive(Default)]
pub struct Parts {
    pub parts: Vec<Part>,
    /// Each reason with its rows.
    pub left_out: BTreeMap<&'static str, Vec<u32>>,
    /// The samples that the mutations and the tables do not agree on, each with what became of it.
    pub unmatched: Vec<(String, &'static str)>,
    /// What to tell the user of the samples that were left out.
    pub said: Vec<String>,
}

pub fn divide(roster: &Roster, calls: Vec<Call>, given: &Given) -> Result<Parts, Refusal> {
    let (Division { by, conditions }, mut all) = (given.division, Parts::default());
    conditions.iter().enumerate().try_for_each(|(column, condition)| check(condition, column, &roster.samples))?;
    let mut members: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    let mut fates: Vec<Result<(usize, u32), &str>> = vec![Err(NOT_CHOSEN); roster.mutated];
    for (place, sample) in roster.samples.iter().enumerate() {
        let passes = conditions.iter().zip(&sample.values).map(|(it, value)| it.accepts(value.as_ref()?));
        let (passes, is_mutated): (Vec<_>, _) = (passes.collect(), place < roster.mutated);
        let group = by.as_ref().map_or(Some(String::new()), |_| sample.values[conditions.len()].as_deref().map(same));
        match group {
            _ if passes.contains(&Some(false)) => {}
            Some(group) if !passes.contains(&None) => members.entry(group).or_default().push(place),
            _ => {
                all.unmatched.push((sample.name.clone(), if is_mutated { NO_VALUE } else { NOT_COUNTED }));
                fates.get_mut(place).filter(|_| !passes.contains(&None)).into_iter().for_each(|it| *it = Err(NO_GROUP));
            }
        }
    }
    for own in members.into_values() {
        let (mutated, others) = own.split_at(own.partition_point(|&place| place < roster.mutated));
        (0..).zip(mutated).for_each(|(number, &place)| fates[place] = Ok((all.parts.len(), number)));
        let spellings = own.iter().filter_map(|&place| roster.samples[place].values.get(conditions.len())?.as_ref());
        let name = spellings.min().cloned().unwrap_or_default();
        let part = Part::new(roster, mutated, others, given, &mut all.unmatched);
        all.parts.push(Part { name, ..part });
    }
    for call in calls {
        match fates[call.owner as usize] {
            Ok((part, owner)) => all.parts[part].calls.push(Call { owner, ..call }),
            Err(reason) => all.left_out.entry(reason).or_default().push(call.row),
        }
    }

    let count = |reason| fates.iter().filter(|fate| **fate == Err(reason)).count();
    let (chosen, asked) = (roster.mutated - count(NOT_CHOSEN), listed(conditions.iter().map(Condition::to_string), 5));
    if chosen == 0 {
        let cause = format!("no sample with mutations meets --where {asked}");
        return Err(Refusal {
            cause,
            advice: "A sample must meet every condition; write A=X,Y for either value".into(),
        });
    }
    if !conditions.is_empty() {
        all.said.push(format!("Chose {chosen} of {} by {asked}.", counted(roster.mutated, "sample")));
    }
    if let (Some(by), lost @ 1..) = (by, count(NO_GROUP)) {
        all.said
            .push(format!("Left out {} without a value of {by}; unmatched.tsv names them.", counted(lost, "sample")));
    }
    Ok(all)
}

/// Refuses a condition that cannot be what the user meant.
fn check(condition: &Condition, column: usize, samples: &[Sample]) -> Result<(), Refusal> {
    let present: BTreeSet<&str> = samples.iter().filter_map(|sample| sample.values[column].as_deref()).collect();
    let values = || listed(&present, 20);
    let cause = match condition.stray(present.iter().copied()) {
        Some(stray) => format!("--where {condition} names `{stray}`, which no sample has; the values are {}", values()),
        None => match present.iter().find(|value| condition.accepts(value).is_none()) {
            Some(text) => format!("--where {condition} compares numbers, and a sample has `{text}`"),
            None => return Ok(()),
        },
    };
    Err(Refusal { cause, advice: "Correct the condition or the column".into() })
}

impl Part {
    /// `others` are the samples that only the tables have.
    fn new(
        roster: &Roster,
        mutated: &[usize],
        others: &[usize],
        given: &Given,
        unmatched: &mut Vec<(String, &'static str)>,
    ) -> Self {
        let mut samples = Vec::from_iter(mutated.iter().map(|&place| roster.samples[place].clone()));
        let mut said = Vec::new();
        let is_idle = |row: &crate::Listed| row.patient.is_none() && row.panel.is_none() && row.values.is_empty();
        if !given.listed.is_empty() && given.listed.iter().all(is_idle) {
            said.push("The table of samples has no column `patient` or `panel`.".into());
        }
        let unlisted = Vec::from_iter(mutated.iter().filter(|place| roster.unlisted.contains(place)));
        if !unlisted.is_empty() {
            said.push(format!("The table of samples lacks {} of them.", unlisted.len()));
            unmatched.extend(unlisted.into_iter().map(|&place| (roster.samples[place].name.clone(), UNLISTED)));
        }

        // A further sample of a patient adds nothing to a denominator, and may have had another panel.
        let seen: BTreeSet<String> = samples.iter().map(|sample| folded(sample.owner())).collect();
        let unmutated = others.iter().map(|&place| &roster.samples[place]);
        let unmutated = Vec::from_iter(unmutated.filter(|sample| !seen.contains(&folded(sample.owner()))));
        let count = counted(unmutated.len(), "sample");
        // As when the table is a whole study's, and the mutations are those of one tumour type.
        if unmutated.len() > samples.len() {
            said.push(format!("The table also lists {count} without a mutation, too many to be these tumours' peers."));
            unmatched.extend(unmutated.into_iter().map(|sample| (sample.name.clone(), TOO_MANY)));
        } else if !unmutated.is_empty() {
            said.push(format!("They include {count} of the table without any mutation."));
            let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
            samples.iter().for_each(|sample| *sizes.entry(&sample.cohort).or_default() += 1);
            let cohort = sizes.into_iter().max_by_key(|it| it.1).map_or("", |it| it.0).to_owned();
            samples.extend(unmutated.into_iter().map(|sample| Sample { cohort: cohort.clone(), ..sample.clone() }));
        }
        Self { samples, said, ..Self::default() }
    }
}
