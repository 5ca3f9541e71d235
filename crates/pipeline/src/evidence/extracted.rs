//! What a recipe's steps give without labels.

use std::collections::BTreeMap;

use oncoprop_inputs::Study;
use oncoprop_plugin::{Content, Opened, RecordBatch, Result, Tables, table};
use oncoprop_report::Folder;

use super::shelf::{Importing, Outcome, Shelf, lacking, stem};
use crate::runner::Key;
use crate::{Inputs, Method, Runner};

pub struct Extracted<'a> {
    /// The tables of each label-free method that ran.
    pub outputs: Vec<(&'a Method, Tables)>,
    /// Each method that did not run, with the reason in words.
    pub skipped: Vec<(&'a Method, String)>,
    /// The methods that use labels, with the keys of their settings and inputs.
    pub(crate) waiting: Vec<(&'a Method, Opened, Key)>,
    pub(crate) shelf: Shelf,
}

impl<'a> Extracted<'a> {
    /// Runs the methods in order. Imported files join the study's accounts; its tables do not change.
    pub fn of(runner: &Runner, methods: &'a [Method], inputs: &mut Inputs, seed: u64) -> Result<Self> {
        let (shelf, importing) = inputs.shelve();
        Self::run(runner, methods, shelf, Some(&importing), seed)
    }

    /// As [`Self::of`], with nothing to import. `further` is as [`Inputs::tables`].
    pub fn of_study(
        runner: &Runner,
        methods: &'a [Method],
        study: &Study,
        further: BTreeMap<String, RecordBatch>,
        seed: u64,
    ) -> Result<Self> {
        Self::run(runner, methods, Shelf::new(study, further), None, seed)
    }

    fn run(
        runner: &Runner,
        methods: &'a [Method],
        shelf: Shelf,
        importing: Option<&Importing>,
        seed: u64,
    ) -> Result<Self> {
        let mut all = Self { outputs: Vec::new(), skipped: Vec::new(), waiting: Vec::new(), shelf };
        let mut lacks = BTreeMap::<String, Vec<&str>>::new();
        for method in methods {
            let is_noted = !method.step.optional;
            match all.shelf.run(runner, method, importing, seed)? {
                Outcome::Done(tables) => all.outputs.push((method, tables)),
                Outcome::Waiting(opened, key) => all.waiting.push((method, opened, *key)),
                Outcome::Lacks(inputs) => {
                    all.skipped.push((method, lacking(&[method.name()], &inputs)));
                    if is_noted {
                        lacks.entry(inputs).or_default().push(method.name());
                    }
                }
                Outcome::Skipped(reason) => {
                    if is_noted {
                        runner.note(&format!("Skipped: {reason}"));
                    }
                    all.skipped.push((method, reason));
                }
            }
        }
        lacks.iter().for_each(|(inputs, methods)| runner.note(&format!("Skipped: {}", lacking(methods, inputs))));
        Ok(all)
    }

    /// The tables of the step of this name, if it ran.
    pub fn of_step(&self, step: &str) -> Option<&Tables> {
        self.outputs.iter().find(|(method, _)| method.step.name == step).map(|(_, tables)| tables)
    }

    /// Each method that left tumours out, with a table of their `patient`s.
    pub fn set_aside(&self) -> Vec<(&str, &RecordBatch)> {
        let all = self.outputs.iter().flat_map(|(method, tables)| {
            let outputs = method.description().outputs.iter().filter(|own| own.holds == Some(Content::TumoursSetAside));
            outputs.filter_map(|output| Some((method.name(), tables.find(&output.name)?)))
        });
        all.filter(|(_, tumours)| table::texts(tumours, "patient").is_ok()).collect()
    }

    /// Writes every table to `methods/`.
    pub fn put(&self, folder: &mut Folder) -> Result<()> {
        for (method, tables) in &self.outputs {
            for (name, table) in &tables.0 {
                folder.put_table(&format!("methods/{}.tsv", stem(method.name(), name)), table)?;
            }
        }
        Ok(())
    }
}
