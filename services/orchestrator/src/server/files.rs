//! Moves files into and out of the store in bounded memory.

use std::fs::File;
use std::io::{Seek, Write};

use bytes::Bytes;
use oncoprop_proto::Run;
use oncoprop_proto::status::busy;
use oncoprop_proto::stream::pieces;
use oncoprop_store::Store;
use tokio::sync::mpsc::Sender;
use tonic::Status;

use crate::records::{self, from_store};
use crate::shortage::is_shortage;

/// A file on its way in. Its name is its hash, so it waits in an unnamed temporary file until it is whole.
pub struct Upload {
    spool: File,
    hasher: blake3::Hasher,
    most_bytes: u64,
}

fn no_room(error: std::io::Error) -> Status {
    let message = format!("the server has no room for the upload in its temporary folder: {error}");
    if is_shortage(&error) { busy(message) } else { Status::resource_exhausted(message) }
}

impl Upload {
    pub fn new(most_bytes: u64) -> Result<Self, Status> {
        Ok(Self { spool: tempfile::tempfile().map_err(no_room)?, hasher: blake3::Hasher::new(), most_bytes })
    }

    pub fn add(&mut self, data: &[u8]) -> Result<(), Status> {
        if self.hasher.count() + data.len() as u64 > self.most_bytes {
            let limit = self.most_bytes >> 20;
            return Err(Status::resource_exhausted(format!(
                "a file passes this server's limit of {limit} MiB; compress it"
            )));
        }
        tokio::task::block_in_place(|| {
            self.hasher.update(data);
            self.spool.write_all(data).map_err(no_room)
        })
    }

    pub fn id(&self) -> String {
        self.hasher.finalize().to_string()
    }

    pub async fn finish(mut self, store: &Store) -> Result<(), Status> {
        self.spool.rewind().map_err(no_room)?;
        store.put_from(&records::file(&self.id()), self.spool).await.map_err(from_store)?;
        metrics::counter!("oncoprop_uploaded_bytes_total").increment(self.hasher.count());
        Ok(())
    }
}

pub async fn send<R>(sender: &Sender<Result<R, Status>>, response: R) -> Result<(), Status> {
    sender.send(Ok(response)).await.map_err(|_| Status::cancelled("the client has gone"))
}

/// Sends one of a run's results as responses.
pub async fn download<R>(
    store: &Store,
    run: &Run,
    name: &str,
    sender: &Sender<Result<R, Status>>,
    wrap: fn(Bytes) -> R,
) -> Result<(), Status> {
    let mut stored = records::read_result(store, run, name).await?;
    while let Some(bytes) = stored.next().await.map_err(from_store)? {
        for piece in pieces(bytes) {
            send(sender, wrap(piece)).await?;
        }
    }
    Ok(())
}
