//! What a column's cells mean, worked out once for each distinct cell.

use foldhash::HashMap;

/// Most columns have few values, and working each row's out again takes longer than the rest of reading it.
pub(super) struct Memo<T>(HashMap<Box<str>, T>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<T: Copy> Memo<T> {
    /// The meaning must depend on the cell alone.
    pub fn get(&mut self, cell: &str, work_out: impl FnOnce(&str) -> T) -> T {
        self.0.get(cell).copied().unwrap_or_else(|| *self.0.entry(cell.into()).or_insert(work_out(cell)))
    }
}
