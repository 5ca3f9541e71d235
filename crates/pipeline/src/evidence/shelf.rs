//! Runs a recipe's extractors in order, each on the user's tables and on what the earlier ones gave.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::sync::{Arc, Mutex};

use arrow_array::LargeBinaryArray;
use oncoprop_host::Session;
use oncoprop_inputs::{Source, Study, USER_TABLES, limits};
use oncoprop_plugin::{Error, FEATURES, Host, Opened, RecordBatch, Result, Tables, table};
use oncoprop_recipe::Wire;
use oncoprop_tables::column::Origin;

use super::lineage::Lineage;
use super::{Found, lineage_of, selects, table_of};
use crate::runner::{Hashed, Key};
use crate::{Imports, Inputs, Method, Runner, lock};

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

/// The name of one of a method's tables.
pub fn stem(method: &str, table: &str) -> String {
    if table == FEATURES { method.into() } else { format!("{method}.{table}") }
}

/// The tables that extractors can ask for.
#[derive(Default)]
pub struct Shelf {
    tables: BTreeMap<String, Arc<Hashed>>,
    /// The file of each that is a reference table.
    files: BTreeMap<String, String>,
    /// What each of the steps' tables was made from.
    lineages: BTreeMap<String, Lineage>,
    /// Every column of evidence so far.
    pub found: Vec<Found>,
    /// The names that were asked for and found.
    pub used: BTreeSet<String>,
}

/// Other tools' files, and the study whose accounts they join as they are read.
pub struct Importing<'a> {
    files: &'a Imports,
    study: Mutex<&'a mut Study>,
}

impl Inputs {
    pub(crate) fn shelve(&mut self) -> (Shelf, Importing<'_>) {
        let shelf = Shelf::new(&self.study, self.tables.clone());
        (shelf, Importing { files: &self.imports, study: Mutex::new(&mut self.study) })
    }
}

impl Shelf {
    /// With `further` tables besides the study's.
    pub fn new(study: &Study, further: BTreeMap<String, RecordBatch>) -> Self {
        let Study { scores, features, .. } = study;
        let mut found: Vec<Found> =
            scores.iter().flat_map(|batch| Found::all(&Origin::Scores, Lineage::SCORES, batch)).collect();
        if let [only] = &mut found[..] {
            only.name = "score".into();
        }
        found.extend(features.iter().flat_map(|batch| Found::all(&Origin::Features, Lineage::SCORES, batch)));
        let mut shelf = Self { found, ..Self::default() };
        study.tables().into_iter().for_each(|(name, table)| shelf.put(name, table));
        shelf.files.clone_from(&study.reference_files);
        further.into_iter().for_each(|(name, table)| shelf.put(name, table));
        shelf
    }

    /// A table that goes by two names, as the main network does, is still hashed once.
    fn put(&mut self, name: String, table: RecordBatch) {
        let is_same = |own: &&Arc<Hashed>| {
            let mut columns = own.table.columns().iter().zip(table.columns());
            own.table.schema_ref() == table.schema_ref() && columns.all(|(a, b)| Arc::ptr_eq(a, b))
        };
        let shelved = self.tables.values().find(is_same).cloned();
        self.files.remove(&name);
        self.tables.insert(name, shelved.unwrap_or_else(|| Arc::new(Hashed::new(table))));
    }

    pub fn take(&mut self, name: &str) -> Option<Arc<Hashed>> {
        self.tables.get(name).cloned().inspect(|_| _ = self.used.insert(name.into()))
    }

    /// Runs one method, and shelves its columns, and its tables as `STEP` and `STEP.TABLE`.
    pub fn run(
        &mut self,
        runner: &Runner,
        method: &Method,
        importing: Option<&Importing>,
        seed: u64,
    ) -> Result<Outcome> {
        let (outcome, step) = (self.attempt(runner, method, importing, seed)?, &method.step.name);
        if let Outcome::Done(_) | Outcome::Waiting(..) = outcome {
            let sources = method.sources();
            let groups = self
                .found
                .iter()
                .filter(|f| selects(&sources, &f.name, &f.origin))
                .map(|f| f.origin.group().to_owned());
            self.used.extend(groups.chain(sources.iter().cloned()));
        }
        let outputs = if let Outcome::Done(outputs) = &outcome { Some(outputs) } else { None };
        let lineage = self.lineage(method);
        for (name, table) in outputs.iter().flat_map(|all| &all.0) {
            self.lineages.insert(stem(step, name), lineage);
            self.put(stem(step, name), table.clone());
        }
        self.found.extend(Found::of(method, lineage, outputs.map(|all| all.get(FEATURES)).transpose()?));
        Ok(outcome)
    }

