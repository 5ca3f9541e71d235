//! Mutation Annotation Format: streams one file into compact rows.

mod build;
mod columns;
mod effect;
mod fields;
mod merge;
mod output;
mod protein;

use std::sync::atomic::{AtomicUsize, Ordering};

pub(crate) use build::agree_on_build;
pub(crate) use columns::has_header;
use columns::{ABSENT, Columns};
use effect::Effect;
use fields::{Context, Position};
pub(crate) use merge::merge;
use protein::Change;

use crate::error::quoted;
use crate::genes::Names;
use crate::ledger::Ledger;
use crate::number::is_missing;
use crate::{Build, Result, Row, Table, limits};

/// A row of a MAF. Text is held as numbers in [`Maf::words`], and 0 is "not known" throughout.
#[derive(Clone, Copy)]
struct Mutation {
    patient: u32,
    cohort: u32,
    chromosome: u32,
    position: u32,
    reference: u32,
    alternate: u32,
    change: Change,
    effect: Effect,
}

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
    mutations: Vec<Mutation>,
    /// Ends early if the file has none.
    annotations: Vec<Annotation>,
    /// Each build that the file states, and the first line that does.
    builds: Vec<(Build, u32)>,
    /// How many positions a spreadsheet has rounded, and the first line with one.
    rounded: Option<(usize, u32)>,
    /// Likewise for rows with more cells than the header.
    overlong: Option<(usize, u32)>,
}

/// What a column's cells mean, worked out once for each distinct cell.
struct Memo<T> {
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
    #[inline]
    fn get(&mut self, cell: &str, work_out: impl FnOnce() -> T) -> T {
        self.last = self.cells.add(cell);
        if self.last as usize == self.meanings.len() {
            self.meanings.push(work_out());
        }
        self.meanings[self.last as usize]
    }

    /// For a column that mostly repeats the row above.
    #[inline]
    fn get_repeating(&mut self, cell: &str, work_out: impl FnOnce() -> T) -> T {
        match self.meanings.get(self.last as usize) {
            Some(&meaning) if self.cells.get(self.last) == cell => meaning,
            _ => self.get(cell, work_out),
        }
    }
}

#[derive(Default)]
struct Reader {
    maf: Maf,
    effects: Memo<Option<Effect>>,
    patients: Memo<u32>,
    chromosomes: Memo<u32>,
    alleles: Memo<u32>,
    builds: Memo<Option<Build>>,
}

/// The words that every file starts with, so that the commonest need no look-up.
const FIRST_WORDS: [&str; 6] = ["", "A", "C", "G", "T", "-"];

/// `total` counts the rows of all the study's MAFs, which are read side by side.
pub(crate) fn read(mut table: Table, ledger: &mut Ledger, total: &AtomicUsize) -> Result<Maf> {
    const COUNTED_AT_ONCE: usize = 1024;
    let mut reader = Reader::default();
    FIRST_WORDS.iter().for_each(|word| _ = reader.maf.words.add(word));
    ledger.describe("MAF");
    // A sample without mutations may leave a file without even a header.
    if table.columns().is_empty() && table.preview().next().is_none() {
        return Ok(reader.maf);
    }
    let count = |ledger: &Ledger, rows: usize| match total.fetch_add(rows, Ordering::Relaxed) + rows > limits::MUTATIONS
    {
        true => Err(limits::exceeded(&ledger.name, limits::MUTATIONS, "mutations in all MAFs together")),
        false => Ok(()),
    };
    let mut columns = Columns::find(&table)?;
    let mut uncounted = 0;
    while let Some(row) = table.next_row()? {
        match reader.effect(&row, &columns) {
            Some(effect) => reader.add(&row, &columns, effect, ledger)?,
            // Files that were joined end to end may each have their own columns.
            None if row.cells().any(columns::is_header_cell) => {
                table.adopt_header();
                columns = Columns::find(&table)?;
            }
            None => {
                let reason = match row.get(columns.effect) {
                    "" => "the row is cut short, or has no variant classification".to_owned(),
                    cell => format!("the variant classification {} is not known", quoted(cell)),
                };
                ledger.refuse(&row, row.get(columns.gene), &reason)?;
            }
        }
        uncounted += 1;
        if uncounted == COUNTED_AT_ONCE {
            count(ledger, std::mem::take(&mut uncounted))?;
        }
    }
    count(ledger, uncounted)?;
    Ok(reader.maf)
}

impl Reader {
    #[inline]
    fn effect(&mut self, row: &Row<'_>, columns: &Columns) -> Option<Effect> {
        let mut parse = |cell: &str| self.effects.get(cell, || Effect::parse(cell));
        match parse(row.get(columns.effect)) {
            None => parse(row.get(columns.consequence)),
            // Splice_Region covers synonymous changes near an exon's end as well as intronic ones.
            Some(Effect::Noncoding) if parse(row.get(columns.consequence)) == Some(Effect::Silent) => {
                Some(Effect::Silent)
            }
            effect => effect,
        }
    }

