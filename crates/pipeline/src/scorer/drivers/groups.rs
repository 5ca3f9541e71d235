//! A run with `--by`: each group alone, all of them against their summed backgrounds, and each against the rest.

mod background;
mod tables;

use std::collections::BTreeSet;

use oncoprop_contrasts::{Difference, Tumours, differences};
use oncoprop_inputs::groups::{Group, Groups};
use oncoprop_inputs::words::listed;
use oncoprop_plugin::{Error, RecordBatch, Result};
use oncoprop_report::drivers::{self as report, folders};
use rayon::prelude::*;

use super::scoring::{Called, Scoring, Subject};
use crate::shard::Share;
use crate::{Runner, Stage};

/// Empty without groups.
#[derive(Default)]
pub struct Compared {
    /// In the study's order, each with its notes.
    pub groups: Vec<(Called, Vec<String>)>,
    pub differences: Vec<Difference>,
    pub by_group: Option<RecordBatch>,
}

/// A group with what its own test gave.
struct Member<'a> {
    name: &'a str,
    called: &'a Called,
    subject: &'a Subject,
    /// On the panels that the groups share.
    tumours: Tumours<'a>,
}

impl Compared {
    /// Also gives the result for all groups together. A shard only leaves its groups' tests in the cache.
    pub fn of(runner: &Runner, scoring: &Scoring, all: &Groups, share: &Share) -> Result<Option<(Called, Self)>> {
        let examine =
            |runner: &Runner, group: &Group| scoring.examine(runner, Some(Subject::of_group(&group.cohort)?), None);
        if share.ends_with(Stage::Groups) {
            let own =
                Vec::from_iter(share.take(Stage::Groups, 0..all.groups.len()).into_iter().map(|it| &all.groups[it]));
            return each(runner, &own, |runner, group| examine(runner, group).map(drop)).map(|_| None);
        }
        let likeness = scoring.likeness(runner)?;
        runner.progress.planned(&[(Stage::Groups, all.groups.len())]);
        if share.ends_with(Stage::Features) {
            return Ok(None);
        }
        let groups = each(runner, &Vec::from_iter(&all.groups), |runner, group| {
            scoring.call(examine(runner, group)?, &likeness)
        })?;
        let members = all.groups.iter().zip(&groups).map(|(group, (called, _))| Member::new(group, called));
        let members = members.collect::<Result<Vec<_>>>()?;

        let backgrounds = background::Backgrounds::of(&members, scoring.atlas)?;
        let examined = scoring.examine(runner, Subject::of_study(&scoring.inputs.study)?, Some(backgrounds.sum()?));
        let mut examined = examined.map_err(|error| error.within("all groups together"))?;
        examined.tested.or_in_one(&Vec::from_iter(members.iter().map(|member| &member.called.tested)))?;
        let mut whole = scoring.call(examined, &likeness)?;

        // A gene that drives nowhere is selected nowhere, and would only cost the others their power.
        let drivers = members.iter().flat_map(|own| &own.called.drivers).chain(&whole.drivers).map(String::as_str);
        let genes = Vec::from_iter(BTreeSet::from_iter(drivers));
        let compared = members.iter().enumerate().map(|(place, Member { name, tumours, .. })| differences::Group {
            name,
            tumours,
            expected: genes.iter().map(|gene| backgrounds.altering(place, gene)).collect(),
        });
        let differences = differences::test(&genes, &Vec::from_iter(compared), scoring.settings.fdr);
        let lacking = Vec::from_iter(members.iter().filter(|own| own.tumours.lacks_indels()).map(|own| own.name));
        if (1..members.len()).contains(&lacking.len()) {
            let names = listed(lacking, 5);
            runner.note(&format!("warning: for want of indels, only the substitutions of {names} are compared."));
        }
        let by_group = Some(tables::by_group(&members, &differences)?);
        whole.ranking = tables::with_groups(&whole.ranking, &members)?;
        whole.summary.groups = Some(summary(all, &members, &differences));
        Ok(Some((whole, Self { groups, differences, by_group })))
    }
}

/// Each group's result with its notes. The largest start first, and a thread takes up one at a time.
fn each<T: Send>(
    runner: &Runner,
    groups: &[&Group],
    work: impl Fn(&Runner, &Group) -> Result<T> + Sync,
) -> Result<Vec<(T, Vec<String>)>> {
    let mut queue = Vec::from_iter(groups.iter().enumerate());
    queue.sort_by_key(|(_, group)| std::cmp::Reverse(group.cohort.mutations.num_rows()));
    runner.stage(Stage::Groups.name(), groups.len(), |step| {
        let one = |(place, group): (usize, &&Group)| {
            let done =
                if runner.cancel.is_set() { Err(Error::Cancelled) } else { runner.aside(|own| work(own, group)) };
            step();
            (place, done.map_err(|error| error.within(format!("the group {}", group.name))))
        };
        let mut done: Vec<_> = queue.into_iter().par_bridge().map(one).collect();
        done.sort_by_key(|it| it.0);
        done.into_iter().map(|it| it.1).collect()
    })
}

impl<'a> Member<'a> {
    fn new(Group { name, cohort, shared_panels }: &'a Group, called: &'a Called) -> Result<Self> {
        let subject = called.subject.as_ref().ok_or_else(|| Error::failed("a group has no mutations"))?;
        Ok(Self {
            name,
            called,
            subject,
            tumours: Tumours::read(&subject.cohort, &cohort.patients, shared_panels.as_ref())?,
        })
    }
}

fn summary(all: &Groups, members: &[Member], differences: &[Difference]) -> report::Groups {
    let found = Vec::from_iter(differences.iter().filter(|row| row.called));
    let group = |(Member { name, called, subject, .. }, folder): (&Member, String)| report::Group {
        name: name.to_string(),
        folder,
        patients: subject.coverage.patients,
        mutations: subject.cohort.all().count(),
        drivers: called.drivers.clone(),
        expected_false: called.summary.expected_false,
        stronger: found.iter().filter(|row| row.group == *name).map(|row| row.gene.clone()).collect(),
    };
    let folders = folders(&Vec::from_iter(members.iter().map(|member| member.name)));
    report::Groups {
        by: all.by.clone(),
        groups: members.iter().zip(folders).map(group).collect(),
        small: all.small.clone(),
    }
}
