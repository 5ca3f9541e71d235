//! Finished units of work, and the keys that they are kept under.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock};

use arrow_ipc::writer::StreamEncoder;
use bytes::Bytes;
use oncoprop_plugin::{Error, RecordBatch, Result};
use oncoprop_protocol::Split;
use serde::Serialize;

use super::lock;

/// Keeps finished units. A key stands for a unit's inputs, settings and seed, so a cache that outlives the program must
/// itself keep apart the builds of the program and its plugins.
pub trait Cache: Sync {
    fn get(&self, key: &[u8; 32]) -> Result<Option<Bytes>>;
    fn put(&self, key: &[u8; 32], unit: Vec<u8>) -> Result<()>;
}

/// Keeps nothing.
impl Cache for () {
    fn get(&self, _: &[u8; 32]) -> Result<Option<Bytes>> {
        Ok(None)
    }

    fn put(&self, _: &[u8; 32], _: Vec<u8>) -> Result<()> {
        Ok(())
    }
}

#[derive(Default)]
pub struct Memory(Mutex<HashMap<[u8; 32], Bytes>>);

impl Cache for Memory {
    fn get(&self, key: &[u8; 32]) -> Result<Option<Bytes>> {
        Ok(lock(&self.0).get(key).cloned())
    }

    fn put(&self, key: &[u8; 32], unit: Vec<u8>) -> Result<()> {
        lock(&self.0).insert(*key, unit.into());
        Ok(())
    }
}

/// All that a unit's result depends on.
#[derive(Clone)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new(kind: &str) -> Self {
        Self(blake3::Hasher::new()).and_bytes(kind.as_bytes())
    }

    pub fn and(mut self, part: impl Serialize) -> Result<Self> {
        postcard::to_io(&part, &mut self.0).map_err(Error::failed)?;
        Ok(self)
    }

    pub fn and_bytes(mut self, part: &[u8]) -> Self {
        self.0.update(&part.len().to_le_bytes()).update(part);
        self
    }

    pub fn and_table(self, table: &Hashed) -> Result<Self> {
        Ok(self.and_bytes(table.hash()?.as_bytes()))
    }

    pub fn and_split(self, split: &Split) -> Result<Self> {
        let rows =
            self.and_bytes(bytemuck::cast_slice(&split.training.rows)).and_bytes(bytemuck::cast_slice(&split.scored));
        rows.and((&split.training.labels, split.training.seed, split.is_repeat))
    }

    pub fn finish(&self) -> [u8; 32] {
        self.0.finalize().into()
    }
}

/// A table that is hashed once, however many keys it enters.
pub struct Hashed {
    pub table: RecordBatch,
    hash: OnceLock<Result<blake3::Hash>>,
}

impl Hashed {
    pub fn new(table: RecordBatch) -> Self {
        Self { table, hash: OnceLock::new() }
    }

    /// Of its Arrow stream, whose pieces are the table's own buffers.
    fn hash(&self) -> Result<blake3::Hash> {
        let hash = || {
            let mut hasher = blake3::Hasher::new();
            for piece in StreamEncoder::try_new(self.table.schema_ref())?.encode(&self.table)? {
                hasher.update(&piece);
            }
            Ok(hasher.finalize())
        };
        self.hash.get_or_init(hash).clone()
    }
}

#[cfg(test)]
mod tests {
    use oncoprop_plugin::table::{self, of_numbers, of_texts};

    use super::*;

    #[test]
    fn a_table_is_hashed_by_its_names_values_and_gaps() {
        let key = |name: &str, genes: [&str; 2], values: [f64; 2]| {
            let table = table::new([("gene", of_texts(genes)), (name, of_numbers(values))]).unwrap();
            Key::new("").and_table(&Hashed::new(table)).unwrap().finish()
        };
        let first = key("p", ["A", "BC"], [0.0, 1.0]);
        assert_eq!(first, key("p", ["A", "BC"], [0.0, 1.0]));
        assert_ne!(first, key("q", ["A", "BC"], [0.0, 1.0]));
        assert_ne!(first, key("p", ["AB", "C"], [0.0, 1.0]));
        assert_ne!(first, key("p", ["A", "BC"], [f64::NAN, 1.0]));
    }
}
