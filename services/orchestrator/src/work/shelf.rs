//! Runs a recipe's extractors in order, each on the user's tables and on what the earlier ones gave.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::sync::Arc;

use arrow_array::LargeBinaryArray;
use oncoprop_inputs::{Source, Study, USER_TABLES, limits};
use oncoprop_plugin::{Error, FEATURES, Host, Opened, RecordBatch, Result, Tables, table};

use super::evidence::{Found, selects, table_of};
use super::inputs::Imports;
use super::job::{Job, Key};
use super::methods::Method;
use crate::recipe::Wire;

pub enum Outcome {
    Done(Tables),
    /// It uses labels, so it is run for each split. The key stands for its settings and inputs.
    Waiting(Opened, Box<Key>),
    /// What the user would have to give for it.
    Lacks(String),
    /// Why it cannot run on these inputs.
    Skipped(String),
}

/// Says what these methods lack.
pub fn lacking(methods: &[&str], inputs: &str) -> String {
    format!("{} {} {inputs}", methods.join(", "), if methods.len() == 1 { "needs" } else { "need" })
}

/// The tables that extractors can ask for.
pub struct Shelf {
    tables: BTreeMap<String, RecordBatch>,
    imports: Imports,
    /// Every column of evidence so far.
    pub found: Vec<Found>,
    /// The names that were asked for and found.
    pub used: BTreeSet<String>,
}

impl Shelf {
    pub fn new(study: &Study, imports: Imports) -> Self {
        let Study { scores, features, .. } = study;
        let mut found: Vec<Found> = scores.iter().flat_map(|batch| Found::all("scores", batch)).collect();
        if let [only] = &mut found[..] {
            only.name = "score".into();
        }
        found.extend(features.iter().flat_map(|batch| Found::all("features", batch)));
        Self { tables: study.tables(), imports, found, used: BTreeSet::new() }
    }

    pub fn take(&mut self, name: &str) -> Option<RecordBatch> {
        self.tables.get(name).cloned().inspect(|_| _ = self.used.insert(name.into()))
    }

    pub fn imports(&self) -> &Imports {
        &self.imports
    }

    /// Runs one method, and shelves its columns, and its tables as `STEP` and `STEP.TABLE`.
    pub fn run(&mut self, method: &Method, seed: u64, job: &Job) -> Result<Outcome> {
        let (outcome, step) = (self.attempt(method, seed, job)?, &method.step.name);
        if let Outcome::Done(_) | Outcome::Waiting(..) = outcome {
            let sources = method.sources();
            let groups = self.found.iter().filter(|f| selects(&sources, &f.name, &f.group)).map(|f| f.group.clone());
            self.used.extend(groups.chain(sources.iter().cloned()));
        }
        let outputs = if let Outcome::Done(outputs) = &outcome { Some(outputs) } else { None };
        let key = |name: &String| if name == FEATURES { step.clone() } else { format!("{step}.{name}") };
        self.tables.extend(outputs.iter().flat_map(|all| &all.0).map(|(name, table)| (key(name), table.clone())));
        self.found.extend(Found::of(method, outputs.map(|all| all.get(FEATURES)).transpose()?));
        Ok(outcome)
    }

    fn attempt(&self, method: &Method, seed: u64, job: &Job) -> Result<Outcome> {
        let (description, step) = (method.description(), &method.step.name);
        let (mut inputs, mut missing) = (Tables::default(), Vec::new());
        for input in &description.inputs {
            let wire = method.wire(&input.name);
            let table = match (&wire, self.imports.get(step)) {
                (Wire::Table(name), Some(files)) if name == "files" => Some(raw_files(files)?),
                (Wire::Table(name), _) => self.tables.get(name).cloned(),
                (Wire::Columns(patterns), _) => table_of(&self.found, patterns)?,
            };
            match table {
                Some(table) => inputs = inputs.with(&input.name, table),
                None if input.required => missing.push(advice(&wire.names().join(" or "), method)),
                None => {}
            }
        }
        // The user's own file is never passed over: a fault in it, or a lack beside it, is an error.
        let is_imported = self.imports.contains_key(step);
        if !missing.is_empty() {
            let missing = missing.join(" and ");
            return if is_imported {
                Err(Error::BadInput(lacking(&[method.name()], &missing)))
            } else {
                Ok(Outcome::Lacks(missing))
            };
        }
        let settings = method.settings();
        let key = job.key("extract").and((&description.name, &settings, seed))?;
        let key = inputs.0.iter().try_fold(key, |key, (name, table)| key.and(name)?.and_table(table))?;
        let open = |host: &Host| method.plugin.open(inputs, &settings, host);
        let outcome = job.stage(&description.name, 0, |_| {
            if description.uses_labels {
                return Ok(Outcome::Waiting(job.with_host(open)?, Box::new(key)));
            }
            let extract = |host: &Host| open(host)?.extract(None, seed, host);
            // An importer is not cached, because it also adds its files to the account of the inputs.
            if description.imports.is_some() { job.with_host(extract) } else { job.unit_of_tables(&key, extract) }
                .map(Outcome::Done)
        });
        match outcome {
            Err(Error::NotApplicable(reason)) if !is_imported => Ok(Outcome::Skipped(reason)),
            outcome => outcome,
        }
    }
}

/// How to supply a missing table.
fn advice(source: &str, method: &Method) -> String {
    match USER_TABLES.iter().find(|(name, _)| *name == source) {
        Some((_, role)) => format!("--{role}"),
        None if source == "files" => format!("--import {}=FILE", method.step.name),
        None if method.step.inputs.values().any(|wire| wire.names().join(" or ") == source) => {
            format!("the output of {source}")
        }
        None => format!("`{source}` from --reference"),
    }
}

fn raw_files(files: &[Source]) -> Result<RecordBatch> {
    let read = |file: &Source| {
        if file.size().map_err(Error::bad_input)? > limits::IN_MEMORY_BYTES {
            return Err(Error::bad_input(format!("{} is too large to be a tool's result", file.name())));
        }
        let mut bytes = Vec::new();
        file.reader().map_err(Error::bad_input)?.read_to_end(&mut bytes).map_err(Error::failed)?;
        Ok(bytes)
    };
    let contents = LargeBinaryArray::from_iter_values(files.iter().map(read).collect::<Result<Vec<_>>>()?);
    table::new([("name", table::of_texts(files.iter().map(Source::name))), ("content", Arc::new(contents))])
}
