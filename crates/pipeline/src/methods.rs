//! A recipe's steps, each with the plugin that will do it.

use std::collections::BTreeSet;

use oncoprop_host::Registry;
use oncoprop_plugin::{Description, Error, ExtractorHandle, Handle, Result, Settings};
use oncoprop_recipe::{Step, Wire};

/// A step of the recipe, with the plugin that will do it.
pub struct Method {
    pub step: Step,
    /// For a method that can only be imported and was not, its importer.
    pub plugin: ExtractorHandle,
    /// Whether another step has the same plugin.
    shares_plugin: bool,
}

impl Method {
    /// Finds each step's plugin and checks its settings. `imported` are the methods that the user gave files for.
    pub fn resolve(steps: &[Step], imported: &BTreeSet<String>, registry: &Registry) -> Result<Vec<Self>> {
        let importer = |method: &str| {
            registry.entries().find_map(|entry| match &entry.handle {
                Handle::Extractor(plugin) if plugin.description().imports.as_deref() == Some(method) => Some(plugin),
                _ => None,
            })
        };
        for method in imported {
            let steps: Vec<&str> =
                steps.iter().map(|step| step.name.as_str()).filter(|name| importer(name).is_some()).collect();
            if !steps.contains(&method.as_str()) {
                let known = if steps.is_empty() { "none".into() } else { steps.join(", ") };
                return Err(Error::bad_input(format!(
                    "--import {method} has no place here; what can be imported: {known}"
                )));
            }
        }
        let resolve = |step: &Step| {
            let plugin = match (registry.extractor(step.plugin()), importer(&step.name)) {
                (_, Some(importer)) if imported.contains(&step.name) => importer,
                (Err(_), Some(importer)) if step.plugin.is_none() => importer,
                (native, _) => native?,
            };
            let method = Self {
                step: step.clone(),
                plugin: plugin.clone(),
                shares_plugin: steps.iter().filter(|other| other.plugin() == step.plugin()).count() > 1,
            };
            registry.complete(method.description(), &method.settings()).map(|_| method)
        };
        steps.iter().map(resolve).collect()
    }

    pub fn description(&self) -> &Description {
        self.plugin.description()
    }

    /// A stand-in's results go under its own name, never under that of the method that it replaces.
    pub fn name(&self) -> &str {
        if self.description().imports.is_some() || self.shares_plugin { &self.step.name } else { self.step.plugin() }
    }

    /// The step's settings are meant for the native method, so an importer takes only those that it knows.
    pub fn settings(&self) -> Settings {
        let mut settings = self.step.settings.clone();
        if self.description().imports.is_some() {
            settings.0.retain(|name, _| self.description().parameters.iter().any(|parameter| parameter.name == *name));
        }
        settings
    }

    /// Where an input comes from.
    pub fn wire(&self, input: &str) -> Wire {
        self.step.inputs.get(input).cloned().unwrap_or_else(|| Wire::Table(input.into()))
    }

    /// The tables, steps and columns that its inputs come from.
    pub fn sources(&self) -> Vec<String> {
        self.description().inputs.iter().flat_map(|input| self.wire(&input.name).names().to_vec()).collect()
    }
}
