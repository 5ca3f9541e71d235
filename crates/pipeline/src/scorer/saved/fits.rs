//! Asks each saved fit about the genes that it may score, and joins the answers as the run did.

use std::collections::HashSet;

use arrow_array::{Int64Array, LargeBinaryArray};
use oncoprop_inputs::{Source, Study};
use oncoprop_plugin::{Error, Host, Matrix, Predictions, RecordBatch, Result, Training, table};
use oncoprop_protocol::Split;
use oncoprop_protocol::stacking::Blend;
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::LabelAware;
use crate::Runner;
use crate::evidence::Evidence;
use crate::scorer::conversion::Conversion;
use crate::scorer::learned::mean_by_gene;
use crate::scorer::vote::{self, Ballot, Rule};

struct Voter {
    file: Source,
    /// A row for each fit.
    table: RecordBatch,
    /// For each fit.
    columns: Vec<Vec<Conversion>>,
}

/// At least one, and all fitted on the same splits.
pub struct Voters(Vec<Voter>);

/// A column of JSON texts.
fn parsed<T: DeserializeOwned>(saved: &RecordBatch, name: &str) -> Result<Vec<T>> {
    let texts = table::texts(saved, name).map_err(|error| error.within("not a saved model"))?;
    texts.iter().map(|text| serde_json::from_str(text.unwrap_or_default()).map_err(Error::bad_input)).collect()
}

impl Voters {
    pub fn new(files: Vec<(Source, RecordBatch)>) -> Result<Self> {
        let whole = "give the whole of one run's models/";
        let Some((_, first)) = files.first() else {
            return Err(Error::bad_input(format!("there are no models among these files; {whole}")));
        };
        let agrees = |name| files.iter().all(|(_, own)| own.column_by_name(name) == first.column_by_name(name));
        if !["split", "trained", "offset"].into_iter().all(agrees) {
            return Err(Error::bad_input(format!("the models are not from one run; {whole}")));
        }
        let voter = |(file, table): (Source, RecordBatch)| {
            Ok(Voter { columns: parsed(&table, "columns").map_err(|error| error.within(file.name()))?, file, table })
        };
        files.into_iter().map(voter).collect::<Result<_>>().map(Self)
    }

    /// Every column that a fit learned from, as often as one did.
    pub fn columns(&self) -> impl Iterator<Item = &Conversion> {
        self.0.iter().flat_map(|voter| &voter.columns).flatten()
    }

    /// For each fit, the rows that it was trained on and those that it scores. They have no labels or seeds.
    ///
    /// Unless they are to be `as_in_run`, each fit scores every gene that it was not trained on.
    pub fn splits(&self, study: &Study, evidence: &Evidence, as_in_run: bool) -> Result<Vec<Split>> {
        let (saved, genes) = (&self.0[0].table, evidence.genes.len());
        let rounds = table::column::<Int64Array>(saved, "split")?.values().iter().map(|&round| round as usize);
        let fits: Vec<(usize, Vec<String>)> = rounds.zip(parsed(saved, "trained")?).collect();
        let rows = |flags: &dyn Fn(usize) -> bool| (0..genes).filter(|&row| flags(row)).map(|row| row as u32).collect();
        let flags =
            |names: &[String]| evidence.flags(&Vec::from_iter(names.iter().map(|it| study.spelling(it).into())));
        let mut splits = Vec::new();
        for round in fits.chunk_by(|a, b| a.0 == b.0) {
            // A draw of the balanced protocol ends with a fit to all its genes. That one alone scores the genes that were
            // not drawn, and the folds before it score only those that were.
            let (last, folds) = (&round[round.len() - 1].1, &round[..round.len() - 1]);
            let all: HashSet<&String> = last.iter().collect();
            let is_draw = as_in_run && folds.iter().flat_map(|fold| &fold.1).all(|gene| all.contains(gene));
            let drawn = is_draw.then(|| flags(last));
            for (place, (round, names)) in round.iter().enumerate() {
                let (trained, only) = (flags(names), drawn.as_ref().filter(|_| place < folds.len()));
                let training = Training { rows: rows(&|row| trained[row]), labels: Vec::new(), seed: 0 };
                let scored = rows(&|row| !trained[row] && only.is_none_or(|drawn| drawn[row]));
                splits.push(Split { round: *round, training, scored, holdout: 0, is_repeat: false });
            }
        }
        Ok(splits)
    }

