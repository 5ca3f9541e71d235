//! The last stage: lays a finished run out as the tables, the page and the manifest of its folder.

pub(crate) mod manifest;
mod page;
mod paragraph;
mod tables;
mod votes;

use arrow_array::ArrayRef;
use oncoprop_genome::Cohort;
use oncoprop_plugin::Result;
use oncoprop_plugin::table::{of_counts, of_numbers};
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

/// For each gene, the patients whose protein it alters, and their share of the cohort.
pub fn patient_columns<'a>(cohort: &Cohort, genes: impl Iterator<Item = &'a str>) -> [(&'static str, ArrayRef); 2] {
    let patients: Vec<usize> = genes.map(|gene| oncoprop_selection::altered_patients(cohort.of(gene))).collect();
    let frequency = of_numbers(patients.iter().map(|&own| own as f64 / cohort.patients.len() as f64));
    [("patients", of_counts(patients)), ("frequency", frequency)]
}
