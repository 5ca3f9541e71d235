//! What a column's cells mean, worked out once for each distinct cell.

use crate::Row;
use crate::genes::Names;

pub(super) struct Memo<T> {
    cells: Names,
    meanings: Vec<T>,
    last: u32,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { cells: Names::default(), meanings: Vec::new(), last: 0 }
    }
}

impl<T: Copy> Memo<T> {
    #[inline(always)]
    pub fn get(&mut self, row: &Row<'_>, column: usize, work_out: impl FnOnce(&str) -> T) -> T {
        self.last = self.cells.find(row.bytes(column)).unwrap_or_else(|| self.learn(row, column, work_out));
        self.meanings[self.last as usize]
    }

    /// For a column that mostly repeats the row above.
    #[inline(always)]
    pub fn get_repeating(&mut self, row: &Row<'_>, column: usize, work_out: impl FnOnce(&str) -> T) -> T {
        match self.meanings.get(self.last as usize) {
            Some(&meaning) if self.cells.bytes(self.last) == row.bytes(column) => meaning,
            _ => self.get(row, column, work_out),
        }
    }

    #[cold]
    fn learn(&mut self, row: &Row<'_>, column: usize, work_out: impl FnOnce(&str) -> T) -> u32 {
        self.meanings.push(work_out(row.get(column)));
        self.cells.push(row.get(column))
    }
}
