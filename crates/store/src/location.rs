//! Opens a store from what the user typed.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::sync::Arc;

use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey};
use object_store::local::LocalFileSystem;
use object_store::memory::InMemory;
use object_store::prefix::PrefixStore;
use object_store::{ClientConfigKey, ObjectStore};

use crate::{Error, FILES, FORMAT, MARKER, PART_BYTES, RUNS, Result, Store, UNITS, failure};

/// Without one of these, the S3 client would go looking for a cloud metadata service.
const CREDENTIALS: [&str; 5] = [
    "AWS_ACCESS_KEY_ID",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_METADATA_ENDPOINT",
];

/// For one request to S3, body included, unless `AWS_TIMEOUT` is set. It lets a part go up at 90 kB/s, and leaves room
/// for a second attempt in the three minutes for which the client tries again.
const REQUEST_TIME: &str = "120s";

type Cause = Box<dyn std::error::Error + Send + Sync>;

impl Store {
    fn of(objects: Arc<dyn ObjectStore>) -> Self {
        Self { durable: objects.clone(), quick: objects, folder: None, request_bytes: usize::MAX, lease: None }
    }

    pub fn memory() -> Self {
        Self::of(Arc::new(InMemory::new()))
    }

    /// Takes a folder, `file://FOLDER` or `s3://BUCKET/PREFIX`, and makes the store if it is new.
    pub async fn open(location: &str) -> Result<Self> {
        let open = async {
            let store = match location.split_once("://") {
                None => Self::in_folder(location)?,
                Some(("file", folder)) => Self::in_folder(folder)?,
                Some(("s3", place)) => Self::in_bucket(place)?,
                Some(_) => return Err("give a folder or s3://BUCKET/PREFIX".into()),
            };
            store.check_format().await?;
            store.folder.as_deref().map_or(Ok(()), crate::private::make)?;
            Ok(store)
        };
        open.await.map_err(|cause: Cause| match cause.downcast_ref() {
            Some(Error::Full) => Error::Full,
            _ => Error::Unusable { location: location.into(), cause: cause.to_string() },
        })
    }

    fn in_folder(folder: &str) -> std::result::Result<Self, Cause> {
        // It will hold patients' mutations.
        DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(failure)?;
        let objects = |durable| LocalFileSystem::new_with_prefix(folder).map(|disk| Arc::new(disk.with_fsync(durable)));
        Ok(Self { quick: objects(false)?, folder: Some(folder.into()), ..Self::of(objects(true)?) })
    }

    fn in_bucket(place: &str) -> std::result::Result<Self, Cause> {
        let has = |name: &str| std::env::var_os(name).is_some();
        // A web identity counts only together with its role, and a full URI with its token.
        let is_complete = |name: &&str| match *name {
            "AWS_WEB_IDENTITY_TOKEN_FILE" => has("AWS_ROLE_ARN"),
            "AWS_CONTAINER_CREDENTIALS_FULL_URI" => has("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"),
            _ => true,
        };
        if !CREDENTIALS.into_iter().filter(is_complete).any(has) {
            return Err(format!("there are no S3 credentials; set one of {}", CREDENTIALS.join(", ")).into());
        }
        let (bucket, prefix) = place.split_once('/').unwrap_or((place, ""));
        let time = std::env::var("AWS_TIMEOUT").unwrap_or(REQUEST_TIME.into());
        let s3 = AmazonS3Builder::from_env().with_config(AmazonS3ConfigKey::Client(ClientConfigKey::Timeout), time);
        let objects = PrefixStore::new(s3.with_bucket_name(bucket).build()?, prefix);
        Ok(Self { request_bytes: PART_BYTES, ..Self::of(Arc::new(objects)) })
    }

    async fn check_format(&self) -> std::result::Result<(), Cause> {
        match self.get(MARKER).await?.map(|marker| String::from_utf8_lossy(&marker).trim().to_owned()) {
            Some(format) if format == FORMAT.to_string() => Ok(()),
            Some(format) if format.parse::<u32>().is_err() => {
                Err(format!("its file {MARKER} is damaged; write {FORMAT} into it").into())
            }
            Some(format) => {
                Err(format!("it has format {format}, and this program knows {FORMAT}; upgrade oncoprop").into())
            }
            // What no run refers to gets deleted from these folders, so they must be ours.
            None if self
                .list("")
                .await?
                .folders
                .iter()
                .any(|folder| [FILES, RUNS, UNITS].contains(&folder.as_str())) =>
            {
                Err(format!(
                    "it has folders of the names that a store uses, but is not a store: it lacks the file {MARKER}; \
                     choose a new place"
                )
                .into())
            }
            None => Ok(self.put(MARKER, format!("{FORMAT}\n")).await?),
        }
    }
}
