//! Where a run's things lie in the store, how they are checked, and the statuses that its troubles become.

use std::collections::BTreeSet;

use oncoprop_base::Error;
use oncoprop_inputs::Role;
use oncoprop_proto::status::busy;
use oncoprop_proto::{Run, RunSpec, RunState};
use oncoprop_report::folder::MANIFEST;
use oncoprop_store::{FILES, Pieces, RUNS, Store, UNITS, seal};
use prost::Message;
use tokio::sync::Semaphore;
use tonic::Status;

use crate::shortage::is_shortage;

/// No more of a file than this is read as an atlas. The built-in one is a fiftieth of it.
pub const ATLAS_BYTES: u64 = 256 << 20;

/// A run exists exactly while this record does.
#[derive(Clone, Message)]
pub struct Accepted {
    #[prost(message, required, tag = 1)]
    pub run: Run,
    #[prost(message, required, tag = 2)]
    pub spec: RunSpec,
    /// Whose turns it takes.
    #[prost(string, tag = 15)]
    pub client: String,
}

pub fn accepted(id: &str) -> String {
    format!("{RUNS}/{id}/accepted")
}

pub fn result(id: &str, name: &str) -> String {
    format!("{RUNS}/{id}/results/{name}")
}

pub fn file(id: &str) -> String {
    format!("{FILES}/{id}")
}

/// Runs on the same files share their units, so that deleting the last of them can take all that was derived.
/// Nothing is derived from later labels, which only measure a finished ranking.
pub fn scope(spec: &RunSpec) -> String {
    let sources = spec.inputs.iter().filter(|input| input.role != Role::LaterLabels.name());
    let files: BTreeSet<&str> = sources.map(|input| input.file_id.as_str()).collect();
    blake3::hash(files.into_iter().collect::<String>().as_bytes()).to_hex()[..32].into()
}

pub fn unit(scope: &str, key: blake3::Hash) -> String {
    format!("{UNITS}/{scope}/{key}")
}

/// What a stored record starts with: the tag and length of a protobuf field, 2047, that has the checksum of the rest.
/// It comes first so that no record can lose it by being cut short.
const SEAL: [u8; 3] = [0xfa, 0x7f, blake3::OUT_LEN as u8];
/// The tag of field 1, with which a record from before the checksums starts.
const UNSEALED: u8 = 0x0a;

pub trait Record: Message + Default {
    fn name(id: &str) -> String;
    /// Whether a record from before the checksums is this run's, with all the parts that such a record had.
    fn is_whole(&self, id: &str) -> bool;
}

impl Record for Accepted {
    fn name(id: &str) -> String {
        accepted(id)
    }

    fn is_whole(&self, id: &str) -> bool {
        self.run.id == id && self.spec.task.is_some()
    }
}

/// The run in its final state. It is written after the results.
impl Record for Run {
    fn name(id: &str) -> String {
        format!("{RUNS}/{id}/ended")
    }

    fn is_whole(&self, id: &str) -> bool {
        let has_results = match self.summary {
            Some(_) => self.files.iter().any(|name| name == MANIFEST),
            None => !self.files.is_empty(),
        };
        self.id == id && self.is_final() && (has_results || self.state() != RunState::Succeeded)
    }
}

pub async fn write<R: Record>(store: &Store, id: &str, record: &R) -> oncoprop_store::Result<()> {
    let (name, bytes) = (R::name(id), record.encode_to_vec());
    store.put(&name, [&SEAL[..], seal(&name, &bytes).as_bytes(), &bytes].concat()).await
}

pub async fn read<R: Record>(store: &Store, id: &str) -> oncoprop_store::Result<Option<R>> {
    let name = R::name(id);
    let Some(stored) = store.get(&name).await? else { return Ok(None) };
    let record = match stored.strip_prefix(&SEAL).and_then(|rest| rest.split_at_checked(blake3::OUT_LEN)) {
        Some((checksum, bytes)) => R::decode(bytes).ok().filter(|_| seal(&name, bytes) == *checksum),
        None => R::decode(&stored[..]).ok().filter(|record| stored.starts_with(&[UNSEALED]) && record.is_whole(id)),
    };
    record.map(Some).ok_or(oncoprop_store::Error::Damaged(name))
}

/// A run as a starting server finds it. One whose state is lost to damage has failed; its objects are left as they are,
/// so that they can be restored.
pub async fn load(store: &Store, id: &str) -> oncoprop_store::Result<Option<Accepted>> {
    use oncoprop_store::Error::Damaged;
    let (mut found, mut damage) = match read::<Accepted>(store, id).await {
        Ok(None) => return Ok(None),
        Ok(Some(accepted)) => (accepted, None),
        Err(error @ Damaged(_)) => {
            tracing::warn!(%error);
            (Accepted { run: Run { id: id.into(), ..Run::default() }, ..Accepted::default() }, Some(error))
        }
        Err(error) => return Err(error),
    };
    match read(store, id).await {
        // The results need no spec.
        Ok(Some(ended)) => (found.run, damage) = (ended, None),
        Ok(None) => {}
        Err(error @ Damaged(_)) => {
            tracing::warn!(%error);
            damage = Some(error);
        }
        Err(error) => return Err(error),
    }
    if let Some(error) = damage {
        found.run.end(Err(from_store(error)));
    }
    Ok(Some(found))
}

/// An upload, checked against its id as it is read.
pub async fn read_file(store: &Store, id: &str) -> Result<Option<Pieces>, Status> {
    store.read(&file(id), Some(hash(id)?)).await.map_err(from_store)
}

pub async fn has_intact_file(store: &Store, id: &str) -> Result<bool, Status> {
    // Each reader holds some megabytes, however many clients ask.
    static READERS: Semaphore = Semaphore::const_new(8);
    let _turn = READERS.acquire().await;
    store.has_intact(&file(id), hash(id)?).await.map_err(from_store)
}

/// One of the run's `files`, checked as it is read.
pub async fn read_result(store: &Store, run: &Run, name: &str) -> Result<Pieces, Status> {
    let (stored, checksum) = (result(&run.id, name), run.checksums.get(name).map(|hex| hash(hex)).transpose()?);
    match store.read(&stored, checksum).await.map_err(from_store)? {
        Some(pieces) => Ok(pieces),
        None if store.has(&accepted(&run.id)).await.map_err(from_store)? => Err(missing(&stored)),
        None => Err(Status::not_found("the run has been deleted")),
    }
}

fn hash(hex: &str) -> Result<blake3::Hash, Status> {
    hex.parse().map_err(|_| data_loss("a record in the store is damaged"))
}

pub fn missing(name: &str) -> Status {
    data_loss(&format!("{name} is missing from the store"))
}

fn data_loss(problem: &str) -> Status {
    Status::data_loss(format!("{problem}; submit the run again"))
}

pub fn from_store(error: oncoprop_store::Error) -> Status {
    match error {
        oncoprop_store::Error::Full => Status::resource_exhausted(error.to_string()),
        oncoprop_store::Error::Damaged(_) => data_loss(&error.to_string()),
        oncoprop_store::Error::Lost => Status::unavailable(error.to_string()),
        _ if is_shortage(&error) => busy(error.to_string()),
        _ => Status::internal(error.to_string()),
    }
}

pub fn from_work(error: Error) -> Status {
    match error {
        Error::BadInput(message) | Error::NotApplicable(message) => Status::invalid_argument(message),
        Error::Failed(message) => Status::internal(message),
        Error::Cancelled => Status::cancelled("cancelled"),
    }
}
