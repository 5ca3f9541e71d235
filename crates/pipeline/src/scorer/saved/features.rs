//! Computes the saved models' features from new inputs, by the run's own recipe.

use std::collections::BTreeSet;

use oncoprop_inputs::{Options, Role, Source, gives_table};
use oncoprop_plugin::{Error, RecordBatch, Reference, Result};
use oncoprop_recipe::Recipe;
use oncoprop_report::describe_inputs;
use oncoprop_report::folder::{BUNDLE, MODEL_INPUTS};
use oncoprop_tables::column::{Kind, Origin};

use super::check::{has_version, not_whole};
use super::{Bundle, Models};
use crate::evidence::features::Features;
use crate::evidence::{Evidence, Found};
use crate::scorer::conversion::Conversion;
use crate::scorer::learned::fill_label_aware;
use crate::shard::Share;
use crate::{Extracted, Given, Inputs, Method, Runner};

/// The name under which the HGNC table is among the saved inputs.
pub const SYMBOLS: &str = "hgnc_complete_set";

/// Saved models with their recipe's plugins, which have been found fit for the user's inputs.
pub struct Application<'a> {
    models: &'a Models,
    bundle: &'a Bundle,
    recipe: Recipe,
    methods: Vec<Method>,
    /// How to read the reference tables that the methods ask for.
    references: Vec<Reference>,
}

impl Models {
    pub fn application(&self, runner: &Runner, given: &Given) -> Result<Application<'_>> {
        let bundle = self.bundle.as_ref().ok_or_else(|| {
            Error::bad_input(format!(
                "these models came without {BUNDLE}, so they cannot compute their features. Give a table of those with \
                 --features alone, or rank again."
            ))
        })?;
        bundle.check(given)?;
        let recipe = Recipe::parse(&bundle.recipe_name, &bundle.recipe)?;
        let methods = Method::resolve(&recipe.steps(bundle.count(Role::Network))?, &bundle.imported, runner.registry)?;
        for method in &methods {
            let then = bundle.steps.get(&method.step.name).map_or("", |[_, version]| version);
            has_version(method.description(), then).map_err(|error| error.within("the run cannot be applied"))?;
        }
        // Whichever reference tables the run lacked, its models know nothing of.
        let saved: BTreeSet<String> = bundle.inputs.iter().cloned().collect();
        let references = crate::references::asked_by(&methods, &saved)?;
        Ok(Application { models: self, bundle, recipe, methods, references })
    }
}

