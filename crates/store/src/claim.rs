//! Keeps a store to one orchestrator: a folder by a lock, and a bucket by a lease.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::lease::{self, Lease};
use crate::{Error, FILES, MARKER, Result, Store, failure};

const RELEASE_TIME: Duration = Duration::from_secs(3);

/// Held while an orchestrator runs.
pub enum Claim {
    /// It ends with the process.
    Lock(File),
    Lease(Arc<Lease>),
}

impl Store {
    /// Keeps other orchestrators out. A lease that its holder has not renewed for `lease_time` is taken over, so this
    /// may wait as long. From then on, this store and its later clones write only while they hold it.
    pub async fn claim(&mut self, lease_time: Duration) -> Result<Claim> {
        let Some(folder) = &self.folder else {
            let lease = Lease::take(self.durable.clone(), lease_time).await?;
            return Ok(Claim::Lease(self.lease.insert(lease).clone()));
        };
        let file = File::options().append(true).open(folder.join(MARKER)).map_err(failure)?;
        file.try_lock().map_err(|_| Error::Taken)?;
        remove_unfinished(&folder.join(FILES));
        Ok(Claim::Lock(file))
    }

    /// Fails if this store was claimed, and another orchestrator may have it now.
    pub async fn check_claim(&self) -> Result<()> {
        let Some(lease) = &self.lease else { return Ok(()) };
        lease.check().await
    }

    /// Who has the lease, if the store is of a kind that has one. By this a worker tells that its orchestrator's time
    /// is over.
    pub async fn holder(&self) -> Result<Option<String>> {
        if self.folder.is_some() { Ok(None) } else { lease::holder(&*self.durable).await }
    }
}

impl Claim {
    /// Does `work`, and then lets the next orchestrator start without a wait. It stops at once if the store is lost.
    pub async fn hold_during<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let Self::Lease(lease) = self else { return Ok(work.await) };
        let done = tokio::select! { done = work => done, () = lease.lost() => return Err(Error::Lost) };
        // A lease that cannot be released runs out.
        _ = tokio::time::timeout(RELEASE_TIME, lease.release()).await;
        Ok(done)
    }
}

/// An upload that a kill cut short lies in `NAME#N`, which a listing hides and so no sweep would find.
fn remove_unfinished(uploads: &Path) {
    let entries = uploads.read_dir().into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().as_encoded_bytes().contains(&b'#')) {
        // It harms no run, and the next start tries again.
        _ = std::fs::remove_file(entry.path());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn one_server_claims_a_folder_and_clears_what_a_kill_left() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(folder.path().to_str().unwrap()).await.unwrap();
        store.put("files/whole", "whole").await.unwrap();
        std::fs::write(folder.path().join("files/cut#1"), "cut").unwrap();
        let first = store.claim(Duration::ZERO).await.unwrap();
        assert_eq!(folder.path().join(FILES).read_dir().unwrap().count(), 1);
        assert!(matches!(store.claim(Duration::ZERO).await, Err(Error::Taken)));
        drop(first);
        assert!(store.claim(Duration::ZERO).await.is_ok());
    }
}