    /// That of the inputs that the method finds here.
    fn lineage(&self, method: &Method) -> Lineage {
        let of_input = |input: &str| match method.wire(input) {
            Wire::Table(name) if !self.tables.contains_key(&name) => Lineage::default(),
            Wire::Table(name) => {
                self.lineages.get(&name).copied().unwrap_or_else(|| Lineage::of_table(&name)) | Lineage::of_input(input)
            }
            Wire::Columns(patterns) => lineage_of(&self.found, &patterns),
        };
        let description = method.description();
        let own = if description.imports.is_some() { Lineage::SCORES } else { Lineage::default() };
        description.inputs.iter().fold(own, |all, input| all | of_input(&input.name))
    }

    fn attempt(&self, runner: &Runner, method: &Method, importing: Option<&Importing>, seed: u64) -> Result<Outcome> {
        let (description, step) = (method.description(), &method.step.name);
        let (mut inputs, mut missing) = (Vec::new(), Vec::new());
        let (files, own) = (importing.and_then(|all| all.files.get(step)), |table| Arc::new(Hashed::new(table)));
        for input in &description.inputs {
            let wire = method.wire(&input.name);
            let table = match (&wire, files) {
                (Wire::Table(name), Some(files)) if name == "files" => Some(own(raw_files(files)?)),
                (Wire::Table(name), _) => self.tables.get(name).cloned(),
                (Wire::Columns(patterns), _) => table_of(&self.found, patterns)?.map(own),
            };
            match table {
                Some(table) => inputs.push((&input.name, table)),
                None if input.required => missing.push(advice(&wire.names().join(" or "), method)),
                None => {}
            }
        }
        // The user's own file is never passed over: a fault in it, or a lack beside it, is an error.
        let is_imported = files.is_some();
        if !missing.is_empty() {
            let missing = missing.join(" and ");
            return if is_imported {
                Err(Error::BadInput(lacking(&[method.name()], &missing)))
            } else {
                Ok(Outcome::Lacks(missing))
            };
        }
        let settings = method.settings();
        let key = || {
            let key = Key::new("extract").and((&description.name, &settings, seed))?;
            inputs.iter().try_fold(key, |key, (name, table)| key.and(name)?.and_table(table))
        };
        let tables = Tables(inputs.iter().map(|(name, input)| (name.to_string(), input.table.clone())).collect());
        let open = |host: &Host| method.plugin.open(tables, &settings, host);
        let outcome = runner.stage(&description.name, 0, |_| {
            let resolve_genes = &|file: &str, table| match importing {
                Some(Importing { study, .. }) => lock(study).resolve_table(&table, file).map_err(Error::bad_input),
                None => Ok(table),
            };
            let warn = |message: &str| runner.note(message);
            let session = Session { resolve_genes, ..runner.session(&warn) };
            if description.uses_labels {
                return Ok(Outcome::Waiting(open(&session.host())?, Box::new(key()?)));
            }
            let extract = |host: &Host| open(host)?.extract(None, seed, host);
            // An importer is not cached, because it also adds its files to the account of the inputs.
            if description.imports.is_some() {
                extract(&session.host())
            } else {
                runner.unit_of_tables(&key()?, extract)
            }
            .map(Outcome::Done)
        });
        match outcome {
            Err(Error::NotApplicable(reason)) if !is_imported => Ok(Outcome::Skipped(reason)),
            Err(Error::BadInput(fault)) => Err(Error::BadInput(self.with_files(fault, method))),
            outcome => outcome,
        }
    }

    /// Only a plugin checks a reference table's columns, and it knows the table only by the name of its input.
    fn with_files(&self, fault: String, method: &Method) -> String {
        let files = method.description().inputs.iter().filter_map(|input| match method.wire(&input.name) {
            Wire::Table(table) => Some(format!("`{}` is {}", input.name, self.files.get(&table)?)),
            Wire::Columns(_) => None,
        });
        let files = Vec::from_iter(files).join(", ");
        if files.is_empty() { fault } else { format!("{fault} ({files})") }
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
