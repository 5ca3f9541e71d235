//! What `--samples` and a panel matrix say of the samples.

mod names;
mod rows;

use std::collections::{BTreeMap, BTreeSet};

pub use names::folded;
use names::{Tumours, shortest, specimen};
use rows::{Row, Rows};

use crate::division::{same, whole_number};
use crate::words::listed;
use crate::{Check, Given, Listed, Refusal, Sample};

pub struct Roster {
    /// Those of the calls, and then those that only the tables have.
    pub samples: Vec<Sample>,
    pub mutated: usize,
    /// The mutated samples that have no plain row of their own.
    pub doubts: BTreeMap<usize, Doubt>,
    /// Listed samples that seem to have no mutation, but may be the unlisted ones under other names.
    pub unsure: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    Unlisted,
    /// It has its values from other samples of its patient.
    Borrowed,
    /// The tables give it two values.
    Torn,
}

/// The rows that say something of one mutated sample.
struct Match<'a> {
    own: Option<&'a Row>,
    whole: Option<&'a Row>,
    /// Those of its specimen, or else those of its patient that could be it and that no other sample has taken.
    stand_ins: Vec<&'a Row>,
    /// Whether those are the sample under a shorter or longer name.
    is_same: bool,
    /// As the tables spell it.
    patient: Option<&'a String>,
}

impl Roster {
    /// Gives the samples their patients, panels and values.
    pub fn new(mut samples: Vec<Sample>, given: &Given) -> Result<Self, Refusal> {
        let mut listed = given.listed.clone();
        let values = samples.iter_mut().map(|it| &mut it.values).chain(listed.iter_mut().map(|it| &mut it.values));
        blank_dashes(values.collect(), given.division.columns().count());
        let mut roster = Self { mutated: samples.len(), samples, doubts: BTreeMap::new(), unsure: Vec::new() };
        if !listed.is_empty() {
            drop_unused_names(&mut listed, &roster.samples);
            let rows = Rows::new(&listed, &mut roster.samples, given.division)?;
            roster.join(&rows, given.skipped.contains(&Check::Samples))?;
        }
        Ok(roster)
    }

    fn join(&mut self, rows: &Rows, counts_all: bool) -> Result<(), Refusal> {
        let own = self.samples.iter().filter_map(|sample| rows.of_sample(&folded(&sample.name)));
        let (claimed, tumours) = (BTreeSet::from_iter(own.map(|it| it.0)), Tumours::new(&self.samples, rows));
        let mut used = BTreeSet::new();
        for (place, sample) in self.samples.iter_mut().enumerate() {
            let found = Match::of(sample, rows, &claimed, &tumours);
            self.doubts.extend(found.give(sample).map(|doubt| (place, doubt)));
            used.extend(found.own.into_iter().chain(found.whole).chain(found.stand_ins).map(|row| &row.listed));
        }
        let unlisted = self.doubts.iter().filter(|it| *it.1 == Doubt::Unlisted);
        let unlisted = Vec::from_iter(unlisted.map(|(&place, _)| &self.samples[place]));
        if unlisted.len() == self.mutated {
            let theirs = listed(rows.each().map(|(_, row)| row.listed.name()), 3);
            let ours = listed(self.samples.iter().map(|sample| &sample.name), 3);
            return Err(Refusal {
                cause: format!("none of its samples ({ours}) is in the table of samples ({theirs})"),
                advice: "Give --samples or --panel a table with the same names".into(),
            });
        }

        // Now with the patients that the tables gave them.
        let tumours = Tumours::new(&self.samples, rows);
        let unused = rows.each().filter(|(name, row)| {
            !used.contains(&row.listed) && !tumours.is_normal(name) && !tumours.is_footnote(name)
        });
        let unmutated = Vec::from_iter(unused.map(|(name, row)| unmutated(&row.listed, rows, tumours.owner(name))));
        let seen = owners(&self.samples);
        let is_new = |sample: &Sample| !seen.contains(&folded(sample.owner()));
        // If they are about as many as the unlisted ones, they are probably the same samples.
        let new = owners(unmutated.iter().filter(|sample| is_new(sample))).len();
        let unlisted = owners(unlisted).len();
        let are_doubted = !counts_all && new <= 2 * unlisted && unlisted <= 2 * new;
        let (unsure, sure): (Vec<_>, Vec<_>) = unmutated.into_iter().partition(|it| are_doubted && is_new(it));
        self.unsure.extend(unsure.into_iter().map(|sample| sample.name));
        self.samples.extend(sure);
        Ok(())
    }
}

/// The folded names of their patients.
pub fn owners<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> BTreeSet<String> {
    samples.into_iter().map(|sample| folded(sample.owner())).collect()
}

