//! Mutations, as MAF or in another layout: each file is read into compact rows, and all are merged into one table.

mod annovar;
mod build;
mod columns;
mod effect;
mod fields;
mod identifiers;
mod layout;
mod lost;
mod marks;
mod memo;
mod merge;
mod named;
mod naming;
mod output;
mod protein;
mod reader;
mod transcript;
mod vcf;

pub(crate) use build::agree_on_build;
use fields::Context;
pub(crate) use fields::patient_of;
pub use identifiers::Identifiers;
pub(crate) use layout::{Shared, holds_mutations, read};
pub(crate) use lost::check_rows;
pub(crate) use merge::{Files, Sorted, merge};
pub(crate) use named::Named;
use oncoprop_genome::Effect;
pub(crate) use output::Merged;

use crate::Build;
use crate::genes::{Chromosome, Names};

/// A MAF's rows by column. Text is held as numbers in [`Maf::words`], and 0 is "not known" throughout.
#[derive(Default)]
struct Mutations {
    samples: Vec<u32>,
    /// Where the row says whose its sample is.
    patients: Vec<u32>,
    chromosomes: Vec<u32>,
    positions: Vec<u32>,
    references: Vec<u32>,
    alternates: Vec<u32>,
    effects: Vec<Effect>,
    protein_positions: Vec<i32>,
    residues: Vec<[u8; 2]>,
    /// These four end early where the file has none.
    marks: Vec<marks::Marks>,
    cohorts: Vec<u32>,
    annotations: Vec<Annotation>,
    /// The tumour's reads with the reference allele, with the other, and in all. Here it is [`NO_COUNT`] that is not known.
    reads: Vec<[i32; 3]>,
    /// Each row's values in the columns of `--where` and `--by`, one row after another.
    values: Vec<u32>,
}

const NO_COUNT: i32 = -1;

#[derive(Clone, Copy)]
struct Annotation {
    context: Context,
    sift: f64,
    polyphen: f64,
}

impl Annotation {
    const NONE: Self = Self { context: Context::NONE, sift: f64::NAN, polyphen: f64::NAN };
}

/// One file's mutations, one for each row of its ledger.
#[derive(Default)]
pub(crate) struct Maf {
    words: Names,
    mutations: Mutations,
    pub header: crate::values::Header,
    /// Each build that the file states, and the first line that does.
    builds: Vec<(Build, u32)>,
    /// How many positions a spreadsheet has rounded, and the first line with one.
    rounded: Option<(usize, u32)>,
    /// Likewise for rows with more cells than the header.
    overlong: Option<(usize, u32)>,
}

impl Maf {
    pub(crate) fn empty() -> Self {
        let mut maf = Self::default();
        maf.words.add("");
        maf
    }

    /// That of each row, before the files are merged.
    pub(crate) fn chromosomes(&self) -> Vec<Chromosome> {
        let mut known = vec![None; self.words.len()];
        let of = |&word: &u32| *known[word as usize].get_or_insert_with(|| Chromosome::of(self.words.get(word)));
        self.mutations.chromosomes.iter().map(of).collect()
    }
}
