//! Reads an object piece by piece, and checks it against its hash.

use std::sync::Arc;

use blake3::{Hash, Hasher};
use bytes::Bytes;
use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt};

use crate::{Error, Result, Store, failure, found};

/// Each piece is a request of its own, so S3's time limits hold for a piece, and a slow reader keeps none open.
const PIECE_BYTES: u64 = 4 << 20;

pub struct Pieces {
    objects: Arc<dyn ObjectStore>,
    path: Path,
    /// The content of an object that is only one piece.
    whole: Option<Bytes>,
    size: u64,
    read: u64,
    check: Option<(Hasher, Hash)>,
}

impl Pieces {
    /// An object with another hash gives [`Error::Damaged`] in place of its last piece. So does one that has been
    /// deleted meanwhile, in place of its next.
    pub async fn next(&mut self) -> Result<Option<Bytes>> {
        let piece = match self.whole.take() {
            Some(whole) => whole,
            None if self.read >= self.size => return Ok(None),
            None => {
                let range = self.read..self.size.min(self.read + PIECE_BYTES);
                let piece = found(self.objects.get_range(&self.path, range).await)?;
                piece.ok_or_else(|| Error::Damaged(self.path.to_string()))?
            }
        };
        self.read += piece.len() as u64;
        if let Some((hasher, expected)) = &mut self.check {
            hasher.update(&piece);
            if self.read >= self.size && hasher.finalize() != *expected {
                return Err(Error::Damaged(self.path.to_string()));
            }
        }
        Ok(Some(piece))
    }

    pub async fn join(mut self) -> Result<Bytes> {
        let mut pieces = Vec::new();
        while let Some(piece) = self.next().await? {
            pieces.push(piece);
        }
        Ok(if pieces.len() == 1 { pieces.remove(0) } else { pieces.concat().into() })
    }
}

impl Store {
    /// The object, if it is there. It must have this `hash`, if one is given.
    pub async fn read(&self, name: &str, hash: Option<Hash>) -> Result<Option<Pieces>> {
        let (objects, path) = (self.durable.clone(), Path::from(name));
        let Some(got) = found(objects.get(&path).await)? else { return Ok(None) };
        let size = got.meta.size;
        let whole = if size <= PIECE_BYTES { Some(got.bytes().await.map_err(failure)?) } else { None };
        let size = whole.as_ref().map_or(size, |whole| whole.len() as u64);
        Ok(Some(Pieces { objects, path, whole, size, read: 0, check: hash.map(|hash| (Hasher::new(), hash)) }))
    }

    /// The whole object, unchecked.
    pub async fn get(&self, name: &str) -> Result<Option<Bytes>> {
        let Some(pieces) = self.read(name, None).await? else { return Ok(None) };
        match pieces.join().await {
            // With no hash to differ from, it has been deleted.
            Err(Error::Damaged(_)) => Ok(None),
            joined => joined.map(Some),
        }
    }

    /// Whether the object is there and has this hash.
    pub async fn has_intact(&self, name: &str, hash: Hash) -> Result<bool> {
        let Some(mut pieces) = self.read(name, Some(hash)).await? else { return Ok(false) };
        loop {
            match pieces.next().await {
                Ok(Some(_)) => {}
                Err(Error::Damaged(_)) => return Ok(false),
                end => return end.map(|_| true),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn an_object_of_any_size_reads_back_and_a_damaged_one_never_whole() {
        let store = Store::memory();
        for size in [0, 1, PIECE_BYTES, PIECE_BYTES + 1, 2 * PIECE_BYTES] {
            let bytes: Vec<u8> = b"abcdefg".repeat(size as usize / 7 + 1)[..size as usize].into();
            store.put("a", bytes.clone()).await.unwrap();
            assert!(store.get("a").await.unwrap().unwrap() == bytes);
            assert!(store.has_intact("a", blake3::hash(&bytes)).await.unwrap());

            let mut pieces = store.read("a", Some(blake3::hash(b"other"))).await.unwrap().unwrap();
            let mut given = 0;
            let error = loop {
                match pieces.next().await {
                    Ok(piece) => given += piece.unwrap().len() as u64,
                    Err(error) => break error,
                }
            };
            assert!(matches!(error, Error::Damaged(_)) && given < size.max(1));
        }
    }

    #[tokio::test]
    async fn an_object_that_is_deleted_while_it_is_read_is_no_failure_of_the_store() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path().to_str().unwrap()).await.unwrap();
        store.put("a", vec![0_u8; PIECE_BYTES as usize + 1]).await.unwrap();
        let mut pieces = store.read("a", None).await.unwrap().unwrap();
        pieces.next().await.unwrap();
        store.delete("a").await.unwrap();
        assert!(matches!(pieces.next().await, Err(Error::Damaged(_))));
    }
}
