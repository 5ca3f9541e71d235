//! Scores a feature table with a ranking's saved models.

use std::collections::HashSet;

use arrow_array::LargeBinaryArray;
use oncoprop_inputs::Source;
use oncoprop_inputs::table::whole;
use oncoprop_plugin::{Error, Host, Matrix, RecordBatch, Result, table};
use oncoprop_proto::{ApplyTask, Run, RunSpec};
use rayon::prelude::*;

use super::conversion::Conversion;
use super::evidence::{Evidence, Found};
use super::inputs::{describe_inputs, fetch, read};
use super::job::{Job, ending, lock};
use super::methods::genes_of;
use super::rank::MODELS;
use crate::records;

pub fn run(job: &Job, task: &ApplyTask, spec: &RunSpec) -> Result<()> {
    let mut models = read(job, spec)?.models;
    if !task.run_id.is_empty() {
        models.extend(of_run(job, &task.run_id)?);
    }
    let features =
        lock(&job.study).features.clone().ok_or_else(|| Error::bad_input("give the table to score with --features"))?;
    if models.is_empty() {
        return Err(Error::bad_input("there are no models to apply; name a ranking that has succeeded"));
    }
    describe_inputs(&lock(&job.study)).iter().for_each(|line| job.note(line));
    let mut evidence = Evidence::new(genes_of([&features]));
    evidence.join(&Found::all("features", &features))?;

    let mut scores = Vec::new();
    for file in &models {
        let saved = whole::parquet(file).map_err(Error::bad_input)?;
        let mean = job.stage(file.stem(), saved.num_rows(), |step| {
            let predict = |fit| job.with_host(|host| predict(job, host, &saved, fit, &evidence)).inspect(|_| step());
            let fits = (0..saved.num_rows()).into_par_iter().map(predict).collect::<Result<Vec<_>>>()?;
            Ok((0..evidence.genes.len()).map(|row| mean(fits.iter().map(|fit| fit[row]))).collect::<Vec<_>>())
        });
        scores.push((file.stem(), mean.map_err(|error| error.within(file.name()))?));
    }
    let together: Vec<f64> =
        (0..evidence.genes.len()).map(|row| mean(scores.iter().map(|(_, own)| own[row]))).collect();
    let mut order: Vec<usize> = (0..together.len()).collect();
    order.sort_by(|&a, &b| together[b].max(-1.0).total_cmp(&together[a].max(-1.0)));
    let numbers = |values: &[f64]| table::of_numbers(order.iter().map(|&row| values[row]));
    let first = [
        ("gene", table::of_texts(order.iter().map(|&row| &evidence.genes[row]))),
        ("rank", table::of_counts(1..=order.len())),
        ("score", numbers(&together)),
    ];
    let columns = first.into_iter().chain(scores.iter().map(|(name, own)| (*name, numbers(own))));
    job.put_table(&format!("scores.{}", ending(&task.format)), &table::new(columns)?)
}

fn of_run(job: &Job, id: &str) -> Result<Vec<Source>> {
    let ended = job.worker.runtime.block_on(records::read::<Run>(&job.worker.store, &records::ended(id)));
    let files = ended.map_err(|status| Error::failed(status.message()))?.unwrap_or_default().files;
    let models = files.iter().filter(|name| name.strip_prefix(MODELS).is_some_and(|rest| !rest.contains('/')));
    models.map(|name| fetch(job, &records::result(id, name), name)).collect()
}

/// One fit's probabilities, with NaN for the genes that it was trained on.
fn predict(job: &Job, host: &Host, saved: &RecordBatch, fit: usize, evidence: &Evidence) -> Result<Vec<f64>> {
    let text = |name| {
        table::texts(saved, name).map(|column| column.value(fit)).map_err(|error| error.within("not a saved model"))
    };
    let columns: Vec<Conversion> = serde_json::from_str(text("columns")?).map_err(Error::bad_input)?;
    let trained: HashSet<String> = serde_json::from_str(text("trained")?).map_err(Error::bad_input)?;
    let convert = |wanted: &Conversion| {
        let column = evidence.columns.iter().find(|column| column.name == wanted.name);
        column.map(|column| wanted.apply(&column.values)).ok_or_else(|| {
            Error::bad_input(format!("the model needs the column `{}`, which --features lacks", wanted.name))
        })
    };
    let names: Vec<String> = columns.iter().map(|column| column.name.clone()).collect();
    let matrix = Matrix::new(names, columns.iter().map(convert).collect::<Result<_>>()?)?;
    let bytes = table::column::<LargeBinaryArray>(saved, "model")?.value(fit);
    let predictions = job.worker.registry.classifier(text("plugin")?)?.load(bytes, host)?.predict(&matrix, host)?;
    Ok(predictions
        .probabilities
        .into_iter()
        .zip(&evidence.genes)
        .map(|(p, gene)| if trained.contains(gene) { f64::NAN } else { p })
        .collect())
}

/// Of the values that are not NaN.
fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.filter(|x| !x.is_nan()).fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
    sum / count
}
