//! How a reader enters rows in a ledger, within the limits.

use super::{Entry, Ledger, NONE, TITLE};
use crate::error::quoted;
use crate::genes::Short;
use crate::{Result, Role, Row, Source, Table, limits};

impl Ledger {
    /// Opens the account of `table`, and of `source` that it reads.
    pub fn open(role: Role, source: &Source, table: &Table) -> Result<Self> {
        let mut ledger = Self::new(source.name(), role, table.format());
        for title in table.titles() {
            ledger.refuse(&title, title.cells().find(|cell| !cell.is_empty()).unwrap_or(""), TITLE)?;
        }
        if let Some(line) = table.guessed_header() {
            ledger.note(format!("line {line} is taken for the header ({})", table.labels(0..table.width().min(5))));
        }
        Ok(ledger)
    }

    #[inline]
    fn check_room(&self, line: u32) -> Result<()> {
        let (limit, what) = match self.role {
            Role::Network | Role::FunctionalNetwork => (limits::EDGES, "edges"),
            Role::Mutations => (limits::MUTATIONS, "mutations"),
            _ => (limits::ROWS, "rows"),
        };
        if self.rows_read() < limit { Ok(()) } else { Err(limits::exceeded(&self.name, limit, what).at(line)) }
    }

    /// Refuses more values than the limit, with `columns` of them for each row taken.
    pub fn check_cells(&self, columns: usize) -> Result<()> {
        if self.rows.len() * columns <= limits::CELLS {
            Ok(())
        } else {
            Err(limits::exceeded(&self.name, limits::CELLS, "values"))
        }
    }

    /// Gives the last row a name.
    #[inline(always)]
    fn set_name(&mut self, side: u8, name: &[u8]) -> Result<()> {
        let row = self.rows.len() - 1;
        if let Some(short) = Short::new(name) {
            self.waiting.push((short, row as u32, side));
            return if self.waiting.len() < 1024 { Ok(()) } else { self.look_up_waiting() };
        }
        self.rows[row].names[usize::from(side)] = match self.names.find(name) {
            Some(id) => id,
            None => self.new_name(name).map_err(|error| error.at(self.rows[row].line))?,
        };
        Ok(())
    }

    /// Completes the names of the rows taken so far. It must follow the last row.
    pub fn close(&mut self) -> Result<()> {
        self.look_up_waiting()?;
        // Thousands of ledgers may be held at once.
        self.waiting = Vec::new();
        self.names.drop_index();
        Ok(())
    }

    fn look_up_waiting(&mut self) -> Result<()> {
        let mut waiting = std::mem::take(&mut self.waiting);
        for (name, row, side) in waiting.drain(..) {
            self.rows[row as usize].names[usize::from(side)] = match self.names.find_short(name) {
                Some(id) => id,
                None => {
                    self.new_name(name.spell(&mut [0; 8])).map_err(|error| error.at(self.rows[row as usize].line))?
                }
            };
        }
        self.waiting = waiting;
        Ok(())
    }

    #[inline(never)]
    fn new_name(&mut self, name: &[u8]) -> Result<u32> {
        let name = str::from_utf8(name).unwrap_or("\u{fffd}");
        if self.names.len() == limits::GENES {
            return Err(limits::exceeded(&self.name, limits::GENES, "distinct genes"));
        }
        let (problem, advice) = if name.len() > limits::NAME_BYTES {
            (
                format!("is longer than the limit of {} bytes", limits::NAME_BYTES),
                "Check the gene column and the delimiter",
            )
        } else if !name.is_ascii() && name.contains(char::REPLACEMENT_CHARACTER) {
            ("is not valid UTF-8".to_owned(), "Save the file as UTF-8")
        } else if name.contains(char::is_control) {
            (
                "holds a tab, a line break or a control character".to_owned(),
                "Look for a stray quote or mixed delimiters",
            )
        } else {
            return Ok(self.names.push(name));
        };
        Err(self.error(format!("the gene name {} {problem}", quoted(name)), advice))
    }

    /// Takes a row about one gene.
    #[inline(always)]
    pub fn keep(&mut self, line: u32, gene: impl AsRef<[u8]>) -> Result<()> {
        self.check_room(line)?;
        self.rows.push(Entry { line, names: [NONE; 2], reason: NONE });
        self.set_name(0, gene.as_ref())
    }

    /// Takes a row about two genes.
    #[inline]
    pub fn keep_pair(&mut self, line: u32, a: &[u8], b: &[u8]) -> Result<()> {
        self.keep(line, a)?;
        self.set_name(1, b)
    }

    pub fn keep_plain(&mut self, row: &Row<'_>) -> Result<()> {
        self.check_room(row.line())?;
        self.plain_rows += 1;
        Ok(())
    }

    /// Leaves a row out as it is read.
    pub fn refuse(&mut self, row: &Row<'_>, written: &str, reason: &str) -> Result<()> {
        self.check_room(row.line())?;
        let names = [self.texts.add(&written[..written.floor_char_boundary(limits::NAME_BYTES)]), NONE];
        self.refused.push(Entry { line: row.line(), names, reason: self.texts.add(reason) });
        Ok(())
    }
}
