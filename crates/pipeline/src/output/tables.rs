//! The tables of a run's folder. `docs/outputs.md` describes them.

use std::sync::Arc;

use arrow_array::{ArrayRef, StringArray};
use oncoprop_genome::{Cohort, Coverage};
use oncoprop_plugin::table::{self, of_counts, of_flags, of_numbers, of_texts};
use oncoprop_plugin::{RecordBatch, Result};
use oncoprop_recipe::Combine;
use oncoprop_report::folder::{Folder, METHODS};

use super::{Finished, patient_columns};
use crate::evaluation::{Holdouts, Support};
use crate::scorer::learned::Role;
use crate::{Learned, Metric};

impl Finished<'_> {
    pub(super) fn put_tables(&self, folder: &mut Folder, ranking: &RecordBatch, methods: &RecordBatch) -> Result<()> {
        let Self { learned: run, evaluation, .. } = self;
        folder.put_ranking(ranking)?;
        folder.put_table("metrics.tsv", &metric_table(&evaluation.metrics)?)?;
        folder.put_table("holdout.parquet", &run.holdout(&evaluation.holdouts)?)?;
        folder.put_table("splits.parquet", &run.split_table()?)?;
        folder.put_accounts(&self.inputs.study)?;
        folder.put_table(METHODS, methods)?;
        folder.put_table("candidates.tsv", &run.candidates(self.support)?)?;
        folder.put_table("overlap.tsv", &evaluation.overlap)?;
        evaluation.pathways.iter().try_for_each(|pathways| folder.put_table("enrichment.tsv", pathways))?;
        self.extracted.put(folder)?;
        self.put_models(folder)
    }
}

fn metric_table(metrics: &[Metric]) -> Result<RecordBatch> {
    table::new([
        ("model", of_texts(metrics.iter().map(|row| &row.model))),
        ("metric", of_texts(metrics.iter().map(|row| &row.metric))),
        ("mean", of_numbers(metrics.iter().map(|row| row.mean))),
        ("sd", of_numbers(metrics.iter().map(|row| row.sd))),
    ])
}

impl Learned {
    pub(super) fn names(&self, rows: impl IntoIterator<Item = usize>) -> ArrayRef {
        of_texts(rows.into_iter().map(|row| &self.evidence.genes[row]))
    }

    pub(super) fn ranking(
        &self,
        cohort: Option<(&Cohort, &Coverage)>,
        support: Option<&Support>,
    ) -> Result<RecordBatch> {
        let order = self.order();
        let numbers = |values: &[f64]| of_numbers(order.iter().map(|&row| values[row]));
        let flags = |values: &[bool]| of_flags(order.iter().map(|&row| values[row]));
        let mut columns = vec![
            ("gene", self.names(order.iter().copied())),
            ("rank", of_counts(1..=order.len())),
            ("score", numbers(&self.verdicts.consensus.scores)),
            ("known", flags(&self.known)),
            ("called", flags(&self.verdicts.consensus.calls)),
        ];
        let voters =
            self.verdicts.models.iter().zip(&self.fitted).filter(|(_, model)| model.learner.role == Role::Votes);
        columns.extend(voters.map(|(verdict, _)| (&*verdict.name, numbers(&verdict.scores))));
        if self.recipe.combine == Combine::Stack {
            let end = |end: usize| of_numbers(order.iter().map(|&row| Some(self.verdicts.intervals[row]?[end])));
            columns.extend([("low", end(0)), ("high", end(1))]);
        }
        if self.recipe.role.is_some() {
            columns
                .push(("role", Arc::new(order.iter().map(|&row| self.roles[row].as_deref()).collect::<StringArray>())));
        }
        let genes = || order.iter().map(|&row| self.genes()[row].as_str());
        columns.extend(cohort.into_iter().flat_map(|cohort| patient_columns(cohort, genes())));
        columns.extend(support.map(|own| ("supported", flags(&own.supported))));
        table::new(columns)
    }

    fn holdout(&self, holdouts: &Holdouts) -> Result<RecordBatch> {
        let rows = || holdouts.models.iter().flat_map(|model| model.held.iter().map(move |held| (&model.name, held)));
        table::new([
            ("model", of_texts(rows().map(|(model, _)| model))),
            ("split", of_counts(rows().map(|(_, held)| held.round))),
            ("gene", self.names(rows().map(|(_, held)| held.row))),
            ("label", of_counts(rows().map(|(_, held)| held.known.into()))),
            ("score", of_numbers(rows().map(|(_, held)| held.score))),
        ])
    }

    fn split_table(&self) -> Result<RecordBatch> {
        let mut rows = Vec::new();
        for (fit, split) in self.splits.iter().enumerate() {
            for (part, members) in [("train", &split.training.rows[..]), ("holdout", split.holdout_rows())] {
                rows.extend(members.iter().map(|&row| (fit, part, row as usize)));
            }
        }
        table::new([
            ("split", of_counts(rows.iter().map(|row| self.splits[row.0].round))),
            ("fit", of_counts(rows.iter().map(|row| row.0))),
            ("gene", self.names(rows.iter().map(|row| row.2))),
            ("part", of_texts(rows.iter().map(|row| row.1))),
            ("label", of_counts(rows.iter().map(|row| self.known[row.2].into()))),
        ])
    }

    pub(super) fn methods(&self) -> Result<RecordBatch> {
        let order = self.order();
        let calling = self.verdicts.methods_calling();
        let mut columns = vec![
            ("gene", self.names(order.iter().copied())),
            ("methods_calling", of_counts(order.iter().map(|&row| calling[row]))),
        ];
        for column in self.verdicts.baselines.iter().map(|baseline| &self.evidence.columns[baseline.column]) {
            columns.push((&column.name, of_numbers(order.iter().map(|&row| column.values[row]))));
        }
        table::new(columns)
    }

    /// The baseline methods that call a gene.
    pub(super) fn callers(&self, row: usize) -> impl Iterator<Item = &str> {
        let calling =
            self.verdicts.baselines.iter().filter(move |b| b.calls.as_ref().is_some_and(|(_, calls)| calls[row]));
        calling.map(|baseline| &*self.evidence.columns[baseline.column].name)
    }

    /// The called genes outside the labels, with the methods that call them too.
    fn candidates(&self, support: Option<&Support>) -> Result<RecordBatch> {
        let order = self.order();
        let consensus = &self.verdicts.consensus;
        let rows = || (1..).zip(order.iter().copied()).filter(|&(_, row)| consensus.calls[row] && !self.known[row]);
        let callers = |row: usize| self.callers(row).collect::<Vec<_>>();
        let supported = support.map(|own| ("supported", of_flags(rows().map(|(_, row)| own.supported[row]))));
        let columns = [
            ("gene", self.names(rows().map(|(_, row)| row))),
            ("rank", of_counts(rows().map(|(rank, _)| rank))),
            ("score", of_numbers(rows().map(|(_, row)| consensus.scores[row]))),
            ("unique", of_flags(rows().map(|(_, row)| callers(row).is_empty()))),
            ("also_called_by", of_texts(rows().map(|(_, row)| callers(row).join(" ")))),
        ];
        table::new(columns.into_iter().chain(supported))
    }
}
