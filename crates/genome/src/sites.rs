//! How many substitutions of each type and effect a gene can have, and the table `site_counts` that says so.

use std::collections::BTreeMap;

use oncoprop_base::columns::{Input, Numbers};
use oncoprop_base::{Error, RecordBatch, Result};

use crate::codons::Substitution;
use crate::{ByClass, ByType, Change, Effect, TYPE_NAMES, bases, dot};

/// The column with the length of the coding sequence.
pub const LENGTH: &str = "CDS_size";

/// The first four of [`Effect::CLASSES`], as the table's columns name them.
const EFFECTS: [&str; 4] = ["silent", "missense", "nonsense", "splicing"];

/// Possible substitutions by [`Effect::class`] and then by type.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts(pub [[usize; 9]; 4]);

impl Counts {
    /// The table's column for each of [`Self::values`].
    pub fn names() -> impl Iterator<Item = String> {
        EFFECTS.into_iter().flat_map(|effect| TYPE_NAMES.map(|kind| format!("{kind}_{effect}")))
    }

    pub fn values(&self) -> impl Iterator<Item = usize> + use<> {
        self.0.into_iter().flatten()
    }

    pub fn add(&mut self, substitutions: impl IntoIterator<Item = Substitution>) {
        substitutions.into_iter().for_each(|one| self.0[one.effect.class()][one.change.kind()] += 1);
    }

    /// Counts the three changes of the base at `place`.
    pub fn add_splice_site(&mut self, sequence: &[u8], place: usize) {
        for to in bases::others(sequence[place]) {
            self.0[Effect::Splice.class()][Change::at(sequence, place, to).kind()] += 1;
        }
    }
}

/// The possible substitutions in a gene.
#[derive(Debug, Clone)]
pub struct Sites {
    pub silent: ByType,
    pub missense: ByType,
    pub nonsense: ByType,
    pub splice: ByType,
    /// The length of the coding sequence.
    pub bases: f64,
}

impl Sites {
    /// As in this share of a cohort.
    pub fn scaled(self, share: f64) -> Self {
        let [silent, missense, nonsense, splice] =
            [self.silent, self.missense, self.nonsense, self.splice].map(|sites| sites.map(|count| count * share));
        Self { silent, missense, nonsense, splice, bases: self.bases * share }
    }

    pub fn altering(&self) -> ByType {
        std::array::from_fn(|kind| self.missense[kind] + self.nonsense[kind] + self.splice[kind])
    }

    /// The gene's exposure to each class: its expected substitutions at these rates, and its length for indels.
    pub fn exposure(&self, rates: &ByType) -> ByClass {
        let expected = |sites: &ByType| dot(sites, rates);
        let Self { silent, missense, nonsense, splice, bases } = self;
        [expected(silent), expected(missense), expected(nonsense), expected(splice), *bases, *bases]
    }
}

/// The first complete row of each gene in the table `site_counts`.
pub fn read(table: &RecordBatch) -> Result<BTreeMap<&str, Sites>> {
    let input = Input::new("site_counts", table);
    let columns: Vec<Numbers> = Counts::names().map(|name| input.required(&name)).collect::<Result<_>>()?;
    let bases: Numbers = input.required(LENGTH)?;

    let sites_in = |row: usize| {
        let count = |column: &Numbers| column.get(row).filter(|count| (0.0..1e9).contains(count));
        let counts: Vec<f64> = columns.iter().map(count).collect::<Option<_>>()?;
        let &[silent, missense, nonsense, splice] = counts.as_chunks().0 else { return None };
        let sites = Sites { silent, missense, nonsense, splice, bases: count(&bases)? };
        let some = |counts: &ByType| counts.iter().sum::<f64>() >= 1.0;
        (sites.bases >= 1.0 && some(&sites.silent) && some(&sites.missense)).then_some(sites)
    };
    let mut genes = BTreeMap::new();
    for (row, gene) in input.genes()? {
        if let Some(sites) = sites_in(row) {
            genes.entry(gene).or_insert(sites);
        }
    }
    if genes.is_empty() && input.rows() > 0 {
        return Err(Error::bad_input(
            "table `site_counts`: no row has a count in every column, with some silent and some missense sites",
        ));
    }
    Ok(genes)
}
