//! Where a run's things lie in the store, and the statuses that its troubles become.

use std::collections::BTreeSet;

use oncoprop_base::Error;
use oncoprop_inputs::Role;
use oncoprop_proto::{Run, RunSpec};
use oncoprop_store::{FILES, RUNS, Store, UNITS};
use prost::Message;
use tonic::Status;

/// No more of a file than this is read as an atlas. The built-in one is a fiftieth of it.
pub const ATLAS_BYTES: u64 = 256 << 20;

/// A run exists exactly while this record does.
#[derive(Clone, Message)]
pub struct Accepted {
    #[prost(message, required, tag = 1)]
    pub run: Run,
    #[prost(message, required, tag = 2)]
    pub spec: RunSpec,
}

pub fn accepted(id: &str) -> String {
    format!("{RUNS}/{id}/accepted")
}

/// The run in its final state. It is written after the results.
pub fn ended(id: &str) -> String {
    format!("{RUNS}/{id}/ended")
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

pub async fn read<M: Message + Default>(store: &Store, name: &str) -> Result<Option<M>, Status> {
    let damaged =
        |error| Status::data_loss(format!("{name} in the store is damaged ({error}); restore it or remove its folder"));
    store.get(name).await.map_err(from_store)?.map(M::decode).transpose().map_err(damaged)
}

pub fn from_store(error: oncoprop_store::Error) -> Status {
    match error {
        oncoprop_store::Error::Full => Status::resource_exhausted(error.to_string()),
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