/// A column such as `tumor_id` names the samples only if the mutations or another table go by it, or if it tells a
/// patient's tumours apart.
fn drop_unused_names(listed: &mut [Listed], mutated: &[Sample]) {
    let (vague, others): (Vec<_>, Vec<_>) = listed.iter_mut().partition(|row| row.is_vague);
    let names = mutated.iter().map(|sample| &sample.name).chain(others.iter().flat_map(|row| &row.sample));
    let names = BTreeSet::from_iter(names.map(|name| shortest(name)));
    let mut first = BTreeMap::new();
    let is_used = vague.iter().any(|row| {
        names.contains(&shortest(row.name())) || *first.entry(&row.patient).or_insert(&row.sample) != &row.sample
    });
    if !is_used {
        vague.into_iter().for_each(|row| row.sample = None);
    }
}

/// A dash is a value only beside a plus, as in a receptor's status.
fn blank_dashes(mut rows: Vec<&mut Vec<Option<String>>>, columns: usize) {
    let is_plus = |value: &String| value.trim_start_matches(['1', '2', '3']).starts_with('+');
    for column in 0..columns {
        if !rows.iter().any(|values| values[column].as_ref().is_some_and(is_plus)) {
            rows.iter_mut().for_each(|values| _ = values[column].take_if(|value| value == "-"));
        }
    }
}

impl<'a> Match<'a> {
    fn of(sample: &Sample, rows: &'a Rows, claimed: &BTreeSet<&String>, tumours: &Tumours) -> Self {
        let name = folded(&sample.name);
        let own = rows.of_sample(&name).map(|it| it.1);
        let stated = own.and_then(|row| row.listed.patient.as_ref());
        let is_known = |name: &String| rows.of_patient.contains_key(name) || rows.of_whole(name).is_some();
        let known = stated.or(sample.patient.as_ref()).map(|it| folded(it)).filter(is_known);
        // A sample may go by its patient's name, but the sample 7 need not be of the patient 7.
        let is_taken = |kin: &Vec<String>| kin.iter().all(|other| claimed.contains(other));
        let has_another = sample.patient.is_some() || rows.of_patient.get(&name).is_some_and(is_taken);
        let is_by_chance = whole_number(&name).is_some() && has_another;
        let patient = known.unwrap_or_else(|| if is_by_chance { String::new() } else { name.clone() });
        let whole = rows.of_whole(&patient).filter(|row| row.listed.sample.is_none() || !claimed.contains(&patient));

        let kin = || rows.of_patient.get(&patient).into_iter().flatten();
        let could_be = |other: &&String| {
            specimen(&name).and(specimen(other)).is_none() && !claimed.contains(other) && !tumours.is_normal(other)
        };
        let mut stand_ins = Vec::from_iter(rows.of_specimen(&name));
        let is_same = name == patient || !stand_ins.is_empty();
        if own.is_none() && stand_ins.is_empty() {
            stand_ins.extend(kin().filter(could_be).map(|other| &rows.samples[other]));
        }
        let mut all = own.into_iter().chain(whole).chain(kin().map(|other| &rows.samples[other]));
        Self { own, whole, stand_ins, is_same, patient: all.find_map(|row| row.listed.patient.as_ref()) }
    }

    fn give(&self, sample: &mut Sample) -> Option<Doubt> {
        let stated = || self.own.into_iter().chain(self.whole);
        let others = || self.stand_ins.iter().map(|row| &row.listed);
        sample.patient = self.patient.cloned().or(sample.patient.take());
        let panel = stated().find_map(|row| row.listed.panel.as_ref());
        sample.panel = panel.or_else(|| others().find_map(|row| row.panel.as_ref())).cloned();

        let mut doubt = (stated().next().is_none() && self.stand_ins.is_empty()).then_some(Doubt::Unlisted);
        for (column, value) in sample.values.iter_mut().enumerate() {
            let own = stated().find_map(|row| row.listed.values[column].as_ref());
            let mut shared = others().filter_map(|row| row.values[column].as_ref()).peekable();
            if let Some(own) = own {
                *value = Some(own.clone());
            } else if let Some(&first) = shared.peek() {
                *value = shared.all(|other| same(other) == same(first)).then(|| first.clone());
                doubt = if value.is_none() { Some(Doubt::Torn) } else { doubt };
                doubt = doubt.or((!self.is_same).then_some(Doubt::Borrowed));
            } else if value.is_none() && stated().any(|row| row.is_torn) {
                doubt = Some(Doubt::Torn);
            }
        }
        doubt
    }
}

/// `owner` is the patient that its name suggests.
fn unmutated(row: &Listed, rows: &Rows, owner: Option<String>) -> Sample {
    let whole = rows.patients.get(&folded(row.patient.as_deref().unwrap_or(row.name())));
    let value = |(column, own): (usize, &Option<String>)| own.clone().or_else(|| whole?.listed.values[column].clone());
    Sample {
        name: row.name().into(),
        patient: row.patient.clone().or(owner),
        cohort: String::new(),
        panel: row.panel.clone().or_else(|| whole?.listed.panel.clone()),
        values: row.values.iter().enumerate().map(value).collect(),
    }
}