impl Application<'_> {
    /// Adds the run's networks, reference tables and symbols, wherever the user's `sources` have none in their place.
    pub fn supply(&self, sources: &mut Vec<(Role, Source)>, options: &mut Options) -> Result<()> {
        let mut supplied = Vec::new();
        let has = |role| sources.iter().any(|(own, _)| *own == role);
        for name in &self.bundle.inputs {
            let file = self.models.inputs.iter().find(|file| file.stem() == name);
            let file =
                file.ok_or_else(|| not_whole(Error::bad_input(format!("{MODEL_INPUTS}{name}.parquet is missing"))))?;
            let role = match name.as_str() {
                "functional_network" => Role::FunctionalNetwork,
                _ if oncoprop_inputs::is_reference_name(name) => Role::Reference,
                _ => Role::Network,
            };
            let is_replaced = match role {
                Role::Reference if name == SYMBOLS && (options.no_symbols || has(Role::Symbols)) => true,
                Role::Reference => sources.iter().any(|own| own.0 == role && gives_table(own.1.name(), file.name())),
                _ => has(role),
            };
            supplied.extend((!is_replaced).then(|| (role, file.clone())));
        }
        options.standard.extend(supplied.iter().map(|(_, file)| file.name().to_owned()));
        options.references.extend(self.references.iter().cloned());
        // The run had labels, and so its checks did without any list of drivers.
        options.driver_lists = oncoprop_inputs::DriverLists::Never;
        sources.splice(..0, supplied);
        Ok(())
    }

    /// Gives `gene`, `rank`, `score` and a column for each model.
    pub fn score(&self, runner: &Runner, mut inputs: Inputs) -> Result<RecordBatch> {
        let Self { models: Models { voters, .. }, bundle, recipe, methods, .. } = self;
        let study = &mut inputs.study;
        study.require_patients().map_err(Error::bad_input)?;
        if study.labels.is_some() {
            runner.note("The models keep the known drivers that they were trained on, so --labels changes nothing.");
        }
        let spelled = |genes: &Vec<String>| Vec::from_iter(genes.iter().map(|gene| study.spelling(gene).to_owned()));
        let (known, genes) = (spelled(&bundle.known), bundle.genes.as_ref().map(spelled));
        study.genes = genes;

        let mut extracted = Extracted::of(runner, methods, &mut inputs, bundle.seed)?;
        let Features { mut evidence, .. } = Features::of(runner, recipe, &inputs.study, &mut extracted)?;
        methods.iter().try_for_each(|method| runs_as_before(&method.step.name, &extracted, bundle))?;
        describe_inputs(&inputs.study).iter().for_each(|line| runner.note(line));
        let wanted = voters.columns().map(|column| find(column, &evidence)).collect::<Result<BTreeSet<_>>>()?;
        let now = p_values(&extracted.shelf.found);
        if BTreeSet::from_iter(&now) != BTreeSet::from_iter(&bundle.p_values) {
            let [then, now] =
                [&bundle.p_values, &now].map(|all| if all.is_empty() { "none".into() } else { all.join(", ") });
            return Err(Error::bad_input(format!(
                "the columns of P-values were {then} in the run, and are {now} here; give the same kind of scores, or see \
                 --score-kind"
            )));
        }
        extracted.waiting.retain(|(method, ..)| wanted.iter().any(|&i| evidence.columns[i].is_from(method)));

        let (mut splits, known) = (voters.splits(&inputs.study, &evidence, true)?, evidence.flags(&known));
        if splits.len() != bundle.split_seeds.len() {
            return Err(not_whole(Error::bad_input(format!("{BUNDLE} is not from the same run as the models"))));
        }
        for (split, &seed) in splits.iter_mut().zip(&bundle.split_seeds) {
            split.training.labels = split.training.rows.iter().map(|&row| known[row as usize]).collect();
            (split.training.seed, split.is_repeat) = (seed, bundle.repeats);
        }
        fill_label_aware(runner, &Share::default(), &extracted, &splits, &mut evidence)?;
        voters.score(runner, &evidence, &splits, None)
    }
}

/// A skipped step leaves an empty column, which a model takes for a lack of evidence. And summaries pool whichever ran.
fn runs_as_before(step: &str, extracted: &Extracted, bundle: &Bundle) -> Result<()> {
    let now = extracted.skipped.iter().find(|(method, _)| method.step.name == step);
    let problem = match (now, bundle.skipped.contains(step)) {
        (Some((_, why)), false) => format!("the run had `{step}`, which these inputs do not give ({why}). Mend that"),
        (None, true) => {
            format!("the run lacked `{step}`, which these inputs give. Leave out what the run did not have")
        }
        _ => return Ok(()),
    };
    Err(Error::bad_input(format!("{problem}, or rank this cohort anew.")))
}

/// The user's own columns that hold P-values.
pub fn p_values(found: &[Found]) -> Vec<String> {
    let given = found.iter().filter(|found| matches!(found.origin, Origin::Scores | Origin::Features));
    given.filter(|found| found.kind == Kind::PValue).map(|found| found.name.clone()).collect()
}

/// The position of a model's column.
fn find(Conversion { name, .. }: &Conversion, evidence: &Evidence) -> Result<usize> {
    evidence.columns.iter().position(|column| column.name == *name).ok_or_else(|| {
        Error::bad_input(format!(
            "the model needs the column `{name}`, which these inputs do not give; --scores and --features must have the \
             columns that they had in the run, under the same names"
        ))
    })
}
