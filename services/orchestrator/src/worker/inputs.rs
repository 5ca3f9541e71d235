//! From stored files to a study.

use std::io::Read as _;
use std::sync::Arc;

use oncoprop_atlas::Atlas;
use oncoprop_base::{Error, Result};
use oncoprop_data::{Needs, Supply, Taken};
use oncoprop_inputs::{DriverLists, Options, Role, Source};
use oncoprop_pipeline::saved::Application;
use oncoprop_pipeline::{Given, Inputs, LoadedAtlas, Runner};
use oncoprop_proto::run_spec::Task;
use oncoprop_proto::{ATLAS_ROLE, IMPORT_ROLE, InputFile, MODEL_ROLE, ReadOptions, RunSpec};

use super::Worker;
use crate::records;

#[derive(Default)]
pub struct Read {
    pub inputs: Inputs,
    /// The pulled data among the inputs.
    pub taken: Vec<Taken>,
}

pub fn given(spec: &RunSpec) -> Given {
    let wants_none = matches!(&spec.task, Some(Task::Rank(task)) if task.no_atlas);
    let ReadOptions { tumour_types, tier, by, .. } = spec.read.clone().unwrap_or_default();
    Given {
        chooses_atlas: wants_none || spec.inputs.iter().any(|file| file.role == ATLAS_ROLE),
        tumour_types,
        has_tier: tier.is_some(),
        has_groups: by.is_some(),
        roles: spec.inputs.iter().filter_map(|file| file.role.parse().ok()).collect(),
        imported: spec.inputs.iter().filter(|file| file.role == IMPORT_ROLE).map(|file| file.method.clone()).collect(),
    }
}

impl Worker {
    /// Reads the spec's inputs, with what else the run `needs` from the pulled data.
    pub(super) fn read(&self, runner: &Runner, spec: &RunSpec, needs: Option<Needs>) -> Result<Read> {
        self.read_with(runner, spec, needs, None)
    }

    /// As [`Self::read`]. The `atlas` gives the genes' symbols, unless the user does.
    pub(super) fn read_with(
        &self,
        runner: &Runner,
        spec: &RunSpec,
        needs: Option<Needs>,
        atlas: Option<&Atlas>,
    ) -> Result<Read> {
        self.read_all(runner, spec, needs, atlas, None)
    }

    /// Reads the spec's inputs, with whatever else the saved models bring along. Pulled data has no part in it.
    pub(super) fn read_for(&self, runner: &Runner, spec: &RunSpec, application: &Application) -> Result<Inputs> {
        Ok(self.read_all(runner, spec, None, None, Some(application))?.inputs)
    }

    fn read_all(
        &self,
        runner: &Runner,
        spec: &RunSpec,
        needs: Option<Needs>,
        atlas: Option<&Atlas>,
        application: Option<&Application>,
    ) -> Result<Read> {
        runner.stage("reading", 0, |_| {
            let (mut sources, mut read) = (Vec::new(), Read::default());
            for file @ InputFile { role, method, .. } in &spec.inputs {
                match role.as_str() {
                    ATLAS_ROLE | MODEL_ROLE => {}
                    IMPORT_ROLE => read.inputs.imports.entry(method.clone()).or_default().push(self.source(file)?),
                    role => sources.push((role.parse().map_err(Error::bad_input)?, self.source(file)?)),
                }
            }
            let given = spec.read.clone().unwrap_or_default();
            let cache = self.data.as_ref().filter(|_| needs.is_some() && !given.no_data);
            let mut options = given.resolve().map_err(|status| Error::bad_input(status.message()))?;
            // A new atlas owes nothing to the old one.
            if sources.iter().any(|(role, _)| *role == Role::Mutations)
                && !matches!(spec.task, Some(Task::BuildAtlas(_)))
            {
                options.drivers =
                    atlas.map_or_else(|| Atlas::built_in().map(|own| own.drivers), |own| Ok(own.drivers.clone()))?;
                options.driver_lists = if atlas.is_some() { DriverLists::Always } else { DriverLists::WithoutLabels };
            }
            if let Some(application) = application {
                application.supply(&mut sources, &mut options)?;
            }
            let study = || {
                let symbols = |atlas: &Atlas| atlas.symbols().map(|own| Arc::new(own.unwrap_or_default()));
                let built_in = Atlas::built_in()?;
                let human = symbols(&built_in)?;
                let own =
                    |atlas: &Atlas| if atlas.about == built_in.about { Ok(human.clone()) } else { symbols(atlas) };
                let options =
                    Options { fallback_symbols: atlas.map(own).transpose()?, human_symbols: Some(human), ..options };
                Supply::read(cache, &needs.unwrap_or_default(), sources, options)
            };
            // A check needs only the atlas's symbols and drivers.
            let whole = atlas.filter(|_| !matches!(spec.task, Some(Task::Check(_))));
            let (study, loaded) = rayon::join(study, || whole.map(LoadedAtlas::of).transpose());
            read.inputs.atlas = loaded?;
            let (study, supply) = study?;
            supply.notes().for_each(|note| runner.note(&note));
            (read.inputs.study, read.taken) = (study, supply.taken);
            Ok(read)
        })
    }

    /// The spec's own atlas, or else the built-in one.
    pub(super) fn atlas(&self, spec: &RunSpec) -> Result<Atlas> {
        let Some(file) = spec.inputs.iter().find(|file| file.role == ATLAS_ROLE) else { return Atlas::built_in() };
        let (reader, mut bytes) = (self.source(file)?.reader().map_err(Error::bad_input)?, Vec::new());
        // What is cut short here is refused as damaged.
        let read = reader.take(records::ATLAS_BYTES).read_to_end(&mut bytes);
        read.map_err(|error| Error::bad_input(format!("{} cannot be read: {error}", file.name)))?;
        Atlas::read(&file.name, &bytes)
    }

    pub(super) fn source(&self, file: &InputFile) -> Result<Source> {
        self.at_hand(file).cloned().ok_or_else(|| Error::failed(format!("{} has not been fetched", file.name)))
    }
}