    #[inline]
    fn allele(&mut self, cell: &str) -> u32 {
        const SINGLE: [u8; 256] = {
            let (mut words, mut word) = ([0; 256], 1);
            while word < FIRST_WORDS.len() {
                words[FIRST_WORDS[word].as_bytes()[0] as usize] = word as u8;
                word += 1;
            }
            words
        };
        match *cell.as_bytes() {
            [base] if SINGLE[usize::from(base)] != 0 => u32::from(SINGLE[usize::from(base)]),
            _ => self.alleles.get(cell, || self.maf.words.add(&fields::allele(cell))),
        }
    }

    /// A column of patients goes first, then a barcode of a known scheme, then GDC's case, then the sample itself.
    #[inline]
    fn patient(&mut self, row: &Row<'_>, columns: &Columns) -> u32 {
        let named = Some(row.get(columns.patient)).filter(|cell| !cell.is_empty() && !is_missing(cell));
        let sample = named.unwrap_or_else(|| row.get(columns.sample));
        self.patients.get_repeating(sample, || {
            let case = named.is_none().then(|| row.get(columns.case));
            let plain = || case.into_iter().chain([sample]).find(|cell| !is_missing(cell)).unwrap_or("").to_owned();
            self.maf.words.add(&fields::patient_of(sample).unwrap_or_else(plain))
        })
    }

    fn note_build(&mut self, row: &Row<'_>, cell: &str) -> Result<()> {
        match self.builds.get_repeating(cell, || cell.parse().ok()) {
            Some(build) if self.maf.builds.iter().all(|(seen, _)| *seen != build) => {
                self.maf.builds.push((build, row.line()))
            }
            None if !is_missing(cell) => {
                let cause = format!("the genome build {}", cell.parse::<Build>().err().unwrap_or_default());
                return Err(row.error(cause, "Give human mutations, and correct the NCBI_Build column"));
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, row: &Row<'_>, columns: &Columns, effect: Effect, ledger: &mut Ledger) -> Result<()> {
        let gene = row.get(columns.gene);
        let patient = self.patient(row, columns);
        if patient == 0 {
            return ledger.refuse(row, gene, "the row is cut short, or names no sample");
        }
        let status = row.get(columns.status);
        if ["Germline", "LOH", "Wildtype"].iter().any(|other| other.eq_ignore_ascii_case(status)) {
            return ledger.refuse(row, gene, &format!("not somatic: the mutation status is {status}"));
        }
        let position = match fields::position(row.get(columns.position)) {
            Position::Known(position) => position,
            Position::Missing => 0,
            Position::Rounded => {
                self.maf.rounded.get_or_insert((0, row.line())).0 += 1;
                0
            }
            Position::Invalid => return ledger.refuse(row, gene, "the position is not a whole number"),
        };
        let reference = self.allele(row.get(columns.reference));
        let mut alternate = self.allele(row.get(columns.alternate));
        // Some centres put the variant in the first of the tumour's two alleles.
        if alternate == reference || alternate == 0 {
            alternate =
                Some(self.allele(row.get(columns.other_allele))).filter(|&other| other != reference).unwrap_or(0);
        }
        let effect = match effect {
            Effect::Coding => Effect::of_alleles(self.maf.words.get(reference), self.maf.words.get(alternate)),
            effect => Some(effect),
        };
        let Some(effect) = effect else {
            return ledger.refuse(row, gene, "the effect cannot be told without the alleles");
        };
        if columns.build != ABSENT {
            self.note_build(row, row.get(columns.build))?;
        }
        let change = (columns.protein_changes.iter().find_map(|&column| Change::parse(row.get(column))))
            .or_else(|| Change::from_columns(row.get(columns.protein_position), row.get(columns.amino_acids)))
            .unwrap_or_default();
        let cell = row.get(columns.chromosome);
        let chromosome = self.chromosomes.get_repeating(cell, || self.maf.words.add(&fields::chromosome(cell)));
        let cohort = match row.get(columns.cohort) {
            "" => 0,
            cell if is_missing(cell) => 0,
            cell => self.maf.words.add(cell),
        };

        ledger.keep(row.line(), gene)?;
        if row.exceeds(columns.width) {
            self.maf.overlong.get_or_insert((0, row.line())).0 += 1;
        }
        if columns.has_annotations() {
            self.maf.annotations.resize(self.maf.mutations.len(), Annotation::NONE);
            self.maf.annotations.push(Annotation {
                context: Context::new(row.get(columns.context), self.maf.words.get(reference)),
                sift: fields::impact(row.get(columns.sift)),
                polyphen: fields::impact(row.get(columns.polyphen)),
            });
        }
        self.maf.mutations.push(Mutation {
            patient,
            cohort,
            chromosome,
            position,
            reference,
            alternate,
            change,
            effect,
        });
        Ok(())
    }
}
