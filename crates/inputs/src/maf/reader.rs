//! Streams the rows of one file of mutations into compact ones.

use std::sync::atomic::Ordering;

use oncoprop_genome::Effect;

use super::columns::{self, ABSENT, Columns};
use super::effect::Term;
use super::fields::{self, Context, Position};
use super::layout::Shared;
use super::marks::{self, Marks};
use super::memo::Memo;
use super::protein::Change;
use super::{Annotation, Maf, NO_COUNT, lost};
use crate::error::quoted;
use crate::ledger::Ledger;
use crate::number::is_missing;
use crate::{Build, Result, Row, Table, limits, values};

/// The sample of a file that names none. It stands for one patient in each file.
const PLACEHOLDER: &str = "TUMOR";
const COUNTED_AT_ONCE: usize = 1024;

pub(super) struct Reader<'a> {
    pub shared: &'a Shared,
    maf: Maf,
    /// Rows that are not yet in the study's total.
    uncounted: usize,
    /// The rows that have been given the [`PLACEHOLDER`].
    unnamed: Vec<u32>,
    effects: Memo<Option<Term>>,
    marks: marks::Memos,
    chromosomes: Memo<u32>,
    alleles: Memo<u32>,
    builds: Memo<Option<Build>>,
    cohorts: Memo<u32>,
}

impl<'a> Reader<'a> {
    pub fn new(shared: &'a Shared) -> Self {
        Self {
            shared,
            maf: Maf::empty(),
            uncounted: 0,
            unnamed: Vec::new(),
            effects: Memo::default(),
            marks: marks::Memos::default(),
            chromosomes: Memo::default(),
            alleles: Memo::default(),
            builds: Memo::default(),
            cohorts: Memo::default(),
        }
    }

    pub fn columns(&mut self, table: &Table) -> Result<Columns> {
        Columns::find(table, self.shared).inspect(|columns| self.maf.header.add(&columns.values))
    }

    /// Reads a table that has a mutation in each row.
    pub fn read_table(&mut self, table: &mut Table, ledger: &mut Ledger) -> Result<()> {
        self.shared.named.apply(table)?;
        let mut columns = self.columns(table)?;
        while let Some(row) = table.next_row()? {
            let term = self.effect(&row, &columns);
            // Files that were joined end to end may each have their own columns.
            if term.is_none() && row.cells().any(columns::is_header_cell) {
                table.adopt_header();
                self.shared.named.apply(table)?;
                columns = self.columns(table)?;
            } else {
                self.enter(&row, &columns, term, ledger)?;
            }
        }
        Ok(())
    }

    /// Takes a row that another layout has been made into.
    pub fn take(&mut self, row: &Row<'_>, columns: &Columns, ledger: &mut Ledger) -> Result<()> {
        let term = self.effect(row, columns);
        self.enter(row, columns, term, ledger)
    }

    pub fn refuse(&mut self, row: &Row<'_>, gene: &str, reason: &str, ledger: &mut Ledger) -> Result<()> {
        ledger.refuse(row, gene, reason)?;
        self.count(ledger)
    }

    /// Gives the file a build that its layout or its name implies, unless its rows state one.
    pub fn assume(&mut self, build: Build) {
        if self.maf.builds.is_empty() {
            self.maf.builds.push((build, 1));
        }
    }

    pub fn finish(mut self, ledger: &mut Ledger) -> Result<Maf> {
        self.add_to_total(ledger)?;
        if self.unnamed.len() < ledger.rows.len() {
            self.unnamed.iter().for_each(|&row| ledger.exclude(row as usize, lost::NO_SAMPLE));
        }
        Ok(self.maf)
    }

    #[inline]
    fn count(&mut self, ledger: &Ledger) -> Result<()> {
        self.uncounted += 1;
        if self.uncounted < COUNTED_AT_ONCE { Ok(()) } else { self.add_to_total(ledger) }
    }

    fn add_to_total(&mut self, ledger: &Ledger) -> Result<()> {
        let rows = std::mem::take(&mut self.uncounted);
        if self.shared.total.fetch_add(rows, Ordering::Relaxed) + rows > limits::MUTATIONS {
            return Err(limits::exceeded(&ledger.name, limits::MUTATIONS, "mutations in all MAFs together"));
        }
        Ok(())
    }

    #[inline]
    fn enter(&mut self, row: &Row<'_>, columns: &Columns, term: Option<Term>, ledger: &mut Ledger) -> Result<()> {
        let mut refuse = |reason: &str| ledger.refuse(row, row.get(columns.gene), reason);
        match term {
            Some(Term::Structural) => refuse(lost::STRUCTURAL),
            Some(Term::Undetermined) => refuse(lost::UNDETERMINED),
            Some(term) => self.add(row, columns, term, ledger),
            None => match row.get(columns.effect) {
                cell if is_missing(cell) => refuse(lost::why_no_effect(row)),
                cell => refuse(&format!("the variant classification {} is not known", quoted(cell))),
            },
        }?;
        self.count(ledger)
    }

    #[inline]
    fn effect(&mut self, row: &Row<'_>, columns: &Columns) -> Option<Term> {
        let effect = self.effects.get(row.get(columns.effect), Term::parse);
        if !matches!(effect, None | Some(Term::Is(Effect::Noncoding) | Term::Undetermined)) {
            return effect;
        }
        // Splice_Region covers synonymous changes near an exon's end as well as intronic ones.
        let consequence = self.effects.get(row.get(columns.consequence), Term::parse);
        let is_better = consequence == Some(Term::Is(Effect::Silent)) || effect != Some(Term::Is(Effect::Noncoding));
        consequence.filter(|_| is_better).or(effect)
    }

