//! What the manifest and the page say of how a run was made.

use std::collections::{BTreeMap, BTreeSet};

use oncoprop_host::Entry;
use oncoprop_inputs::Study;
use oncoprop_plugin::{Description, Result, Value, json};
use oncoprop_report::{CHECK_NOTE, Command, Folder, Request, match_rates};

use crate::scorer::learned::Fitted;
use crate::{Inputs, Learned, Method, Plan, Runner, lock};

impl Plan {
    /// Ends the folder with its manifest. `own` is an object with the scorer's keys.
    pub(crate) fn put_manifest(
        &self,
        runner: &Runner,
        folder: &mut Folder,
        inputs: &Inputs,
        request: &Request,
        own: Value,
    ) -> Result<()> {
        let plugin = |entry: &Entry| {
            let description = entry.handle.description();
            (description.name.clone(), json!({ "version": description.version, "library": entry.library_name() }))
        };
        let method = |method: &Method| {
            let settings = method.description().complete(&method.settings())?;
            Ok((method.name().to_owned(), json!({ "plugin": method.description().name, "settings": settings })))
        };
        let plan = json!({
            "recipe": self.recipe,
            "seed": self.seed,
            "plugins": runner.registry.entries().map(plugin).collect::<BTreeMap<_, _>>(),
            "methods": self.methods.iter().map(method).collect::<Result<BTreeMap<_, _>>>()?,
        });
        let journal = json!(*lock(&runner.journal));
        folder.put_manifest(&inputs.study, &inputs.imports, request, [plan, journal, own])
    }

    /// The command, with a note on the libraries that the methods and the `others` came from.
    pub(crate) fn command(&self, runner: &Runner, command: &Command, others: &[&Description]) -> Command {
        let used: Vec<_> = self.methods.iter().map(Method::description).chain(others.iter().copied()).collect();
        let entries = runner.registry.entries().filter(|entry| used.contains(&entry.handle.description()));
        let libraries: BTreeSet<String> = entries.filter_map(Entry::library_name).collect();
        let mut command = command.clone();
        if !libraries.is_empty() {
            let libraries = Vec::from_iter(libraries).join(", ");
            command.notes.push(format!("Plugins came from {libraries}; add --plugin-dir if these are your own."));
        }
        command
    }
}

/// The notes for the page, on which the inputs' match rates and checks have tables of their own.
pub fn notes(runner: &Runner, study: &Study) -> Vec<String> {
    let rates = match_rates(study);
    let is_elsewhere = |note: &String| rates.contains(note) || note.starts_with(CHECK_NOTE);
    lock(&runner.journal).notes.iter().filter(|note| !is_elsewhere(note)).cloned().collect()
}

pub fn of_learned(run: &Learned) -> Value {
    json!({
        "genes": run.known.len(),
        "positives": run.positives(),
        "shares": shares(run),
        "chosen": run.fitted.iter().map(|model| (&model.learner.name, chosen(model))).collect::<BTreeMap<_, _>>(),
    })
}

/// Each stacked classifier's mean share of the weight.
fn shares(run: &Learned) -> BTreeMap<&str, f64> {
    let blends: Vec<_> = run.verdicts.votes.iter().filter_map(|vote| vote.rule.blend()).collect();
    let mean = |place: usize| blends.iter().map(|blend| blend.shares[place]).sum::<f64>() / blends.len() as f64;
    run.voters().enumerate().filter(|_| !blends.is_empty()).map(|(i, model)| (&*model.learner.name, mean(i))).collect()
}

/// Each choice that tuning made, with the fits in which it made it.
fn chosen(model: &Fitted) -> Vec<Value> {
    let mut fits: BTreeMap<(usize, usize), Vec<usize>> = BTreeMap::new();
    model
        .fits
        .iter()
        .enumerate()
        .for_each(|(index, fit)| fits.entry((fit.view, fit.trial.point)).or_default().push(index));
    let entry = |((view, point), fits): ((usize, usize), Vec<usize>)| json!({ "settings": model.learner.tuner.grid[point], "embedding": model.views[view].settings, "fits": fits });
    fits.into_iter().map(entry).collect()
}
