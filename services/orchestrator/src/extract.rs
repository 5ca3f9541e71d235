//! Runs one method alone.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;

use oncoprop_plugin::{Error, FEATURES, Labels, Result, Value};
use oncoprop_proto::ExtractOptions;

use crate::inputs::{Uploads, describe_inputs};
use crate::job::{Job, lock};
use crate::methods::{Method, Outcome, Shelf, genes_of};
use crate::recipe::{Recipe, Step};

pub fn run(job: &Job, options: ExtractOptions, uploads: Uploads) -> Result<()> {
    let steps = steps(&options)?;
    let imported: BTreeSet<String> = uploads.methods().map(String::from).collect();
    let methods = Method::resolve(&steps, &imported, &job.registry)?;
    let (study, imports) = job.stage("reading", 0, |_| uploads.read(options.read))?;
    let (mut shelf, study) = (Shelf::new(&study, imports), Mutex::new(study));

    let mut tables = job.with_host(&study, |host| {
        let Some((method, earlier)) = methods.split_last() else { return Err(Error::failed("no method to run")) };
        for needed in earlier.iter().filter(|earlier| method.sources().any(|source| source == earlier.step.name)) {
            if let Outcome::Skipped(reason) = shelf.run(needed, options.seed, job, host)? {
                job.note(&reason);
            }
        }
        if method.name() != options.method {
            job.note(&format!(
                "{0} can only be imported (--import {0}=FILE); {1} stands in.",
                options.method,
                method.name()
            ));
        }
        match shelf.run(method, options.seed, job, host)? {
            Outcome::Done(tables) => Ok(tables),
            Outcome::Skipped(reason) => Err(Error::BadInput(reason)),
            Outcome::Waiting(opened) => {
                let known = lock(&study).labels.clone();
                let known = known.ok_or_else(|| Error::bad_input(format!("{} needs --labels", method.name())))?;
                job.note("The known drivers' own values come from their labels, so do not train on this table.");
                let known: HashSet<&str> = known.iter().map(String::as_str).collect();
                let genes = genes_of(&method.sources().filter_map(|source| shelf.take(source)).collect::<Vec<_>>());
                let labels =
                    Labels::new(genes.iter().map(|gene| (gene.as_str(), known.contains(&**gene).then_some(true))));
                opened.extract(Some(&labels), options.seed, host)
            }
        }
    })?;

    let study = lock(&study);
    describe_inputs(&study).iter().for_each(|line| job.note(line));
    tables.0.sort_by_key(|(name, _)| name != FEATURES);
    let format = if options.format.is_empty() { "parquet" } else { &options.format };
    let tables = tables.with("excluded", study.excluded());
    tables.0.iter().try_for_each(|(name, table)| job.send_table(&format!("{name}.{format}"), table))
}

/// The steps of the recipe whose output the method takes, then its own.
fn steps(options: &ExtractOptions) -> Result<Vec<Step>> {
    let (mut steps, name) = (Recipe::read(options.recipe.clone(), "ensemble")?.extractor, &options.method);
    let place = steps.iter().position(|step| step.name == *name || step.plugin() == name);
    let mut own = place.map_or_else(|| Step { name: name.clone(), ..Step::default() }, |place| steps.remove(place));
    for (parameter, text) in &options.settings {
        own.settings.0.insert(parameter.clone(), serde_json::from_str(text).unwrap_or_else(|_| Value::from(&**text)));
    }
    steps.retain(|step| own.inputs.values().any(|source| *source == step.name));
    steps.push(own);
    Ok(steps)
}
