//! Presents a file of another layout as the table that a reader expects.

use super::record::Record;
use super::{Row, Table, vocabulary};

impl Table {
    /// A table of this file with other columns, whose rows are [`Table::put`] in one at a time.
    pub(crate) fn derived(&self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let columns: Vec<String> = columns.into_iter().map(Into::into).collect();
        Self {
            name: self.name.clone(),
            format: self.format.clone(),
            keys: columns.iter().map(|name| vocabulary::key(name)).collect(),
            columns,
            aliases: Vec::new(),
            header: None,
            is_header_guessed: false,
            titles: Vec::new(),
            vcf_header: None,
            mark: self.mark,
            preview: Default::default(),
            rest: Box::new(Vec::new().into_iter()),
            current: Record::default(),
        }
    }

    /// The row of these cells, which stands for `line` of the file.
    pub(crate) fn put<'a>(&mut self, line: u32, cells: impl IntoIterator<Item = &'a str>) -> Row<'_> {
        self.current.reset(line);
        cells.into_iter().for_each(|cell| self.current.push(cell));
        Row { table: self, record: &self.current }
    }

    /// Makes [`Table::column`] give `column` for `name`, whatever else has that name.
    pub(crate) fn alias(&mut self, name: &'static str, column: usize) {
        self.aliases.push((name, column));
    }
}