    #[inline(always)]
    fn allele(&mut self, row: &Row<'_>, column: usize) -> u32 {
        self.alleles.get(row.get(column), |cell| self.maf.words.add(&fields::allele(cell)))
    }

    #[inline]
    fn add(&mut self, row: &Row<'_>, columns: &Columns, effect: Term, ledger: &mut Ledger) -> Result<()> {
        let mut refuse = |reason: &str| ledger.refuse(row, row.get(columns.gene), reason);
        let [sample, patient] = columns.marks.owner(row, row.get(columns.sample), &mut self.marks, &mut self.maf.words);
        if sample == 0 && columns.names_samples {
            return refuse(lost::NO_SAMPLE);
        }

        let mut position = match fields::position(row.get(columns.position)) {
            Position::Known(position) => position,
            Position::Missing => 0,
            Position::Rounded => {
                self.maf.rounded.get_or_insert((0, row.line())).0 += 1;
                0
            }
            Position::Invalid => return refuse("the position is not a whole number"),
        };
        let mut reference = self.allele(row, columns.reference);
        let mut alternate = self.allele(row, columns.alternate);
        // Some centres put the variant in the first of the tumour's two alleles.
        if alternate == reference || alternate == 0 {
            alternate = Some(self.allele(row, columns.other_allele)).filter(|&other| other != reference).unwrap_or(0);
        }
        if columns.may_be_padded {
            (position, [reference, alternate]) = self.unpadded(position, [reference, alternate]);
        }
        let effect = effect.effect(self.maf.words.get(reference), self.maf.words.get(alternate));
        let Some(effect) = effect else { return refuse("the effect cannot be told without the alleles") };
        let change = protein_change(row, columns);
        let chromosome =
            self.chromosomes.get(row.get(columns.chromosome), |cell| self.maf.words.add(&fields::chromosome(cell)));

        ledger.keep(row.line(), row.bytes(columns.gene))?;
        self.add_optional(row, columns, reference)?;
        let mutations = &mut self.maf.mutations;
        if sample == 0 {
            self.unnamed.push(mutations.samples.len() as u32);
        }
        mutations.samples.push(if sample == 0 { self.maf.words.add(PLACEHOLDER) } else { sample });
        mutations.patients.push(patient);
        mutations.chromosomes.push(chromosome);
        mutations.positions.push(position);
        mutations.references.push(reference);
        mutations.alternates.push(alternate);
        mutations.effects.push(effect);
        mutations.protein_positions.push(change.position);
        mutations.residues.push([change.residue, change.new_residue]);
        Ok(())
    }

    fn unpadded(&mut self, position: u32, alleles: [u32; 2]) -> (u32, [u32; 2]) {
        let words = &mut self.maf.words;
        if alleles.iter().all(|&allele| words.get(allele).len() < 2) {
            return (position, alleles);
        }
        let [reference, alternate] = alleles.map(|allele| words.get(allele).to_owned());
        let (position, alleles) = fields::unpadded(position, &reference, &alternate);
        (position, alleles.map(|allele| words.add(allele)))
    }

    /// Takes what only some MAFs have.
    #[inline]
    fn add_optional(&mut self, row: &Row<'_>, columns: &Columns, reference: u32) -> Result<()> {
        let Maf { words, mutations, builds, overlong, .. } = &mut self.maf;
        if row.exceeds(columns.width) {
            overlong.get_or_insert((0, row.line())).0 += 1;
        }
        if columns.build != ABSENT {
            match self.builds.get(row.get(columns.build), |cell| cell.parse().ok()) {
                Some(build) if builds.iter().all(|(seen, _)| *seen != build) => builds.push((build, row.line())),
                None if !is_missing(row.get(columns.build)) => {
                    let cause = format!(
                        "the genome build {}",
                        row.get(columns.build).parse::<Build>().err().unwrap_or_default()
                    );
                    let advice = "Lift human mutations over to one of these, or correct the build that the file \
                                  states. For a mouse or another species, drop that column and give the species' own \
                                  tables with --reference";
                    return Err(row.error(cause, advice));
                }
                _ => {}
            }
        }
        if columns.cohort != ABSENT {
            let word = |cell: &str| if is_missing(cell) { 0 } else { words.add(cell) };
            mutations.cohorts.resize(mutations.patients.len(), 0);
            mutations.cohorts.push(self.cohorts.get(row.get(columns.cohort), word));
        }
        let value = |column: &Option<usize>| values::of_cell(row.get((*column)?));
        mutations.values.extend(columns.values.places.iter().map(|it| value(it).map_or(0, |text| words.add(text))));
        if let Some(marks) = columns.marks.marks(row, &mut self.marks, words) {
            mutations.marks.resize(mutations.patients.len(), Marks::NONE);
            mutations.marks.push(marks);
        }
        if columns.reads != [ABSENT; 3] {
            mutations.reads.resize(mutations.patients.len(), [NO_COUNT; 3]);
            mutations.reads.push(columns.reads.map(|column| fields::count(row.get(column)).unwrap_or(NO_COUNT)));
        }
        if columns.has_annotations {
            mutations.annotations.resize(mutations.patients.len(), Annotation::NONE);
            mutations.annotations.push(Annotation {
                context: Context::new(row.get(columns.context), words.get(reference)),
                sift: fields::impact(row.get(columns.sift)),
                polyphen: fields::impact(row.get(columns.polyphen)),
            });
        }
        Ok(())
    }
}

#[inline(always)]
fn protein_change(row: &Row<'_>, columns: &Columns) -> Change {
    for &column in &columns.protein_changes {
        if let Some(change) = Change::parse(row.bytes(column)) {
            return change;
        }
    }
    Change::from_columns(row.bytes(columns.protein_position), row.bytes(columns.amino_acids)).unwrap_or_default()
}
