//! Saves the models that gave the scores, with the features that they saw.

use std::collections::BTreeSet;
use std::sync::Arc;

use arrow_array::LargeBinaryArray;
use oncoprop_plugin::table::{self, of_counts, of_numbers, of_texts};
use oncoprop_plugin::{RecordBatch, Result, json};
use oncoprop_protocol::{Split, scoring};
use oncoprop_report::folder::{Folder, LABEL_AWARE, MODELS};

use super::Finished;
use crate::Learned;
use crate::evidence::Column;
use crate::scorer::conversion::Conversion;
use crate::scorer::learned::Fitted;

impl Finished<'_> {
    pub(super) fn put_models(&self, folder: &mut Folder) -> Result<()> {
        let run = self.learned;
        let learned: BTreeSet<usize> =
            run.voters().flat_map(|model| &model.views).flat_map(|view| view.columns.clone()).collect();
        let (label_aware, label_free): (Vec<_>, Vec<_>) =
            learned.into_iter().map(|i| &run.evidence.columns[i]).partition(|column| column.by_split.is_some());
        folder.put_table("features.parquet", &run.by_gene(&label_free)?)?;
        if !label_aware.is_empty() {
            folder.put_table(LABEL_AWARE, &run.label_aware(&label_aware)?)?;
        }
        self.put_bundle(folder)?;
        run.voters().enumerate().try_for_each(|(place, model)| {
            folder.put_table(&format!("{MODELS}{}.parquet", model.learner.name), &run.models(place, model)?)
        })
    }
}

impl Learned {
    fn by_gene(&self, columns: &[&Column]) -> Result<RecordBatch> {
        let columns = columns.iter().map(|column| (&*column.name, of_numbers(column.values.iter().copied())));
        table::new([("gene", of_texts(self.genes()))].into_iter().chain(columns))
    }

    /// For each fit, or once if all score a gene by the same values.
    fn label_aware(&self, columns: &[&Column]) -> Result<RecordBatch> {
        if self.splits.iter().any(|split| split.is_repeat) {
            return self.by_gene(columns);
        }
        let rows = self.splits.iter().enumerate().flat_map(|(fit, split)| split.rows().map(move |row| (fit, row)));
        let keys = [
            ("fit", of_counts(rows.clone().map(|(fit, _)| fit))),
            ("gene", self.names(rows.map(|(_, row)| row as usize))),
        ];
        let values = columns
            .iter()
            .map(|column| (&*column.name, of_numbers(column.by_split.iter().flatten().flatten().copied())));
        table::new(keys.into_iter().chain(values))
    }

    /// The fits of the voter at this place.
    fn models(&self, place: usize, Fitted { learner, views, fits }: &Fitted) -> Result<RecordBatch> {
        let (description, kept) = (learner.plugin.description(), scoring(&self.splits));
        let (splits, fits) = (&self.splits[kept.clone()], &fits[kept.clone()]);
        let trained = |split: &Split| {
            split.training.rows.iter().map(|&row| &self.evidence.genes[row as usize]).collect::<Vec<_>>()
        };
        let columns = |view: usize| {
            views[view]
                .columns
                .iter()
                .map(|&i| Conversion::of(&self.evidence.columns[i], &self.recipe))
                .collect::<Vec<_>>()
        };
        let mut table = vec![
            ("split", of_counts(splits.iter().map(|split| split.round))),
            ("fit", of_counts(kept.clone())),
            ("plugin", of_texts(fits.iter().map(|_| &description.name))),
            ("version", of_texts(fits.iter().map(|_| &description.version))),
            ("settings", of_texts(fits.iter().map(|fit| json!(learner.tuner.grid[fit.trial.point]).to_string()))),
            ("columns", of_texts(fits.iter().map(|fit| json!(columns(fit.view)).to_string()))),
            ("trained", of_texts(splits.iter().map(|split| json!(trained(split)).to_string()))),
            ("threshold", of_numbers(fits.iter().map(|fit| fit.trial.threshold))),
            ("model", Arc::new(LargeBinaryArray::from_iter_values(fits.iter().map(|fit| &fit.model)))),
        ];
        let blends = self.verdicts.votes[kept].iter().map(|vote| vote.rule.blend());
        if let Some(blends) = blends.collect::<Option<Vec<_>>>() {
            table.push(("weight", of_numbers(blends.iter().map(|blend| blend.weights[place]))));
            table.push(("offset", of_numbers(blends.iter().map(|blend| blend.offset))));
        }
        table.push(("voters", of_counts(std::iter::repeat_n(self.voters().count(), fits.len()))));
        table::new(table)
    }
}
