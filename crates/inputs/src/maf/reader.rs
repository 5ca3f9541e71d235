//! Streams one MAF into compact rows.

use std::sync::atomic::{AtomicUsize, Ordering};

use oncoprop_genome::Effect;

use super::columns::{self, ABSENT, Columns};
use super::effect::Term;
use super::fields::{self, Context, Position};
use super::marks::{self, Marks};
use super::memo::Memo;
use super::protein::Change;
use super::{Annotation, Maf, NO_COUNT};
use crate::error::quoted;
use crate::ledger::Ledger;
use crate::number::is_missing;
use crate::{Build, Result, Row, Table, limits};

#[derive(Default)]
struct Reader {
    maf: Maf,
    effects: Memo<Option<Term>>,
    marks: marks::Memos,
    chromosomes: Memo<u32>,
    alleles: Memo<u32>,
    builds: Memo<Option<Build>>,
    cohorts: Memo<u32>,
}

/// `total` counts the rows of all the study's MAFs, which are read side by side.
pub(crate) fn read(mut table: Table, ledger: &mut Ledger, total: &AtomicUsize) -> Result<Maf> {
    const COUNTED_AT_ONCE: usize = 1024;
    let mut reader = Reader::default();
    reader.maf.words.add("");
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
    fn effect(&mut self, row: &Row<'_>, columns: &Columns) -> Option<Term> {
        let effect = self.effects.get(row.get(columns.effect), Term::parse);
        if effect.is_some_and(|effect| effect != Term::Is(Effect::Noncoding)) {
            return effect;
        }
        // Splice_Region covers synonymous changes near an exon's end as well as intronic ones.
        let consequence = self.effects.get(row.get(columns.consequence), Term::parse);
        if consequence == Some(Term::Is(Effect::Silent)) { consequence } else { effect.or(consequence) }
    }

    #[inline(always)]
    fn allele(&mut self, row: &Row<'_>, column: usize) -> u32 {
        self.alleles.get(row.get(column), |cell| self.maf.words.add(&fields::allele(cell)))
    }

    #[inline]
    fn add(&mut self, row: &Row<'_>, columns: &Columns, effect: Term, ledger: &mut Ledger) -> Result<()> {
        let mut refuse = |reason: &str| ledger.refuse(row, row.get(columns.gene), reason);
        let [sample, patient] = columns.marks.owner(row, row.get(columns.sample), &mut self.marks, &mut self.maf.words);
        if sample == 0 {
            return refuse("the row is cut short, or names no sample");
        }

        let position = match fields::position(row.get(columns.position)) {
            Position::Known(position) => position,
            Position::Missing => 0,
            Position::Rounded => {
                self.maf.rounded.get_or_insert((0, row.line())).0 += 1;
                0
            }
            Position::Invalid => return refuse("the position is not a whole number"),
        };
        let reference = self.allele(row, columns.reference);
        let mut alternate = self.allele(row, columns.alternate);
        // Some centres put the variant in the first of the tumour's two alleles.
        if alternate == reference || alternate == 0 {
            alternate = Some(self.allele(row, columns.other_allele)).filter(|&other| other != reference).unwrap_or(0);
        }
        let effect = effect.effect(self.maf.words.get(reference), self.maf.words.get(alternate));
        let Some(effect) = effect else { return refuse("the effect cannot be told without the alleles") };
        let change = protein_change(row, columns);
        let chromosome =
            self.chromosomes.get(row.get(columns.chromosome), |cell| self.maf.words.add(&fields::chromosome(cell)));

        ledger.keep(row.line(), row.bytes(columns.gene))?;
        self.add_optional(row, columns, reference)?;
        let mutations = &mut self.maf.mutations;
        mutations.samples.push(sample);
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
                    return Err(row.error(cause, "Give human mutations, and correct the NCBI_Build column"));
                }
                _ => {}
            }
        }
        if columns.cohort != ABSENT {
            let word = |cell: &str| if is_missing(cell) { 0 } else { words.add(cell) };
            mutations.cohorts.resize(mutations.patients.len(), 0);
            mutations.cohorts.push(self.cohorts.get(row.get(columns.cohort), word));
        }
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
