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

/// The longest string that its fingerprint and length spell out. Most gene symbols are no longer.
const SHORT: usize = 8;

impl Names {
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
    fn fingerprint(&self, name: &[u8]) -> u64 {
        match (name.first_chunk(), name.last_chunk(), name) {
            _ if name.len() > SHORT => self.hasher.hash_one(name),
            (Some(first), Some(last), _) => {
                u64::from(u32::from_le_bytes(*first)) << 32 | u64::from(u32::from_le_bytes(*last))
            }
            (_, _, []) => 0,
            _ => u64::from(u32::from_le_bytes([name[0], name[name.len() / 2], name[name.len() - 1], 0])),
        }
    }

    #[inline(always)]
    pub fn find(&self, name: &(impl AsRef<[u8]> + ?Sized)) -> Option<u32> {
        let name = name.as_ref();
        let fingerprint = self.fingerprint(name);
        let is_alike = |slot: &Slot| slot.fingerprint == fingerprint && slot.length as usize == name.len();
        let hash = self.hasher.hash_one(fingerprint);
        if name.len() <= SHORT {
            self.table.find(hash, is_alike).map(|slot| slot.id)
        } else {
            self.table.find(hash, |slot| is_alike(slot) && self.bytes(slot.id) == name).map(|slot| slot.id)
        }
    }

    #[inline]
    pub fn bytes(&self, id: u32) -> &[u8] {
        let (start, end) = self.spans[id as usize];
        &self.text.as_bytes()[start..end]
    }

    /// The number of `name`, which is added if it is new.
    pub fn add(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| self.push(name))
    }

    /// Adds a name that is known to be new.
    pub fn push(&mut self, name: &str) -> u32 {
        let slot = Slot {
            fingerprint: self.fingerprint(name.as_bytes()),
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
