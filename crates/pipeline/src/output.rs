//! The last stage: lays a finished run out as the tables, the page and the manifest of its folder.

pub(crate) mod manifest;
mod page;
mod paragraph;
mod tables;
mod votes;

use oncoprop_genome::Cohort;
use oncoprop_plugin::Result;
use oncoprop_report::{Folder, Request};

use crate::evaluation::Evaluation;
use crate::explanation::Reasons;
use crate::{Extracted, Inputs, Learned, Plan, Runner};

/// What every stage of a learned ranking gave.
pub struct Finished<'a> {
    pub plan: &'a Plan,
    pub inputs: &'a Inputs,
    /// The study's mutations.
    pub cohort: Option<&'a Cohort>,
    pub request: &'a Request,
    pub extracted: &'a Extracted<'a>,
    pub learned: &'a Learned,
    pub evaluation: &'a Evaluation,
    pub reasons: &'a Reasons,
}

impl Finished<'_> {
    pub fn write(&self, runner: &Runner) -> Result<Folder> {
        let (mut folder, ranking, methods) =
            (Folder::default(), self.learned.ranking(self.cohort)?, self.learned.methods()?);
        runner.stage("writing", 0, |_| self.put_tables(&mut folder, &ranking, &methods))?;
        runner.stage("reporting", 0, |_| self.put_page(runner, &mut folder, &ranking, &methods))?;
        self.plan.put_manifest(runner, &mut folder, self.inputs, self.request, manifest::of_learned(self.learned))?;
        Ok(folder)
    }
}
