//! From stored files to a study.

use std::io::Write;

use oncoprop_base::{Error, Result};
use oncoprop_data::{Needs, Supply, Taken};
use oncoprop_inputs::Source;
use oncoprop_pipeline::{Given, Inputs, Runner};
use oncoprop_proto::{IMPORT_ROLE, InputFile, MODEL_ROLE, Run, RunSpec};
use oncoprop_report::folder::{LABEL_AWARE, MODELS};
use tempfile::{SpooledData, SpooledTempFile};
use tokio_stream::StreamExt;

use super::Worker;
use crate::records;

/// Larger files wait in an unnamed temporary file. Smaller ones would use up file descriptors.
const IN_MEMORY_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct Read {
    pub inputs: Inputs,
    pub models: Vec<Source>,
    /// The pulled data among the inputs.
    pub taken: Vec<Taken>,
}

pub fn given(spec: &RunSpec) -> Given {
    Given {
        roles: spec.inputs.iter().filter_map(|file| file.role.parse().ok()).collect(),
        imported: spec.inputs.iter().filter(|file| file.role == IMPORT_ROLE).map(|file| file.method.clone()).collect(),
    }
}

impl Worker {
    /// Reads the spec's inputs, with what else the run `needs` from the pulled data.
    pub(super) fn read(&self, runner: &Runner, spec: &RunSpec, needs: Option<Needs>) -> Result<Read> {
        runner.stage("reading", 0, |_| {
            let (mut sources, mut read) = (Vec::new(), Read::default());
            for InputFile { role, name, method, file_id } in &spec.inputs {
                let held = self.files.get(file_id).into_iter().flatten().find(|source| source.name() == name);
                let source = held.cloned().map_or_else(|| self.fetch(&records::file(file_id), name), Ok)?;
                match role.as_str() {
                    IMPORT_ROLE => read.inputs.imports.entry(method.clone()).or_default().push(source),
                    MODEL_ROLE => read.models.push(source),
                    role => sources.push((role.parse().map_err(Error::bad_input)?, source)),
                }
            }
            let given = spec.read.clone().unwrap_or_default();
            let cache = self.data.as_ref().filter(|_| needs.is_some() && !given.no_data);
            let options = given.resolve().map_err(|status| Error::bad_input(status.message()))?;
            let (study, supply) = Supply::read(cache, &needs.unwrap_or_default(), sources, options)?;
            supply.notes().for_each(|note| runner.note(&note));
            (read.inputs.study, read.taken) = (study, supply.taken);
            Ok(read)
        })
    }

    /// The saved models of a ranking in the store.
    pub(super) fn models_of(&self, id: &str) -> Result<Vec<Source>> {
        let ended = self.runtime.block_on(records::read::<Run>(&self.store, &records::ended(id)));
        let files = ended.map_err(|status| Error::failed(status.message()))?.unwrap_or_default().files;
        let is_model = |name: &str| name.strip_prefix(MODELS).is_some_and(|rest| !rest.contains('/'));
        let models = files.iter().filter(|name| is_model(name) || *name == LABEL_AWARE);
        models.map(|name| self.fetch(&records::result(id, name), name)).collect()
    }

    /// Copies a stored object here, to be read under `name`.
    fn fetch(&self, stored: &str, name: &str) -> Result<Source> {
        let mut spool = SpooledTempFile::new(IN_MEMORY_BYTES);
        self.runtime.block_on(async {
            let stream = self.store.stream(stored).await.map_err(Error::failed)?;
            let mut stream = stream.ok_or_else(|| Error::failed(format!("{name} is no longer in the store")))?;
            while let Some(bytes) = stream.next().await {
                let written = spool.write_all(&bytes.map_err(Error::failed)?);
                written
                    .map_err(|error| Error::failed(format!("cannot copy {name} to the temporary folder: {error}")))?;
            }
            Ok::<_, Error>(())
        })?;
        Ok(match spool.into_inner() {
            SpooledData::InMemory(bytes) => Source::from_bytes(name, bytes.into_inner()),
            SpooledData::OnDisk(file) => Source::from_file(name, file),
        })
    }
}
