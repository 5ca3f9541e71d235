//! The table of mutations, built a column at a time.

use std::ops::Range;
use std::slice;
use std::sync::Arc;

use arrow_array::types::{Int32Type, Int64Type};
use arrow_array::{ArrayRef, ArrowPrimitiveType, Float64Array, Int32Array, PrimitiveArray, RecordBatch, StringArray};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use arrow_schema::Field;
use oncoprop_genome::Effect;
use rayon::prelude::*;

use super::merge::Files;
use super::{Annotation, Maf, Mutations, NO_COUNT};
use crate::Result;
use crate::batch::{batch, nullable, numbers, required, texts};
use crate::genes::{Identity, Names};
use crate::ledger::Ledger;

pub(super) fn table(files: &Files<'_>, words: &Names, identity: &Identity) -> Result<RecordBatch> {
    type Builder<'a> = &'a (dyn Fn() -> Result<(Field, ArrayRef)> + Sync);
    let rows = Rows::new(files);
    let file = rows.file;
    let column = |ids: fn(&Mutations) -> &Vec<u32>| texts(file, rows.each(ids).map(|word| words.get(word)));
    let letters = |side: usize| rows.map(move |maf, row| &maf.mutations.residues[row][side]);
    let residues =
        |side| texts(file, letters(side).map(|letter| if *letter == 0 { &[] } else { slice::from_ref(letter) }));
    let columns: [Builder<'_>; 17] = [
        &|| Ok(required("gene", texts(file, rows.genes().map(|gene| identity.name(gene)))?)),
        &|| Ok(required("patient", column(|maf| &maf.patients)?)),
        &|| Ok(required("cohort", texts(file, rows.map(Maf::cohort).map(|word| words.get(word)))?)),
        &|| Ok(required("effect", texts(file, rows.each(|maf| &maf.effects).map(Effect::name))?)),
        &|| Ok(nullable("chromosome", column(|maf| &maf.chromosomes)?)),
        &|| Ok(nullable("position", rows.integers::<Int64Type, _>(|maf| &maf.positions))),
        &|| Ok(nullable("reference", column(|maf| &maf.references)?)),
        &|| Ok(nullable("alternate", column(|maf| &maf.alternates)?)),
        &|| Ok(nullable("context", rows.contexts()?)),
        &|| Ok(nullable("protein_position", rows.integers::<Int32Type, _>(|maf| &maf.protein_positions))),
        &|| Ok(nullable("residue", residues(0)?)),
        &|| Ok(nullable("new_residue", residues(1)?)),
        &|| Ok(nullable("sift", rows.impacts(|annotation| annotation.sift))),
        &|| Ok(nullable("polyphen", rows.impacts(|annotation| annotation.polyphen))),
        &|| Ok(nullable("reference_reads", rows.reads(0))),
        &|| Ok(nullable("alternate_reads", rows.reads(1))),
        &|| Ok(nullable("depth", rows.reads(2))),
    ];
    Ok(batch(columns.par_iter().with_max_len(1).map(|build| build()).collect::<Result<Vec<_>>>()?))
}

/// The rows in use.
struct Rows<'a> {
    /// The file that an error about them all names.
    file: &'a str,
    runs: Vec<(&'a Ledger, &'a Maf, Range<usize>)>,
    count: usize,
    has_annotations: bool,
}

impl<'a> Rows<'a> {
    fn new(files: &'a Files<'_>) -> Self {
        let runs: Vec<_> = files
            .iter()
            .flat_map(|(ledger, maf)| ledger.used_ranges().into_iter().map(move |rows| (&**ledger, maf, rows)))
            .collect();
        Self {
            file: &files[0].0.name,
            count: runs.iter().map(|(.., rows)| rows.len()).sum(),
            has_annotations: files.iter().any(|(_, maf)| !maf.mutations.annotations.is_empty()),
            runs,
        }
    }

    fn each<T: Copy + 'a>(&self, column: fn(&Mutations) -> &Vec<T>) -> impl Iterator<Item = T> + Clone {
        self.runs.iter().flat_map(move |(_, maf, rows)| column(&maf.mutations)[rows.clone()].iter().copied())
    }

    fn map<T>(&self, value: impl Fn(&'a Maf, usize) -> T + Copy) -> impl Iterator<Item = T> + Clone {
        self.runs.iter().flat_map(move |(_, maf, rows)| rows.clone().map(move |row| value(maf, row)))
    }

    fn genes(&self) -> impl Iterator<Item = u32> + Clone {
        self.runs.iter().flat_map(|(ledger, _, rows)| rows.clone().map(move |row| ledger.meaning(row).gene))
    }

    /// Zero becomes null.
    fn integers<T: ArrowPrimitiveType, V: Copy + Into<T::Native>>(
        &self,
        column: fn(&Mutations) -> &Vec<V>,
    ) -> ArrayRef {
        let mut values: Vec<T::Native> = Vec::with_capacity(self.count);
        for (_, maf, rows) in &self.runs {
            values.extend(column(&maf.mutations)[rows.clone()].iter().map(|&value| value.into()));
        }
        let valid = NullBuffer::new(BooleanBuffer::collect_bool(values.len(), |row| values[row] != T::default_value()));
        Arc::new(PrimitiveArray::<T>::new(values.into(), Some(valid)))
    }

    fn reads(&self, which: usize) -> ArrayRef {
        let count =
            |maf: &Maf, row: usize| Some(maf.mutations.reads.get(row)?[which]).filter(|&count| count != NO_COUNT);
        Arc::new(self.map(count).collect::<Int32Array>())
    }

    // Where no file has annotations, their columns are zeroed vectors, whose pages are never written.

    fn contexts(&self) -> Result<ArrayRef> {
        if self.has_annotations {
            return texts(self.file, self.map(|maf, row| annotation(maf, row).context.bases()));
        }
        let offsets = OffsetBuffer::new(vec![0_i32; self.count + 1].into());
        Ok(Arc::new(StringArray::new(offsets, Vec::<u8>::new().into(), Some(NullBuffer::new_null(self.count)))))
    }

    fn impacts(&self, score: fn(&Annotation) -> f64) -> ArrayRef {
        if self.has_annotations {
            return numbers(self.map(|maf, row| score(annotation(maf, row))).collect());
        }
        Arc::new(Float64Array::new(vec![0.0; self.count].into(), Some(NullBuffer::new_null(self.count))))
    }
}

fn annotation(maf: &Maf, row: usize) -> &Annotation {
    maf.mutations.annotations.get(row).unwrap_or(&Annotation::NONE)
}
