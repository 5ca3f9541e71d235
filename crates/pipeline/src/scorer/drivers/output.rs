//! The folder of a `drivers` run, and those of its groups.

use arrow_select::filter::filter_record_batch;
use oncoprop_contrasts::{differences, pairs};
use oncoprop_inputs::groups::Group;
use oncoprop_plugin::{Error, Result, json, table};
use oncoprop_report::drivers::Page;
use oncoprop_report::folder::{BY_GROUP, CHECKS, DIFFERENCES, DRIVERS, GROUPS, PAGE, PAIRS, PATIENTS, SUMMARY};
use oncoprop_report::{Folder, Request, checks_table};
use rayon::prelude::*;

use super::LoadedAtlas;
use super::groups::Compared;
use super::scoring::Called;
use crate::{Inputs, Plan, Runner};

pub struct Writing<'a> {
    pub runner: &'a Runner<'a>,
    pub plan: &'a Plan,
    pub inputs: &'a Inputs,
    pub atlas: &'a LoadedAtlas,
    pub request: &'a Request,
}

impl Writing<'_> {
    /// All but its manifest.
    pub fn run(&self, called: &Called, compared: Compared, notes: Vec<String>) -> Result<Folder> {
        let study = &self.inputs.study;
        let Compared { groups, differences, by_group } = compared;
        let page = Page { differences: &differences, by_group: by_group.as_ref(), ..self.page(called, notes) };
        let mut accounts = Folder::default();
        let (folder, accounted) = rayon::join(|| self.cohort(called, &page), || accounts.put_accounts(study));
        let mut folder = accounted.and(folder)?;
        folder.append(accounts);
        let Some((summary, all)) = called.summary.groups.as_ref().zip(study.groups.as_ref()) else { return Ok(folder) };
        folder.put_table(GROUPS, &summary.table()?)?;
        folder.put_table(DIFFERENCES, &differences::table(&differences)?)?;
        by_group.iter().try_for_each(|table| folder.put_table(BY_GROUP, table))?;
        let groups = groups.into_par_iter().zip(&all.groups).with_max_len(1);
        let written = groups.map(|((called, notes), group)| self.group(&called, group, notes));
        for (own, group) in written.collect::<Result<Vec<_>>>()?.into_iter().zip(&summary.groups) {
            folder.put_under(&group.folder, own)?;
        }
        Ok(folder)
    }

    /// With a manifest of its own, it is a run's folder to `explain`.
    fn group(&self, called: &Called, group: &Group, notes: Vec<String>) -> Result<Folder> {
        if self.runner.cancel.is_set() {
            return Err(Error::Cancelled);
        }
        let own = json!({ "group": group.name, "notes": notes, "atlas_left_out": called.summary.left_out });
        let mut folder = self.cohort(called, &Page { group: Some(group), ..self.page(called, notes) })?;
        folder.put_table(CHECKS, &checks_table(&group.cohort.findings)?)?;
        folder.put_table(PATIENTS, &group.cohort.patients)?;
        folder.put_manifest(&self.inputs.study, &self.inputs.imports, self.request, [own]).map(|()| folder)
    }

    /// What a group has as well as a run.
    fn cohort(&self, Called { ranking, summary, pairs, .. }: &Called, page: &Page) -> Result<Folder> {
        let tables = || {
            let mut folder = Folder::default();
            folder.put_table(DRIVERS, &filter_record_batch(ranking, table::column(ranking, "called")?)?)?;
            folder.put_ranking(ranking)?;
            pairs.iter().try_for_each(|pairs| folder.put_table(PAIRS, &pairs::table(pairs)?))?;
            folder.put(SUMMARY, serde_json::to_vec_pretty(summary).map_err(Error::failed)?).map(|()| folder)
        };
        let (folder, html) = rayon::join(tables, || page.html());
        let mut folder = folder?;
        folder.put(PAGE, html?.into_bytes()).map(|()| folder)
    }

    fn page<'a>(&'a self, called: &'a Called, notes: Vec<String>) -> Page<'a> {
        let Self { runner, plan, inputs, atlas, request } = self;
        Page {
            study: &inputs.study,
            ranking: &called.ranking,
            summary: &called.summary,
            cohort: called.subject.as_ref().map(|own| &*own.cohort),
            group: None,
            differences: &[],
            by_group: None,
            residues: Box::new(|gene| atlas.residues(gene)),
            recipe: &plan.recipe.name,
            prior: called.grounds.clone(),
            citation: &called.tested.citation,
            data: &request.data,
            read_options: &request.read_options,
            notes,
            command: plan.command(runner, &request.command, &[]),
            command_by_folder: plan.command(runner, &request.command_by_folder, &[]),
        }
    }
}
