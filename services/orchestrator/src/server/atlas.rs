//! `GetAtlas`. Only an atlas's description is read here; its content is unpacked by the worker that uses it.

use oncoprop_atlas::Atlas;
use oncoprop_proto::status::invalid;
use oncoprop_store::Store;
use tonic::Status;

use super::validate;
use crate::records::{self, ATLAS_BYTES, from_store, from_work};

pub async fn describe(store: &Store, file_id: &str) -> Result<oncoprop_proto::Atlas, Status> {
    let atlas = if file_id.is_empty() {
        Atlas::built_in().map_err(from_work)?
    } else {
        validate::file_id("file_id", file_id)?;
        let stream = records::read_file(store, file_id).await?;
        let mut stream = stream.ok_or_else(|| Status::failed_precondition("the file has not been uploaded"))?;
        let mut bytes = Vec::new();
        while let Some(piece) = stream.next().await.map_err(from_store)?.filter(|_| (bytes.len() as u64) < ATLAS_BYTES)
        {
            bytes.extend_from_slice(&piece);
        }
        Atlas::read("the file", &bytes).map_err(|error| invalid("file_id", error))?
    };
    Ok(oncoprop_explain::atlas_message(atlas.about))
}
