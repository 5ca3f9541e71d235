//! Parses a table once for all the plugins of a library that are given it.

use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use arrow_array::RecordBatch;

/// What was made from a table. It keeps the table alive, so that no other table can come to lie at the same addresses.
#[derive(Debug)]
pub struct Shared<T>(Arc<(RecordBatch, T)>);

impl<T> Shared<T> {
    /// Another value from the same table, which no memo knows.
    pub fn with<U>(&self, value: U) -> Shared<U> {
        Shared(Arc::new((self.0.0.clone(), value)))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.1
    }
}

/// Remembers each value for as long as it is in use, and keeps the latest few for the plugins that run next.
///
/// A table that crosses the C boundary is a new object each time, but its buffers stay where they are and never
/// change. So a table is known by its buffers' addresses, at no cost.
pub struct Memo<T> {
    kept: usize,
    entries: Mutex<Entries<T>>,
}

struct Entries<T> {
    all: Vec<Weak<(RecordBatch, T)>>,
    /// The latest first.
    latest: Vec<Shared<T>>,
}

impl<T> Memo<T> {
    pub const fn keeping(latest: usize) -> Self {
        Self { kept: latest, entries: Mutex::new(Entries { all: Vec::new(), latest: Vec::new() }) }
    }

    /// `make` must depend on the table alone. No lock is held while it runs, so two threads that come at once both do.
    pub fn get<E>(&self, table: &RecordBatch, make: impl FnOnce(&RecordBatch) -> Result<T, E>) -> Result<Shared<T>, E> {
        let known = self.lock().all.iter().filter_map(Weak::upgrade).find(|entry| is_same(&entry.0, table));
        let entry = match known {
            Some(entry) => entry,
            None => Arc::new((table.clone(), make(table)?)),
        };
        let mut entries = self.lock();
        entries.latest.retain(|other| !Arc::ptr_eq(&other.0, &entry));
        entries.latest.insert(0, Shared(entry.clone()));
        entries.latest.truncate(self.kept);
        entries.all.retain(|other| other.strong_count() > 0 && other.as_ptr() != Arc::as_ptr(&entry));
        entries.all.push(Arc::downgrade(&entry));
        Ok(Shared(entry))
    }

    fn lock(&self) -> MutexGuard<'_, Entries<T>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn is_same(a: &RecordBatch, b: &RecordBatch) -> bool {
    a.num_rows() == b.num_rows()
        && a.schema_ref().fields() == b.schema_ref().fields()
        && a.columns().iter().zip(b.columns()).all(|(a, b)| a.to_data().ptr_eq(&b.to_data()))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use arrow_array::ffi::{from_ffi, to_ffi};
    use arrow_array::{Array, StructArray};

    use super::*;
    use crate::table::{self, of_numbers, of_texts};

    fn numbers(name: &str, values: [f64; 3]) -> RecordBatch {
        table::new([("gene", of_texts(["", "", ""])), (name, of_numbers(values))]).unwrap()
    }

    #[allow(unsafe_code, reason = "as at the C boundary")]
    fn crossed(table: &RecordBatch) -> RecordBatch {
        let (array, schema) = to_ffi(&StructArray::from(table.clone()).into_data()).unwrap();
        // SAFETY: Arrow has just exported both.
        StructArray::from(unsafe { from_ffi(array, &schema) }.unwrap()).into()
    }

    #[test]
    fn only_the_very_same_table_is_known_and_only_while_it_is_in_use_or_recent() {
        let (memo, made) = (Memo::keeping(1), Cell::new(0));
        let get =
            |table: &RecordBatch| memo.get(&crossed(table), |_| Ok::<_, ()>(made.replace(made.get() + 1))).unwrap();
        let first = numbers("x", [1.0, f64::NAN, 3.0]);
        assert_eq!([*get(&first), *get(&first)], [0, 0]);

        let in_use = get(&first);
        let renamed = table::new(["gene", "y"].into_iter().zip(first.columns().iter().cloned())).unwrap();
        let others = [numbers("x", [1.0, f64::NAN, 4.0]), first.slice(0, 2), first.slice(1, 2), renamed];
        assert_eq!(others.each_ref().map(|table| *get(table)), [1, 2, 3, 4]);
        assert_eq!((*get(&first), *get(&others[0])), (0, 5));
        drop(in_use);
        assert_eq!(*get(&first), 6);
    }

    #[test]
    fn a_failure_is_not_remembered() {
        let (memo, table) = (Memo::keeping(1), numbers("x", [1.0; 3]));
        assert!(memo.get(&table, |_| Err(())).is_err());
        assert_eq!(*memo.get(&table, |_| Ok::<_, ()>(7)).unwrap(), 7);
    }
}
