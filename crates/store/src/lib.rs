//! The run store: named objects in a folder, in S3 or in memory. An object appears whole or not at all.

mod claim;
mod lease;
mod location;
mod private;
mod read;

use std::io::Read;
use std::sync::Arc;
use std::time::SystemTime;

use bytes::Bytes;
use object_store::buffered::BufWriter;
use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt};
use tokio::io::AsyncWriteExt;
use tokio_stream::StreamExt;

pub use claim::Claim;
pub use lease::LONGEST_LEASE;
pub use read::Pieces;

/// The version of the layout below. It is kept in [`MARKER`].
pub const FORMAT: u32 = 1;
const MARKER: &str = "oncoprop-store-format";

/// Uploaded files, by the hash of their content.
pub const FILES: &str = "files";
/// A folder for each run.
pub const RUNS: &str = "runs";
/// Finished units of work, in a folder for each set of input files.
pub const UNITS: &str = "units";

/// A larger object goes to S3 in parts of this size, since each request has a time limit.
const PART_BYTES: usize = 10 << 20;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use {location} as a store: {cause}")]
    Unusable { location: String, cause: String },
    #[error("the store's disk is full, and nothing was harmed; free some space and try again")]
    Full,
    #[error("{0} in the store is damaged")]
    Damaged(String),
    #[error("another server is using it; give this one its own --store")]
    Taken,
    #[error("this server no longer has the lease on its store, and has stopped writing to it")]
    Lost,
    #[error("the store failed: {0}")]
    Failed(String),
}

fn failure(error: impl std::error::Error + 'static) -> Error {
    use std::io::ErrorKind::{QuotaExceeded, StorageFull};
    let mut causes = std::iter::successors(Some(&error as &dyn std::error::Error), |&error| {
        // An I/O error's own `source` skips the error that it wraps.
        let wrapped = error.downcast_ref::<std::io::Error>().and_then(std::io::Error::get_ref);
        wrapped.map(|wrapped| wrapped as _).or(error.source())
    });
    let is_full = causes.any(|cause| {
        cause.downcast_ref().is_some_and(|io: &std::io::Error| matches!(io.kind(), StorageFull | QuotaExceeded))
    });
    if is_full { Error::Full } else { Error::Failed(error.to_string()) }
}

fn found<T>(result: object_store::Result<T>) -> Result<Option<T>> {
    match result {
        Err(object_store::Error::NotFound { .. }) => Ok(None),
        result => result.map(Some).map_err(failure),
    }
}

/// A checksum for an object to carry. It covers the name, so that an object in another's place is damaged too.
pub fn seal(name: &str, bytes: &[u8]) -> blake3::Hash {
    blake3::keyed_hash(blake3::hash(name.as_bytes()).as_bytes(), bytes)
}

#[derive(Debug, Clone)]
pub struct Store {
    /// Has reached the disk when a write returns.
    durable: Arc<dyn ObjectStore>,
    /// The same objects, without that wait.
    quick: Arc<dyn ObjectStore>,
    folder: Option<std::path::PathBuf>,
    /// The most that goes in one request.
    request_bytes: usize,
    lease: Option<Arc<lease::Lease>>,
}

/// What lies directly under a prefix.
pub struct Listing {
    pub folders: Vec<String>,
    pub objects: Vec<(String, SystemTime)>,
}

impl Store {
    pub async fn put(&self, name: &str, bytes: impl Into<Bytes>) -> Result<()> {
        self.put_into(&*self.durable, name, bytes.into()).await
    }

    async fn put_into(&self, objects: &dyn ObjectStore, name: &str, bytes: Bytes) -> Result<()> {
        if bytes.len() > self.request_bytes {
            return self.put_from(name, &bytes[..]).await;
        }
        self.check_claim().await?;
        objects.put(&name.into(), bytes.into()).await.map(drop).map_err(failure)
    }

