//! The run and the uploads of an `Execute` call, which end with it however it ends.
//!
//! Before each is stored, an empty object in `files/RUN/` names it. By these the next server removes what a kill left.

use std::collections::HashSet;
use std::sync::Arc;

use oncoprop_proto::{RunSpec, is_file_id, is_run_id};
use oncoprop_store::{FILES, Store};
use tonic::Status;

use super::Executor;
use super::files::Upload;
use super::runs::{Runs, Submitter, run_id};
use crate::records::{self, from_store};

/// Stands for the run itself, which may have no uploads.
const RUN: &str = "run";

pub struct Call {
    runs: Arc<Runs>,
    id: String,
    files: HashSet<String>,
    is_submitted: bool,
}

fn folder(id: &str) -> String {
    format!("{FILES}/{id}")
}

impl Call {
    pub fn new(runs: Arc<Runs>) -> Result<Self, Status> {
        Ok(Self { runs, id: run_id("")?, files: HashSet::new(), is_submitted: false })
    }

    async fn mark(&self, name: &str) -> Result<(), Status> {
        self.runs.store.put(&format!("{}/{name}", folder(&self.id)), "").await.map_err(from_store)
    }

    /// Gives the file's id.
    pub async fn keep(&mut self, upload: Upload) -> Result<String, Status> {
        let id = upload.id();
        // A run settles one promise for each file, however many inputs have that content.
        if !self.files.contains(&id) {
            self.mark(&id).await?;
            self.files.insert(id.clone());
            self.runs.keep_file(upload).await?;
        }
        Ok(id)
    }

    /// Gives the run's id.
    pub async fn submit(&mut self, spec: RunSpec, by: Submitter) -> Result<String, Status> {
        self.mark(RUN).await?;
        self.is_submitted = true;
        Ok(self.runs.submit(self.id.clone(), spec, by).await?.id)
    }

    pub async fn end(self) -> Result<(), Status> {
        let Self { runs, id, files, is_submitted } = self;
        if !is_submitted && files.is_empty() {
            return Ok(());
        } else if !is_submitted {
            runs.give_up(&files).await;
        }
        // A server that is stopping leaves a run's Jobs to the next one, which will not know of this run.
        if runs.get(&id).is_ok() && runs.cancel(&id).await.is_err() {
            runs.executor.release(&id).await;
        }
        Leftovers { ids: vec![id], files }.remove(&runs).await.map_err(from_store)
    }
}

/// Of calls that have ended.
#[derive(Default)]
pub struct Leftovers {
    ids: Vec<String>,
    files: HashSet<String>,
}

impl Leftovers {
    /// Finds those of an earlier server, and keeps their runs from being resumed.
    pub async fn find(store: &Store, executor: &Executor) -> oncoprop_store::Result<Self> {
        let mut found = Self::default();
        for id in store.list(FILES).await?.folders.into_iter().filter(|id| is_run_id(id)) {
            let names = store.list(&folder(&id)).await?.objects.into_iter().map(|(name, _)| name);
            found.files.extend(names.filter(|name| is_file_id(name)));
            store.delete(&records::accepted(&id)).await?;
            executor.release(&id).await;
            found.ids.push(id);
        }
        Ok(found)
    }

    pub async fn remove(self, runs: &Runs) -> oncoprop_store::Result<()> {
        if !self.ids.is_empty() {
            runs.discard(&self.ids, self.files).await?;
        }
        for id in &self.ids {
            runs.store.delete_folder(&folder(id)).await?;
        }
        Ok(())
    }
}
