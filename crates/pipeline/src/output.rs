//! The last stage: lays a finished run out as the tables, the page and the manifest of its folder.

mod bundle;
pub(crate) mod manifest;
mod models;
mod page;
mod paragraph;
mod tables;
mod votes;

use arrow_array::ArrayRef;
use oncoprop_genome::{Cohort, Coverage};
use oncoprop_inputs::Study;
use oncoprop_plugin::Result;
use oncoprop_plugin::table::{of_counts, of_numbers};
use oncoprop_report::{Folder, Request};

use crate::evaluation::{Evaluation, Support, Verdict};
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
    pub verdict: &'a Verdict<'a>,
    /// If there is a cohort.
    pub support: Option<&'a Support>,
    pub reasons: &'a Reasons,
}

impl Finished<'_> {
    pub fn write(&self, runner: &Runner) -> Result<Folder> {
        let coverage = self.cohort.map(|cohort| coverage(&self.inputs.study, cohort)).transpose()?;
        let (mut folder, ranking, methods) = (
            Folder::default(),
            self.learned.ranking(self.cohort.zip(coverage.as_ref()), self.support)?,
            self.learned.methods()?,
        );
        runner.stage("writing", 0, |_| self.put_tables(&mut folder, &ranking, &methods))?;
        runner.stage("reporting", 0, |_| self.put_page(runner, &mut folder, &ranking, &methods))?;
        self.plan.put_manifest(runner, &mut folder, self.inputs, self.request, manifest::of_learned(self.learned))?;
        Ok(folder)
    }
}

pub fn coverage(study: &Study, cohort: &Cohort) -> Result<Coverage> {
    Coverage::read(cohort, study.patients.as_ref(), study.panels.as_ref())
}

/// For each gene, the patients whose protein it alters, and their share of those in whom it was sequenced.
pub fn patient_columns<'a>(
    (cohort, coverage): (&Cohort, &Coverage),
    genes: impl Iterator<Item = &'a str>,
) -> [(&'static str, ArrayRef); 2] {
    let of_gene = |gene| {
        let patients = oncoprop_selection::altered_patients(cohort.of(gene));
        (patients, coverage.of(gene).map(|reach| patients as f64 / reach.patients as f64))
    };
    let (patients, frequencies): (Vec<_>, Vec<_>) = genes.map(of_gene).unzip();
    [("patients", of_counts(patients)), ("frequency", of_numbers(frequencies))]
}
