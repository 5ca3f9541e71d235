//! Distinct strings, numbered in the order they were first seen.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// The strings lie in one buffer, which keeps a genome's worth of names in the processor's cache.
#[derive(Debug, Default)]
pub(crate) struct Names {
    text: String,
    spans: Vec<(usize, usize)>,
    table: HashTable<u32>,
    hasher: RandomState,
}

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

    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        let is_name = |&id: &u32| {
            let (start, end) = self.spans[id as usize];
            self.text.as_bytes()[start..end] == *name.as_bytes()
        };
        self.table.find(self.hasher.hash_one(name), is_name).copied()
    }

    /// The number of `name`, which is added if it is new.
    #[inline]
    pub fn add(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| self.push(name))
    }

    fn push(&mut self, name: &str) -> u32 {
        let Self { text, spans, table, hasher } = self;
        let id = spans.len() as u32;
        spans.push((text.len(), text.len() + name.len()));
        text.push_str(name);
        table.insert_unique(hasher.hash_one(name), id, |&id| {
            let (start, end) = spans[id as usize];
            hasher.hash_one(&text[start..end])
        });
        id
    }
}
