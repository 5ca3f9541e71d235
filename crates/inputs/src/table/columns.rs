//! Finds columns by name and by what they hold, and never guesses between two.

use super::Table;
use super::header::is_number;
use super::vocabulary::{GENE_COLUMNS, key};
use crate::error::{listed, quoted};
use crate::genes::is_identifier;
use crate::number::is_missing;
use crate::{Error, Result};

/// What most of a column's first rows hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Nothing,
    Numbers,
    Text,
}

impl Table {
    /// The number of columns: the header's, or else that of most of the first rows.
    pub fn width(&self) -> usize {
        if !self.columns.is_empty() {
            return self.columns.len();
        }
        let mut widths: Vec<usize> = self.preview().map(|row| row.width()).collect();
        widths.sort_unstable();
        widths.get(widths.len() * 3 / 4).copied().unwrap_or(0)
    }

    pub fn content(&self, column: usize) -> Content {
        let (filled, numbers) =
            self.values(column).fold((0, 0), |(n, k), cell| (n + 1, k + usize::from(is_number(cell))));
        match filled {
            0 => Content::Nothing,
            _ if 2 * numbers >= filled => Content::Numbers,
            _ => Content::Text,
        }
    }

    /// The cells of a column's first rows that are not missing.
    pub(crate) fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        self.preview().map(move |row| row.get(column)).filter(|cell| !is_missing(cell))
    }

    /// Whether more than half of a column's first values pass `test`.
    pub(crate) fn mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        2 * self.values(column).filter(|cell| test(cell)).count() > self.values(column).count()
    }

    pub(crate) fn holding(&self, content: Content) -> Vec<usize> {
        (0..self.width()).filter(|&column| self.content(column) == content).collect()
    }

    /// A column's name, which is empty if it has none.
    pub(crate) fn column_name(&self, column: usize) -> &str {
        self.columns.get(column).map_or("", String::as_str)
    }

    /// Whether a column has no name, or only the one that R or pandas made up.
    pub(crate) fn is_nameless(&self, column: usize) -> bool {
        self.column_name(column).trim_start_matches(['V', 'X', 'x']).bytes().all(|byte| byte.is_ascii_digit())
    }

    /// How messages refer to a column.
    pub(crate) fn label(&self, column: usize) -> String {
        match self.column_name(column) {
            "" => (column + 1).to_string(),
            name => quoted(name),
        }
    }

    pub(crate) fn labels(&self, columns: impl IntoIterator<Item = usize>) -> String {
        listed(columns.into_iter().map(|column| self.label(column)), 25)
    }

    /// The columns that have one of `names`, regardless of case and punctuation.
    pub(crate) fn all_named(&self, names: &[&str]) -> Vec<usize> {
        let keys: Vec<String> = names.iter().map(|name| key(name)).filter(|key| !key.is_empty()).collect();
        (0..self.columns.len()).filter(|&column| keys.contains(&self.keys[column])).collect()
    }

    /// The columns of exactly this name, or else those that differ only in case and punctuation.
    fn matching(&self, name: &str) -> Vec<usize> {
        let exact: Vec<usize> = (0..self.columns.len()).filter(|&column| self.columns[column] == name).collect();
        if exact.is_empty() { self.all_named(&[name]) } else { exact }
    }

    /// The column with the earliest of `names`. An exact match wins, so `x` and `X` stay apart; without one, case and
    /// punctuation are ignored.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        let aliased = |name: &str| self.aliases.iter().find(|(alias, _)| *alias == name).map(|&(_, column)| column);
        names.iter().find_map(|name| aliased(name).or_else(|| self.matching(name).first().copied()))
    }

    /// As [`Table::column`], with an error that lists the columns there are.
    pub fn require(&self, names: &[&str]) -> Result<usize> {
        self.column(names).ok_or_else(|| self.lacks(names.first().unwrap_or(&""), "Check that this is the right file"))
    }

    pub(crate) fn lacks(&self, name: &str, advice: &str) -> Error {
        let present = if self.columns.is_empty() {
            "no header was found".to_owned()
        } else {
            format!("the columns are {}", self.labels(0..self.columns.len()))
        };
        self.error(format!("there is no column {}; {present}", quoted(name)), advice)
    }

    /// The column that a user means by a name, or by a number counted from 1.
    pub(crate) fn chosen(&self, name: &str, flag: &str) -> Result<Option<usize>> {
        let by_number = name.parse::<usize>().ok().filter(|number| (1..=self.width()).contains(number));
        Ok(self.only(self.matching(name), &quoted(name), flag)?.or(by_number.map(|number| number - 1)))
    }

    /// The one column among `candidates`, not counting copies, or an error that asks for `flag`.
    pub(crate) fn only(&self, candidates: Vec<usize>, what: &str, flag: &str) -> Result<Option<usize>> {
        let Some(&first) = candidates.first() else { return Ok(None) };
        let is_copy = |column: usize| self.preview().all(|row| row.get(column) == row.get(first));
        // Columns of numbers may begin alike and then part, as the P-values of sorted results do.
        if candidates.len() == 1
            || (self.content(first) == Content::Text && candidates.iter().all(|&column| is_copy(column)))
        {
            return Ok(Some(first));
        }
        let cause = format!("{what} could be any of the columns {}", self.labels(candidates));
        Err(self.error(cause, format!("Choose with {flag}, by name or number")))
    }

    /// Whether a column only numbers the rows: it is named so, or has no name and rises in whole numbers.
    pub(crate) fn is_row_number(&self, column: usize) -> bool {
        let numbers = || self.values(column).map(|cell| cell.strip_suffix(".0").unwrap_or(cell).parse::<u64>().ok());
        match key(self.column_name(column)).as_str() {
            "" if self.columns.is_empty() => numbers().all(|n| n.is_some()) && numbers().is_sorted_by(|a, b| a < b),
            "" | "index" | "row" | "rowid" | "rank" | "no" => numbers().all(|n| n.is_some()),
            "x" => column == 0 && numbers().all(|n| n.is_some()),
            _ => false,
        }
    }

    /// Whether a column is a data frame's index, which pandas puts last in Parquet and Arrow.
    pub(crate) fn is_index(&self, column: usize) -> bool {
        self.columns.get(column).is_some_and(String::is_empty) && self.is_row_number(column)
    }

    /// The column that holds genes, by its name or else as the only one with text.
    pub fn gene_column(&self) -> Result<usize> {
        self.find_genes("--gene-column")
    }

    pub(crate) fn find_genes(&self, flag: &str) -> Result<usize> {
        let is_filled =
            |&column: &usize| self.preview().next().is_none() || self.preview().any(|row| !row.get(column).is_empty());
        let named = |group: &[&str]| self.all_named(group).into_iter().filter(is_filled).collect::<Vec<_>>();
        let surely_genes = self.all_named(&GENE_COLUMNS[..2].concat());
        if let Some(&column) = surely_genes.first().filter(|_| !surely_genes.iter().any(is_filled)) {
            return Err(self.error(
                format!("the column {} is empty", self.label(column)),
                format!("Name the gene column with {flag}"),
            ));
        }
        let text = self.holding(Content::Text);
        let mut vague = named(GENE_COLUMNS[2]);
        vague.retain(|column| text.is_empty() || text.contains(column));
        let groups = [named(GENE_COLUMNS[0]), named(GENE_COLUMNS[1]), vague, text];
        let mut candidates = groups.into_iter().find(|group| !group.is_empty()).unwrap_or_default();
        // Symbols go before descriptions and before identifiers, which name the same genes.
        let is_phrase = |cell: &str| cell.contains(' ');
        let is_word = |cell: &str| !cell.bytes().any(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
        for worse in [is_phrase, is_word, is_identifier] {
            if !candidates.iter().all(|&column| self.mostly(column, worse)) {
                candidates.retain(|&column| !self.mostly(column, worse));
            }
        }
        if let Some(column) = self.only(candidates, "the gene", flag)? {
            return Ok(column);
        }
        // Without any text, the genes may be Entrez identifiers.
        let first = (0..self.width())
            .find(is_filled)
            .filter(|&column| self.is_nameless(column) && self.mostly(column, is_identifier));
        first.ok_or_else(|| self.lacks("gene", &format!("Name the gene column with {flag}")))
    }
}
