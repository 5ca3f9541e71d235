//! The table of mutations, built a column at a time.

use std::sync::Arc;

use arrow_array::types::{Int32Type, Int64Type};
use arrow_array::{ArrayRef, ArrowPrimitiveType, PrimitiveArray, RecordBatch, new_null_array};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_schema::{DataType, Field};
use rayon::prelude::*;

use super::merge::Files;
use super::{Annotation, Effect, Maf, Mutation};
use crate::Result;
use crate::batch::{Texts, Words, batch, nullable, numbers, required};
use crate::genes::{Identity, Names};
use crate::ledger::Ledger;

pub(super) fn table(files: &Files<'_>, words: &Names, identity: &Identity) -> Result<RecordBatch> {
    type Builder<'a> = &'a (dyn Fn() -> Result<(Field, ArrayRef)> + Sync);
    let rows = Rows { files, count: files.iter().map(|(ledger, _)| ledger.used().count()).sum() };
    let words = Words::new(words.iter());
    let genes = Words::new((0..identity.len()).map(|gene| identity.name(gene as u32)));
    let effects = Words::new(Effect::NAMES.into_iter());
    let ascii: String = ('\0'..='\x7f').collect();
    let letters = Words::new((0..ascii.len()).map(|code| ascii[code..=code].trim_matches('\0')));
    let columns: [Builder<'_>; 14] = [
        &|| Ok(required("gene", rows.text(|ledger, _, row, column| genes.push(ledger.meaning(row).gene, column))?)),
        &|| Ok(required("patient", rows.words(&words, |row| row.patient)?)),
        &|| Ok(required("cohort", rows.words(&words, |row| row.cohort)?)),
        &|| Ok(required("effect", rows.words(&effects, |row| row.effect as u32)?)),
        &|| Ok(nullable("chromosome", rows.words(&words, |row| row.chromosome)?)),
        &|| Ok(nullable("position", rows.integers::<Int64Type>(|row| row.position.into()))),
        &|| Ok(nullable("reference", rows.words(&words, |row| row.reference)?)),
        &|| Ok(nullable("alternate", rows.words(&words, |row| row.alternate)?)),
        &|| Ok(nullable("context", rows.contexts()?)),
        &|| Ok(nullable("protein_position", rows.integers::<Int32Type>(|row| row.change.position))),
        &|| Ok(nullable("residue", rows.words(&letters, |row| row.change.residue.into())?)),
        &|| Ok(nullable("new_residue", rows.words(&letters, |row| row.change.new_residue.into())?)),
        &|| Ok(nullable("sift", rows.impacts(|row| row.sift))),
        &|| Ok(nullable("polyphen", rows.impacts(|row| row.polyphen))),
    ];
    Ok(batch(columns.par_iter().with_max_len(1).map(|build| build()).collect::<Result<Vec<_>>>()?))
}

/// The rows in use.
struct Rows<'a> {
    files: &'a Files<'a>,
    count: usize,
}

impl Rows<'_> {
    fn text(&self, push: impl Fn(&Ledger, &Maf, usize, &mut Texts)) -> Result<ArrayRef> {
        let mut column = Texts::with_capacity(self.count);
        for (ledger, maf) in self.files {
            ledger.used().for_each(|row| push(ledger, maf, row, &mut column));
        }
        column.finish(&self.files[0].0.name)
    }

    fn words(&self, words: &Words<'_>, word: impl Fn(&Mutation) -> u32) -> Result<ArrayRef> {
        self.text(|_, maf, row, column| words.push(word(&maf.mutations[row]), column))
    }

    fn values<T>(&self, value: impl Fn(&Maf, usize) -> T) -> Vec<T> {
        let mut values = Vec::with_capacity(self.count);
        for (ledger, maf) in self.files {
            values.extend(ledger.used().map(|row| value(maf, row)));
        }
        values
    }

    /// Zero becomes null.
    fn integers<T: ArrowPrimitiveType>(&self, value: impl Fn(&Mutation) -> T::Native) -> ArrayRef {
        let values = self.values(|maf, row| value(&maf.mutations[row]));
        let valid = NullBuffer::new(BooleanBuffer::collect_bool(values.len(), |row| values[row] != T::default_value()));
        Arc::new(PrimitiveArray::<T>::new(values.into(), Some(valid)))
    }

    fn has_annotations(&self) -> bool {
        self.files.iter().any(|(_, maf)| !maf.annotations.is_empty())
    }

    fn contexts(&self) -> Result<ArrayRef> {
        if !self.has_annotations() {
            return Ok(new_null_array(&DataType::Utf8, self.count));
        }
        self.text(|_, maf, row, column| column.push(annotation(maf, row).context.bases()))
    }

    fn impacts(&self, score: impl Fn(&Annotation) -> f64) -> ArrayRef {
        if !self.has_annotations() {
            return new_null_array(&DataType::Float64, self.count);
        }
        numbers(self.values(|maf, row| score(annotation(maf, row))))
    }
}

fn annotation(maf: &Maf, row: usize) -> &Annotation {
    maf.annotations.get(row).unwrap_or(&Annotation::NONE)
}
