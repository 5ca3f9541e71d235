//! Copies a run's files from the store, and checks them on the way.

use std::io::Write;

use oncoprop_base::{Error, Result};
use oncoprop_inputs::Source;
use oncoprop_pipeline::Progress;
use oncoprop_proto::{InputFile, Run, RunSpec};
use oncoprop_report::folder::{MANIFEST, is_model};
use oncoprop_store::Pieces;
use tempfile::{SpooledData, SpooledTempFile};
use tonic::Status;

use super::Worker;
use crate::records::{self, from_store};

/// Larger files wait in an unnamed temporary file. Smaller ones would use up file descriptors.
const IN_MEMORY_BYTES: usize = 8 << 20;

impl Worker {
    /// This worker, with all the spec's inputs at hand.
    pub(super) fn with_files(&self, spec: &RunSpec, progress: &dyn Progress) -> Result<Self, Status> {
        let (mut worker, wanted) = (self.clone(), spec.inputs.iter().filter(|file| self.at_hand(file).is_none()));
        let wanted: Vec<&InputFile> = wanted.collect();
        if !wanted.is_empty() {
            progress.stage("fetching", wanted.len());
        }
        for InputFile { name, file_id, .. } in wanted {
            let fetch = async {
                let pieces = records::read_file(&self.store, file_id).await?;
                copy(pieces.ok_or_else(|| records::missing("its upload"))?, name).await
            };
            let named = |status: Status| Status::new(status.code(), format!("{name}: {}", status.message()));
            worker.files.entry(file_id.clone()).or_default().push(self.runtime.block_on(fetch).map_err(named)?);
            progress.step();
        }
        Ok(worker)
    }

    pub(super) fn at_hand(&self, InputFile { name, file_id, .. }: &InputFile) -> Option<&Source> {
        self.files.get(file_id)?.iter().find(|source| source.name() == name)
    }

    /// The saved models of a ranking in the store.
    pub(super) fn models_of(&self, id: &str) -> Result<Vec<Source>> {
        let fetch = async {
            let run: Run = records::read(&self.store, id).await.map_err(from_store)?.unwrap_or_default();
            let mut models = Vec::new();
            for name in run.files.iter().filter(|name| is_model(name) || *name == MANIFEST) {
                models.push(copy(records::read_result(&self.store, &run, name).await?, name).await?);
            }
            Ok(models)
        };
        self.runtime.block_on(fetch).map_err(|status: Status| Error::failed(format!("run {id}: {}", status.message())))
    }
}

/// Copies a stored object here, to be read under `name`.
async fn copy(mut pieces: Pieces, name: &str) -> Result<Source, Status> {
    let mut spool = SpooledTempFile::new(IN_MEMORY_BYTES);
    while let Some(bytes) = pieces.next().await.map_err(from_store)? {
        let no_room = |error| Status::internal(format!("it cannot be copied to the temporary folder: {error}"));
        spool.write_all(&bytes).map_err(no_room)?;
    }
    Ok(match spool.into_inner() {
        SpooledData::InMemory(bytes) => Source::from_bytes(name, bytes.into_inner()),
        SpooledData::OnDisk(file) => Source::from_file(name, file),
    })
}
