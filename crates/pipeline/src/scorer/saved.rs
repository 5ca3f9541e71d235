//! Scores a feature table with a ranking's saved models.

mod check;
mod label_aware;

use std::collections::HashSet;

use arrow_array::LargeBinaryArray;
use oncoprop_host::Registry;
use oncoprop_inputs::table::whole;
use oncoprop_inputs::{Source, Study};
use oncoprop_plugin::{Error, Host, Matrix, Predictions, RecordBatch, Result, table};
use oncoprop_protocol::stacking::Blend;
use oncoprop_report::describe_inputs;
use oncoprop_tables::column::Origin;
use rayon::prelude::*;

use super::conversion::Conversion;
use super::vote::{self, Ballot, Rule, mean};
use crate::Runner;
use crate::evidence::{Evidence, Found, genes_of};
use label_aware::LabelAware;

/// Scores the study's features with the files of a run folder's `models/`, which are checked against its manifest if that
/// is among the `files`. Gives `gene`, `rank`, `score` and a column for each model.
pub fn score(runner: &Runner, files: &[Source], study: &Study) -> Result<RecordBatch> {
    let features =
        study.features.as_ref().ok_or_else(|| Error::bad_input("give the table to score with --features"))?;
    let (models, contents) = check::models(runner, files, study)?;
    if models.is_empty() {
        return Err(Error::bad_input(
            "there are no models to apply; name a ranking that has succeeded. A `drivers` run has none: give a new cohort to \
             `oncoprop rank --maf`",
        ));
    }
    describe_inputs(study).iter().for_each(|line| runner.note(line));
    let mut evidence = Evidence::new(genes_of([features]));
    evidence.join(&Found::all(&Origin::Features, features))?;

    let (mut saved, mut label_aware) = (Vec::new(), None);
    for file in models {
        let read = whole::parquet(file).map_err(Error::bad_input)?;
        if read.column_by_name("gene").is_some() {
            label_aware = Some(LabelAware::new(read, &evidence).map_err(|error| error.within(file.name()))?);
        } else {
            saved.push((file, read));
        }
    }
    for (file, table) in &saved {
        check::has_all_voters(table, saved.len())?;
        check::versions(runner.registry, table, contents.as_ref()).map_err(|error| error.within(file.name()))?;
    }
    let (genes, mut scores, mut all) = (0..evidence.genes.len(), Vec::new(), Vec::new());
    for (file, saved) in &saved {
        let fits = runner.stage(file.stem(), saved.num_rows(), |step| {
            let predict = |fit| {
                runner.with_host(|host| predict(runner.registry, host, saved, fit, &evidence, label_aware.as_ref()))
            };
            (0..saved.num_rows()).into_par_iter().map(|fit| predict(fit).inspect(|_| step())).collect()
        });
        let fits: Vec<Predictions> = fits.map_err(|error| error.within(file.name()))?;
        let means: Vec<f64> = genes.clone().map(|row| mean(fits.iter().map(|fit| fit.probabilities[row]))).collect();
        scores.push((file.stem(), means));
        all.push((saved, fits));
    }
    let together: Vec<f64> = match stacked(&all)? {
        Some(fits) => genes.map(|row| mean(fits.iter().map(|joint| joint[row]))).collect(),
        None => vote::of_means(scores.iter().map(|(_, own)| &own[..])),
    };
    if scores.is_empty() {
        return Err(Error::bad_input("there are no models among these files; give the whole of one run's models/"));
    }
    let mut order: Vec<usize> = (0..together.len()).collect();
    order.sort_by(|&a, &b| together[b].max(-1.0).total_cmp(&together[a].max(-1.0)));
    let numbers = |values: &[f64]| table::of_numbers(order.iter().map(|&row| values[row]));
    let first = [
        ("gene", table::of_texts(order.iter().map(|&row| &evidence.genes[row]))),
        ("rank", table::of_counts(1..=order.len())),
        ("score", numbers(&together)),
    ];
    let columns = first.into_iter().chain(scores.iter().map(|(name, own)| (*name, numbers(own))));
    table::new(columns)
}

/// Each fit's joint probabilities, if the models were stacked.
fn stacked(models: &[(&RecordBatch, Vec<Predictions>)]) -> Result<Option<Vec<Vec<f64>>>> {
    let Some((first, _)) = models.first().filter(|(saved, _)| saved.column_by_name("weight").is_some()) else {
        return Ok(None);
    };
    let offsets = table::numbers(first, "offset")?;
    if models.iter().any(|(saved, _)| table::numbers(saved, "offset").ok() != Some(offsets)) {
        return Err(Error::bad_input("the models are not from one run; give the whole of one run's models/"));
    }
    let weights = models.iter().map(|(saved, _)| table::numbers(saved, "weight")).collect::<Result<Vec<_>>>()?;
    let joint = |(fit, &offset): (usize, &f64)| {
        let blend = Blend { weights: weights.iter().map(|own| own.value(fit)).collect(), offset, ..Blend::default() };
        Rule::Stack(blend).probabilities(&Vec::from_iter(models.iter().map(|(_, fits)| Ballot::from(&fits[fit]))))
    };
    Ok(Some(offsets.values().iter().enumerate().map(joint).collect()))
}

/// One fit's predictions, with NaN for the genes that it was trained on.
fn predict(
    registry: &Registry,
    host: &Host,
    saved: &RecordBatch,
    fit: usize,
    evidence: &Evidence,
    label_aware: Option<&LabelAware>,
) -> Result<Predictions> {
    let text = |name| {
        table::texts(saved, name).map(|column| column.value(fit)).map_err(|error| error.within("not a saved model"))
    };
    let columns: Vec<Conversion> = serde_json::from_str(text("columns")?).map_err(Error::bad_input)?;
    let trained: HashSet<String> = serde_json::from_str(text("trained")?).map_err(Error::bad_input)?;
    let convert = |wanted: &Conversion| {
        let column = evidence.columns.iter().find(|column| column.name == wanted.name);
        let saved = || Some(wanted.apply(&label_aware?.column(&wanted.name, fit, evidence.genes.len())?));
        column.map(|column| wanted.apply(&column.values)).or_else(saved).ok_or_else(|| {
            Error::bad_input(format!("the model needs the column `{}`, which --features lacks", wanted.name))
        })
    };
    let names: Vec<String> = columns.iter().map(|column| column.name.clone()).collect();
    let matrix = Matrix::new(names, columns.iter().map(convert).collect::<Result<_>>()?)?;
    let bytes = table::column::<LargeBinaryArray>(saved, "model")?.value(fit);
    let mut predictions = registry.classifier(text("plugin")?)?.load(bytes, host)?.predict(&matrix, host)?;
    for row in (0..evidence.genes.len()).filter(|&row| trained.contains(&evidence.genes[row])) {
        (predictions.scores[row], predictions.probabilities[row]) = (f64::NAN, f64::NAN);
    }
    Ok(predictions)
}
