//! Distinct strings, numbered in the order they were first seen.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Every row of every file looks a name up here, so the strings lie in one buffer and short ones in the table itself.
#[derive(Debug, Default)]
pub(crate) struct Names {
    text: String,
    spans: Vec<(usize, usize)>,
    table: HashTable<Slot>,
    hasher: RandomState,
}

#[derive(Debug, Clone, Copy)]
struct Slot {
    fingerprint: u64,
    length: u32,
    id: u32,
}

/// A string of up to eight bytes, as most gene symbols are, held as a number.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Short {
    /// The first four bytes and the last four, which may overlap. Of fewer, the first, middle and last.
    fingerprint: u64,
    length: u32,
}

impl Short {
    #[inline(always)]
    pub fn new(name: &[u8]) -> Option<Self> {
        let fingerprint = match (name.first_chunk(), name.last_chunk()) {
            _ if name.len() > 8 => return None,
            (Some(first), Some(last)) => {
                u64::from(u32::from_le_bytes(*first)) | u64::from(u32::from_le_bytes(*last)) << 32
            }
            _ if name.is_empty() => 0,
            _ => u64::from(u32::from_le_bytes([name[0], name[name.len() / 2], name[name.len() - 1], 0])),
        };
        Some(Self { fingerprint, length: name.len() as u32 })
    }

    /// The string again, written into `buffer`.
    pub fn spell(self, buffer: &mut [u8; 8]) -> &[u8] {
        let length = self.length as usize;
        *buffer = self.fingerprint.to_le_bytes();
        if length >= 4 {
            buffer.copy_within(4.., length - 4);
        }
        &buffer[..length]
    }
}

impl Names {
    pub fn with_capacity(names: usize) -> Self {
        Self { spans: Vec::with_capacity(names), table: HashTable::with_capacity(names), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline]
    pub fn get(&self, id: u32) -> &str {
        let (start, end) = self.spans[id as usize];
        &self.text[start..end]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.spans.iter().map(|&(start, end)| &self.text[start..end])
    }

    #[inline(always)]
    pub fn find(&self, name: &(impl AsRef<[u8]> + ?Sized)) -> Option<u32> {
        let name = name.as_ref();
        match Short::new(name) {
            Some(short) => self.find_short(short),
            None => {
                let fingerprint = self.hasher.hash_one(name);
                let is_name = |slot: &Slot| slot.fingerprint == fingerprint && self.bytes(slot.id) == name;
                self.table.find(self.hasher.hash_one(fingerprint), is_name).map(|slot| slot.id)
            }
        }
    }

    #[inline(always)]
    pub fn find_short(&self, name: Short) -> Option<u32> {
        let is_name = |slot: &Slot| slot.fingerprint == name.fingerprint && slot.length == name.length;
        self.table.find(self.hasher.hash_one(name.fingerprint), is_name).map(|slot| slot.id)
    }

    #[inline]
    fn bytes(&self, id: u32) -> &[u8] {
        let (start, end) = self.spans[id as usize];
        &self.text.as_bytes()[start..end]
    }

    /// The number of `name`, which is added if it is new.
    pub fn add(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| self.push(name))
    }

    /// Frees most of the memory. After this, names can be listed and got by number, but not found or added.
    pub fn drop_index(&mut self) {
        self.table = HashTable::new();
    }

    /// Adds a name that is known to be new.
    pub fn push(&mut self, name: &str) -> u32 {
        let slot = Slot {
            fingerprint: Short::new(name.as_bytes())
                .map_or_else(|| self.hasher.hash_one(name.as_bytes()), |short| short.fingerprint),
            length: name.len() as u32,
            id: self.spans.len() as u32,
        };
        self.spans.push((self.text.len(), self.text.len() + name.len()));
        self.text.push_str(name);
        let hash = |slot: &Slot| self.hasher.hash_one(slot.fingerprint);
        self.table.insert_unique(hash(&slot), slot, hash);
        slot.id
    }
}
