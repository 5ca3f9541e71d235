//! What the store keeps: all that a run uses, and the uploads that a client is about to use.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant, SystemTime};

use oncoprop_store::{FILES, RUNS, Result, Store, UNITS};

use crate::records;

/// How long an upload waits for a run to use it.
const UNUSED_UPLOAD_LIFE: Duration = Duration::from_secs(24 * 3600);

/// The stored things of one run.
pub struct Belongings {
    pub id: String,
    pub created: SystemTime,
    pub files: HashSet<String>,
    /// Its folder of units.
    pub scope: String,
}

impl Belongings {
    /// Files that came with a call, and go with it whenever the store's clock says that they were written.
    pub fn of_call(files: HashSet<String>) -> Self {
        Self { id: String::new(), created: SystemTime::now() + UNUSED_UPLOAD_LIFE, files, scope: String::new() }
    }
}

/// For each file, how many clients were told that it is here and have yet to submit their runs, and when last.
#[derive(Default)]
pub struct Promises(HashMap<String, (usize, Instant)>);

impl Promises {
    pub fn make(&mut self, file: &str) {
        let open = self.0.get(file).map_or(0, |&(open, _)| open);
        self.0.insert(file.into(), (open + 1, Instant::now()));
    }

    /// A client has submitted its run on this file.
    pub fn settle(&mut self, file: &str) {
        if let Some((open, _)) = self.0.get_mut(file) {
            *open = open.saturating_sub(1);
        }
    }

    /// Deletes what is neither promised nor belongs to the `kept` runs. A file goes at once if it was the `deleted`
    /// run's, and otherwise when it is old.
    pub async fn sweep(&mut self, store: &Store, kept: &[&Belongings], deleted: Option<&Belongings>) -> Result<()> {
        self.0.retain(|_, (open, made)| *open > 0 && made.elapsed() < UNUSED_UPLOAD_LIFE);
        let ids: HashSet<&String> = kept.iter().map(|run| &run.id).collect();
        let scopes: HashSet<&String> = kept.iter().map(|run| &run.scope).collect();
        for (prefix, kept) in [(RUNS, ids), (UNITS, scopes)] {
            for folder in store.list(prefix).await?.folders.iter().filter(|folder| !kept.contains(folder)) {
                store.delete_folder(&format!("{prefix}/{folder}")).await?;
            }
        }
        let wanted: HashSet<&String> = kept.iter().flat_map(|run| &run.files).chain(self.0.keys()).collect();
        for (file, written) in store.list(FILES).await?.objects.iter().filter(|(file, _)| !wanted.contains(file)) {
            // A restart forgets the promises, but a file that was uploaded again since the run still shows one.
            let is_released = deleted.is_some_and(|run| run.files.contains(file) && *written <= run.created);
            if is_released || written.elapsed().is_ok_and(|age| age > UNUSED_UPLOAD_LIFE) {
                store.delete(&records::file(file)).await?;
            }
        }
        Ok(())
    }
}
