//! The account of one input: every row is either used or excluded for a stated reason.

use std::ops::Range;

use crate::error::quoted;
use crate::genes::{Basis, Identity, Meaning, Names, Short};
use crate::{Error, Result, Role, Row, Source, Table, limits};

/// No name, gene or reason.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry {
    pub line: u32,
    /// The row's gene as written, and for an edge the second one.
    pub names: [u32; 2],
    /// Why the row is excluded, if it is.
    pub reason: u32,
}

impl Entry {
    pub fn is_used(&self) -> bool {
        self.reason == NONE
    }

    pub fn names(&self) -> impl Iterator<Item = u32> + use<> {
        self.names.into_iter().filter(|&name| name != NONE)
    }
}

#[derive(Debug)]
pub(crate) struct Ledger {
    pub name: String,
    pub role: Role,
    pub format: String,
    pub digest: String,
    /// The gene names as written, and after [`Ledger::resolve`] what each stands for.
    pub names: Names,
    pub meanings: Vec<Meaning>,
    /// The rows that a reader took. Its own values are in the same order.
    pub rows: Vec<Entry>,
    /// The rows that a reader did not take. Their names are in `texts`.
    pub refused: Vec<Entry>,
    /// Rows that were used but are not about one of the study's genes.
    pub plain_rows: usize,
    /// Reasons, and the names in refused rows.
    pub texts: Names,
    pub notes: Vec<String>,
    /// Names yet to be looked up, with their row and side. In a batch, the waits for memory overlap.
    waiting: Vec<(Short, u32, u8)>,
}

impl Ledger {
    pub fn new(name: &str, role: Role, format: &str) -> Self {
        Self {
            name: name.to_owned(),
            role,
            format: format.to_owned(),
            digest: String::new(),
            names: Names::default(),
            meanings: Vec::new(),
            rows: Vec::new(),
            refused: Vec::new(),
            plain_rows: 0,
            texts: Names::default(),
            notes: Vec::new(),
            waiting: Vec::new(),
        }
    }

    /// Opens the account of `table`, and of `source` that it reads.
    pub fn open(role: Role, source: &Source, table: &Table) -> Result<Self> {
        let mut ledger = Self::new(source.name(), role, table.format());
        for title in table.titles() {
            ledger.refuse(
                &title,
                title.cells().find(|cell| !cell.is_empty()).unwrap_or(""),
                "a title above the table",
            )?;
        }
        if let Some(line) = table.guessed_header() {
            ledger.note(format!("line {line} is taken for the header ({})", table.labels(0..table.width().min(5))));
        }
        Ok(ledger)
    }

    /// Puts the recognised layout before the container: `MAF (text)`.
    pub fn describe(&mut self, layout: &str) {
        self.format = format!("{layout} ({})", self.format);
    }

    pub fn note(&mut self, note: impl AsRef<str>) {
        self.notes.push(format!("{}: {}.", self.name, note.as_ref()));
    }

    pub fn error(&self, cause: impl Into<String>, advice: impl Into<String>) -> Error {
        Error::new(&self.name, cause, advice)
    }

    pub fn rows_read(&self) -> usize {
        self.rows.len() + self.refused.len() + self.plain_rows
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

    /// Leaves out a row that was taken.
    pub fn exclude(&mut self, index: usize, reason: &str) {
        self.rows[index].reason = self.texts.add(reason);
    }

    /// Finds the gene of every name, and excludes the rows that have none.
    pub fn resolve(&mut self, identity: &mut Identity) {
        self.resolve_with(|name| identity.resolve(name));
    }

    pub fn resolve_with(&mut self, mut resolve: impl FnMut(&str) -> Result<Meaning, String>) {
        self.meanings.reserve_exact(self.names.len());
        let mut reasons = vec![NONE; self.names.len()];
        for (name, reason) in self.names.iter().zip(&mut reasons) {
            self.meanings.push(resolve(name).unwrap_or_else(|why| {
                *reason = self.texts.add(&why);
                Meaning { gene: NONE, basis: Basis::Unknown }
            }));
        }
        if reasons.iter().any(|&reason| reason != NONE) {
            for row in self.rows.iter_mut().filter(|row| row.is_used()) {
                row.reason = row.names().map(|name| reasons[name as usize]).min().unwrap_or(NONE);
            }
        }
    }

    /// What the first name of a row stands for.
    #[inline]
    pub fn meaning(&self, index: usize) -> Meaning {
        self.meanings[self.rows[index].names[0] as usize]
    }

    /// The indices of the rows still in use.
    pub fn used(&self) -> impl Iterator<Item = usize> + Clone {
        self.rows.iter().enumerate().filter(|(_, row)| row.is_used()).map(|(index, _)| index)
    }

    /// The rows still in use, as runs.
    pub fn used_ranges(&self) -> Vec<Range<usize>> {
        let mut start = 0;
        let range = |run: &[Entry]| {
            let range = start..start + run.len();
            start = range.end + 1;
            range
        };
        self.rows.split(|row| !row.is_used()).map(range).filter(|range| !range.is_empty()).collect()
    }

    /// Leaves one row to each gene: the one of lowest `rank`, and of those the first. Returns the genes that had more.
    pub fn keep_best<R: PartialOrd>(&mut self, genes: usize, rank: impl Fn(usize, Basis) -> R) -> Vec<u32> {
        let mut best = vec![usize::MAX; genes];
        let mut losers = Vec::new();
        let rank = |index: usize| rank(index, self.meaning(index).basis);
        for index in self.used() {
            let best = &mut best[self.meaning(index).gene as usize];
            if *best == usize::MAX {
                *best = index;
            } else {
                losers.push(if rank(index) < rank(*best) { std::mem::replace(best, index) } else { index });
            }
        }
        let mut repeated = Vec::new();
        for index in losers {
            let gene = self.meaning(index).gene;
            let line = self.rows[best[gene as usize]].line;
            self.exclude(index, &format!("the gene is listed twice, and line {line} is used"));
            repeated.push(gene);
        }
        repeated.sort_unstable();
        repeated.dedup();
        repeated
    }

    /// Refuses an input of which nothing is left.
    pub fn require_used(&self) -> Result<()> {
        if self.used().next().is_some() {
            return Ok(());
        }
        let last = self.rows.last().or(self.refused.last());
        let why = last.map_or(String::new(), |row| format!(" (line {}: {})", row.line, self.texts.get(row.reason)));
        Err(self.error(format!("none of its rows can be used{why}"), "Check that this is the right file for its flag"))
    }
}
