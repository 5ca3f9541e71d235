//! The account of one input: every row is either used or excluded for a stated reason.

mod intake;

use std::collections::BTreeSet;

use crate::genes::{Basis, Chromosome, Identity, Meaning, Names, Short};
use crate::{Error, Finding, Result, Role};

pub(crate) const TITLE: &str = "a title above the table";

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
    /// One for each of `rows`, or none if the file gives none.
    pub chromosomes: Vec<Chromosome>,
    /// The rows that a reader did not take. Their names are in `texts`.
    pub refused: Vec<Entry>,
    /// Rows that were used but are not about one of the study's genes.
    pub plain_rows: usize,
    /// Reasons, and the names in refused rows.
    pub texts: Names,
    /// The reasons that the cohort's checks gave, which are no fault of a row's gene.
    pub cleaned: BTreeSet<u32>,
    pub notes: Vec<String>,
    /// What its reader's checks found.
    pub findings: Vec<Finding>,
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
            chromosomes: Vec::new(),
            refused: Vec::new(),
            plain_rows: 0,
            texts: Names::default(),
            cleaned: BTreeSet::new(),
            notes: Vec::new(),
            findings: Vec::new(),
            waiting: Vec::new(),
        }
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

    /// Leaves out a row that was taken.
    pub fn exclude(&mut self, index: usize, reason: &str) {
        self.rows[index].reason = self.texts.add(reason);
    }

    /// As [`Self::exclude`], for the cohort's checks.
    pub fn clean_away(&mut self, index: usize, reason: &str) {
        self.exclude(index, reason);
        self.cleaned.insert(self.rows[index].reason);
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
        self.exclude_by_name(&reasons);
    }

    /// Leaves out the rows in use that have a name with a reason. `reasons` has one, or [`NONE`], for each name.
    pub fn exclude_by_name(&mut self, reasons: &[u32]) {
        if reasons.iter().all(|&reason| reason == NONE) {
            return;
        }
        for row in self.rows.iter_mut().filter(|row| row.is_used()) {
            let [first, second] = row.names.map(|name| reasons.get(name as usize).copied().unwrap_or(NONE));
            row.reason = first.min(second);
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
