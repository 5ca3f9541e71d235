//! Chooses the samples that `--where` asks for, and divides them by the column of `--by`.

use std::collections::{BTreeMap, BTreeSet};

use crate::division::same;
use crate::roster::{Doubt, Roster, folded, owners};
use crate::words::{counted, listed};
use crate::{Call, Check, Condition, Division, Given, Refusal, Sample};

const NOT_CHOSEN: &str = "--where does not choose the sample";
const NO_GROUP: &str = "the sample is in no group";
const NO_VALUE: &str = "left out: it has no value in the column of --by or --where";
const UNLISTED: &str = "used, but the table of samples lacks it";
const BORROWED: &str = "used with the values of another sample of its patient, since the table of samples lacks it";
const TORN: &str = "left out: the table of samples gives it two values";
const UNSURE: &str = "not counted: it has no mutation, but may be another name of a sample that the table lacks";
const NOT_COUNTED: &str = "not counted: the table lists it, and it has no mutation and no group";
const TOO_MANY: &str = "not counted: the table lists at least as many patients without a mutation as with one";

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
    /// Whether the table lists so many samples without a mutation that they were not counted.
    pub is_outnumbered: bool,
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
    let chosen = choose(given.division, &roster.samples)?;
    all.unmatched.extend(roster.unsure.iter().map(|name| (name.clone(), UNSURE)));
    let mut members: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    let mut fates: Vec<Result<(usize, u32), &str>> = vec![Err(NOT_CHOSEN); roster.mutated];
    for (place, sample) in roster.samples.iter().enumerate() {
        let passes = chosen.iter().zip(&sample.values).map(|(own, value)| Some(own.contains(value.as_deref()?)));
        let (passes, is_mutated): (Vec<_>, _) = (passes.collect(), place < roster.mutated);
        let group = by.as_ref().map_or(Some(String::new()), |_| sample.values[conditions.len()].as_deref().map(same));
        match group {
            _ if passes.contains(&Some(false)) => {}
            Some(group) if !passes.contains(&None) => members.entry(group).or_default().push(place),
            _ => {
                let why = if roster.doubts.get(&place) == Some(&Doubt::Torn) { TORN } else { NO_VALUE };
                all.unmatched.push((sample.name.clone(), if is_mutated { why } else { NOT_COUNTED }));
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
        all.said.push(format!("Left out {} without a value of {by}.", counted(lost, "sample")));
    }
    Ok(all)
}

/// For each condition, the values that meet it.
fn choose<'a>(division: &Division, samples: &'a [Sample]) -> Result<Vec<BTreeSet<&'a str>>, Refusal> {
    let refuse = |cause| Refusal { cause, advice: "Correct the condition or the column".into() };
    let mut chosen = Vec::new();
    for (column, (flag, name)) in division.columns().enumerate() {
        let present: BTreeSet<&str> = samples.iter().filter_map(|sample| sample.values[column].as_deref()).collect();
        if present.is_empty() {
            let cause = format!("none of its samples has a value in the column `{name}` of {flag}");
            return Err(Refusal { cause, advice: "Name a column that is filled in".into() });
        }
        chosen.extend(division.conditions.get(column).map(|it| it.choose(&present)).transpose().map_err(refuse)?);
    }
    Ok(chosen)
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
        let doubted = Vec::from_iter(mutated.iter().filter_map(|place| Some((*place, *roster.doubts.get(place)?))));
        if !doubted.is_empty() {
            said.push(format!("The table of samples lacks {} of them.", doubted.len()));
            let why = |doubt| if doubt == Doubt::Unlisted { UNLISTED } else { BORROWED };
            unmatched.extend(doubted.into_iter().map(|(at, doubt)| (roster.samples[at].name.clone(), why(doubt))));
        }

        // A further sample of a patient adds nothing to a denominator, and may have had another panel.
        let seen = owners(&samples);
        let unmutated = others.iter().map(|&place| &roster.samples[place]);
        let unmutated = Vec::from_iter(unmutated.filter(|sample| !seen.contains(&folded(sample.owner()))));
        let count = counted(unmutated.len(), "sample");
        // As when the table is a whole study's, and the mutations are those of one tumour type.
        let is_outnumbered =
            owners(unmutated.iter().copied()).len() >= seen.len() && !given.skipped.contains(&Check::Samples);
        if is_outnumbered {
            said.push(format!("The table also lists {count} without a mutation, too many to be these tumours' peers."));
            unmatched.extend(unmutated.into_iter().map(|sample| (sample.name.clone(), TOO_MANY)));
        } else if !unmutated.is_empty() {
            said.push(format!("They include {count} of the table without any mutation."));
            let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
            samples.iter().for_each(|sample| *sizes.entry(&sample.cohort).or_default() += 1);
            let cohort = sizes.into_iter().max_by_key(|it| it.1).map_or("", |it| it.0).to_owned();
            samples.extend(unmutated.into_iter().map(|sample| Sample { cohort: cohort.clone(), ..sample.clone() }));
        }
        Self { samples, said, is_outnumbered, ..Self::default() }
    }
}
