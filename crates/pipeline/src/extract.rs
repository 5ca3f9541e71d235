//! Runs one method alone.

use std::collections::{BTreeSet, HashSet};

use oncoprop_host::Registry;
use oncoprop_inputs::Study;
use oncoprop_plugin::{Error, FEATURES, FeatureKind, Labels, Opened, Result, Settings, Tables};
use oncoprop_recipe::{Recipe, Step};
use oncoprop_report::{checks_table, describe_inputs};
use oncoprop_selection::table::NAME as ATLAS;

use crate::evidence::genes_of;
use crate::evidence::shelf::{Outcome, lacking};
use crate::{Given, Inputs, LoadedAtlas, Method, Runner};

pub struct Extraction {
    /// The name that the user asked for.
    asked: String,
    /// The steps of the recipe whose output the method takes, then its own.
    methods: Vec<Method>,
    /// The tables that it can use, if the user has not given them.
    pub wants: BTreeSet<String>,
    /// How to read those of them that are reference tables.
    pub references: Vec<oncoprop_plugin::Reference>,
}

impl Extraction {
    /// `recipe` says where the method's inputs come from, and `settings` go over those of its step.
    pub fn new(recipe: Recipe, name: &str, settings: Settings, registry: &Registry, given: &Given) -> Result<Self> {
        let mut steps = recipe.extractor;
        let place = steps.iter().position(|step| step.name == name || step.plugin() == name);
        let mut own = place.map_or_else(|| Step::new(name), |place| steps.remove(place));
        own.settings.0.extend(settings.0);
        steps.retain(|step| own.inputs.values().any(|wire| wire.names().contains(&step.name)));
        steps.push(own);
        let methods = Method::resolve(&steps, &given.imported, registry)?;
        let mut wants = given.wanted_by(&methods);
        let references = crate::references::asked_by(&methods, &wants)?;
        if wants.contains(ATLAS) {
            // Pulled proteins must not quietly take the place of the atlas's.
            wants.remove("proteins");
        }
        Ok(Self { asked: name.into(), references, wants, methods })
    }

    /// Whether it takes [`Inputs::atlas`], as in a `drivers` run.
    pub fn uses_atlas(&self) -> bool {
        self.wants.contains(ATLAS)
    }

    /// The method's tables, `features` first, then the input rows that were `excluded`, the `checks` and any `patients`.
    pub fn run(&self, runner: &Runner, mut inputs: Inputs, seed: u64) -> Result<Tables> {
        let Some((method, earlier)) = self.methods.split_last() else { return Err(Error::failed("no method to run")) };
        // Counting the mutations of a few patients is still of use.
        if method.description().features.iter().any(|feature| feature.kind == FeatureKind::PValue) {
            inputs.study.require_patients().map_err(Error::bad_input)?;
        }
        if self.uses_atlas() {
            let (atlas, cohort) = LoadedAtlas::of_run(runner, &mut inputs)?;
            let left_out = atlas.left_out(cohort.as_deref(), &[], false)?;
            if !left_out.is_empty() {
                runner
                    .note(&format!("Left out of the atlas, so that no patient counts twice: {}.", left_out.join(", ")));
            }
            inputs.tables.extend(cohort.map(|_| atlas.table(&atlas.view(&left_out))).transpose()?.flatten());
        }
        let (mut shelf, importing) = inputs.shelve();
        for needed in earlier.iter().filter(|earlier| method.sources().contains(&earlier.step.name)) {
            match shelf.run(runner, needed, Some(&importing), seed)? {
                Outcome::Lacks(inputs) => runner.note(&lacking(&[needed.name()], &inputs)),
                Outcome::Skipped(reason) => runner.note(&reason),
                Outcome::Done(_) | Outcome::Waiting(..) => {}
            }
        }
        if method.name() != self.asked {
            runner.note(&format!(
                "{0} can only be imported (--import {0}=FILE); {1} stands in.",
                self.asked,
                method.name()
            ));
        }
        let mut tables = match shelf.run(runner, method, Some(&importing), seed)? {
            Outcome::Done(tables) => tables,
            Outcome::Lacks(inputs) => return Err(Error::BadInput(lacking(&[method.name()], &inputs))),
            Outcome::Skipped(reason) => return Err(Error::BadInput(reason)),
            Outcome::Waiting(opened, _) => {
                let sources: Vec<_> = method.sources().iter().filter_map(|source| shelf.take(source)).collect();
                let genes = genes_of(sources.iter().map(|source| &source.table));
                with_all_labels(runner, &opened, &inputs.study, &genes, seed)?
            }
        };
        describe_inputs(&inputs.study).iter().for_each(|line| runner.note(line));
        tables.0.sort_by_key(|(name, _)| name != FEATURES);
        let study = &inputs.study;
        let accounts = [
            ("checks", Some(checks_table(&study.findings())?)),
            ("patients", study.patients.clone()),
            ("unmatched", study.unmatched.clone()),
        ];
        tables = tables.with("excluded", inputs.study.excluded());
        for (name, table) in accounts {
            // A method's own table keeps its name.
            if let Some(table) = table.filter(|_| tables.get(name).is_err()) {
                tables = tables.with(name, table);
            }
        }
        Ok(tables)
    }
}

fn with_all_labels(runner: &Runner, opened: &Opened, study: &Study, genes: &[String], seed: u64) -> Result<Tables> {
    let known = study.labels.as_ref();
    let known = known.ok_or_else(|| Error::bad_input(format!("{} needs --labels", opened.description().name)))?;
    runner.note("The known drivers' own values come from their labels, so do not train on this table.");
    let known: HashSet<&String> = known.iter().collect();
    let labels = Labels::new(genes.iter().map(|gene| (gene.as_str(), known.contains(gene).then_some(true))));
    runner.with_host(|host| opened.extract(Some(&labels), seed, host))
}