    /// Gives `gene`, `rank`, `score` and a column for each voter. `saved` has the columns that the evidence lacks.
    pub fn score(
        &self,
        runner: &Runner,
        evidence: &Evidence,
        splits: &[Split],
        saved: Option<&LabelAware>,
    ) -> Result<RecordBatch> {
        let ask = |voter: &Voter| {
            let fits = runner.stage(voter.file.stem(), splits.len(), |step| {
                let predict = |(fit, split)| {
                    let matrix = voter.matrix(fit, split, evidence, saved)?;
                    runner.with_host(|host| voter.predict(runner, fit, &matrix, host)).inspect(|_| step())
                };
                splits.par_iter().enumerate().map(predict).collect::<Result<Vec<_>>>()
            });
            fits.map_err(|error| error.within(voter.file.name()))
        };
        let answers = self.0.iter().map(ask).collect::<Result<Vec<_>>>()?;
        let means = |by_fit: Vec<&[f64]>| mean_by_gene(evidence.genes.len(), splits.iter().zip(by_fit));
        let each: Vec<Vec<f64>> =
            answers.iter().map(|fits| means(fits.iter().map(|fit| &fit.probabilities[..]).collect())).collect();
        let together = match self.stacked(&answers)? {
            Some(fits) => means(fits.iter().map(Vec::as_slice).collect()),
            None => vote::of_means(each.iter().map(Vec::as_slice)),
        };

        let mut order: Vec<usize> = (0..together.len()).collect();
        order.sort_by(|&a, &b| together[b].max(-1.0).total_cmp(&together[a].max(-1.0)));
        let numbers = |values: &[f64]| table::of_numbers(order.iter().map(|&row| values[row]));
        let first = [
            ("gene", table::of_texts(order.iter().map(|&row| &evidence.genes[row]))),
            ("rank", table::of_counts(1..=order.len())),
            ("score", numbers(&together)),
        ];
        table::new(
            first.into_iter().chain(self.0.iter().zip(&each).map(|(voter, own)| (voter.file.stem(), numbers(own)))),
        )
    }

    /// Each fit's joint probabilities, if the models were stacked.
    fn stacked(&self, answers: &[Vec<Predictions>]) -> Result<Option<Vec<Vec<f64>>>> {
        if self.0[0].table.column_by_name("weight").is_none() {
            return Ok(None);
        }
        let offsets = table::numbers(&self.0[0].table, "offset")?;
        let weights = self.0.iter().map(|voter| table::numbers(&voter.table, "weight")).collect::<Result<Vec<_>>>()?;
        let joint = |(fit, &offset): (usize, &f64)| {
            let blend =
                Blend { weights: weights.iter().map(|own| own.value(fit)).collect(), offset, ..Blend::default() };
            Rule::Stack(blend).probabilities(&Vec::from_iter(answers.iter().map(|fits| Ballot::from(&fits[fit]))))
        };
        Ok(Some(offsets.values().iter().enumerate().map(joint).collect()))
    }
}

impl Voter {
    /// A fit's columns, for the rows that it scores.
    fn matrix(&self, fit: usize, split: &Split, evidence: &Evidence, saved: Option<&LabelAware>) -> Result<Matrix> {
        let convert = |wanted: &Conversion| {
            let name = &wanted.name;
            if let Some(column) = evidence.columns.iter().find(|column| column.name == *name) {
                return Ok(wanted.apply(&column.in_split(fit, split)[split.training.rows.len()..]));
            }
            let all = saved.and_then(|saved| saved.column(name, fit, evidence.genes.len()));
            let all =
                all.ok_or_else(|| Error::bad_input(format!("the column `{name}` was not saved for this model")))?;
            Ok(wanted.apply(&Vec::from_iter(split.scored.iter().map(|&row| all[row as usize]))))
        };
        let names: Vec<String> = self.columns[fit].iter().map(|column| column.name.clone()).collect();
        Matrix::new(names, self.columns[fit].iter().map(convert).collect::<Result<_>>()?)
    }

    fn predict(&self, runner: &Runner, fit: usize, matrix: &Matrix, host: &Host) -> Result<Predictions> {
        if matrix.rows() == 0 {
            return Ok(Predictions { scores: Vec::new(), probabilities: Vec::new() });
        }
        let plugin = runner.registry.classifier(table::texts(&self.table, "plugin")?.value(fit))?;
        plugin.load(table::column::<LargeBinaryArray>(&self.table, "model")?.value(fit), host)?.predict(matrix, host)
    }
}