    /// As [`Self::put`], in bounded memory. `content` should be quick to read.
    pub async fn put_from(&self, name: &str, mut content: impl Read) -> Result<()> {
        const PIECE_BYTES: u64 = 1 << 20;
        let mut writer =
            BufWriter::with_capacity(self.durable.clone(), name.into(), PART_BYTES).with_max_concurrency(2);
        let pieces = async {
            loop {
                self.check_claim().await?;
                let mut piece = Vec::new();
                match content.by_ref().take(PIECE_BYTES).read_to_end(&mut piece).map_err(failure)? {
                    0 => return Ok(()),
                    _ => writer.put(piece.into()).await.map_err(failure)?,
                }
            }
        };
        if let Err(error) = pieces.await {
            // The first error is the one to report.
            let _ = writer.abort().await;
            return Err(error);
        }
        writer.shutdown().await.map_err(failure)
    }

    pub async fn has(&self, name: &str) -> Result<bool> {
        Ok(found(self.durable.head(&name.into()).await)?.is_some())
    }

    /// Keeps what can be computed again. It carries a checksum, so it need not wait for the disk.
    pub async fn put_cached(&self, name: &str, mut bytes: Vec<u8>) -> Result<()> {
        bytes.extend(*seal(name, &bytes).as_bytes());
        self.put_into(&*self.quick, name, bytes.into()).await
    }

    /// What [`Self::put_cached`] kept. A damaged object counts as missing.
    pub async fn get_cached(&self, name: &str) -> Result<Option<Bytes>> {
        Ok(self.get(name).await?.and_then(|mut bytes| {
            let checksum = bytes.split_off(bytes.len().checked_sub(blake3::OUT_LEN)?);
            (seal(name, &bytes) == checksum[..]).then_some(bytes)
        }))
    }

    pub async fn list(&self, prefix: &str) -> Result<Listing> {
        let listed = self.durable.list_with_delimiter(Some(&prefix.into())).await.map_err(failure)?;
        let name = |path: &Path| path.filename().unwrap_or_default().to_owned();
        Ok(Listing {
            folders: listed.common_prefixes.iter().map(name).collect(),
            objects: listed
                .objects
                .iter()
                .map(|object| (name(&object.location), object.last_modified.into()))
                .collect(),
        })
    }

    pub async fn delete(&self, name: &str) -> Result<()> {
        self.check_claim().await?;
        found(self.durable.delete(&name.into()).await).map(drop)
    }

    pub async fn delete_folder(&self, prefix: &str) -> Result<()> {
        self.check_claim().await?;
        let prefix = Path::from(prefix);
        // On disk this also takes the pieces that a killed writer left, which a listing hides.
        if let Some(path) = self.folder.as_ref().map(|folder| folder.join(prefix.as_ref())) {
            let remove = move || if path.exists() { std::fs::remove_dir_all(path) } else { Ok(()) };
            return tokio::task::spawn_blocking(remove).await.map_err(failure)?.map_err(failure);
        }
        let names = self.durable.list(Some(&prefix)).map(|object| Ok(object?.location));
        self.durable
            .delete_stream(Box::pin(names))
            .collect::<object_store::Result<Vec<_>>>()
            .await
            .map(drop)
            .map_err(failure)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn open(folder: &tempfile::TempDir) -> Result<Store> {
        Store::open(folder.path().to_str().unwrap()).await
    }

    #[tokio::test]
    async fn a_damaged_unit_counts_as_missing() {
        let folder = tempfile::tempdir().unwrap();
        let store = open(&folder).await.unwrap();
        store.put_cached("units/a/b", b"result".into()).await.unwrap();
        assert_eq!(store.get_cached("units/a/b").await.unwrap().unwrap(), "result");
        let path = folder.path().join("units/a/b");
        let whole = std::fs::read(&path).unwrap();
        std::fs::write(folder.path().join("units/a/other"), &whole).unwrap();
        assert_eq!(store.get_cached("units/a/other").await.unwrap(), None);
        for damaged in [&whole[1..], &whole[..5], &[]] {
            std::fs::write(&path, damaged).unwrap();
            assert_eq!(store.get_cached("units/a/b").await.unwrap(), None);
        }
    }

    #[tokio::test]
    async fn a_newer_format_or_someone_elses_folder_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join(RUNS)).unwrap();
        assert!(open(&folder).await.unwrap_err().to_string().contains("is not a store"));
        std::fs::write(folder.path().join(MARKER), "2\n").unwrap();
        assert!(open(&folder).await.unwrap_err().to_string().contains("format 2"));
        std::fs::write(folder.path().join(MARKER), "").unwrap();
        assert!(open(&folder).await.unwrap_err().to_string().contains("is damaged"));
    }
}
