//! Genes as the Arrow table that crosses to an extractor. `docs/atlas.md` lists its columns.

use std::sync::Arc;

use oncoprop_base::arrow_array::builder::{ListBuilder, PrimitiveBuilder};
use oncoprop_base::arrow_array::types::{Float64Type, UInt32Type};
use oncoprop_base::arrow_array::{ArrayRef, ArrowPrimitiveType, BooleanArray, ListArray, PrimitiveArray, UInt32Array};
use oncoprop_base::table::{self, of_flags, of_numbers, of_texts};
use oncoprop_base::{Error, RecordBatch, Result};

use super::{Elsewhere, Gene, Missense};
use crate::Protein;

/// The name under which extractors ask for it.
pub const NAME: &str = "atlas";

pub fn write(genes: &[Gene]) -> Result<RecordBatch> {
    let numbers = |value: fn(&Elsewhere) -> f64| of_numbers(genes.iter().map(|gene| value(&gene.elsewhere)));
    let missense = || genes.iter().map(|gene| gene.elsewhere.missense);
    table::new([
        ("gene", of_texts(genes.iter().map(|gene| gene.name))),
        ("composition", of_lists::<UInt32Type>(genes.iter().map(|gene| &gene.protein.composition[..]))),
        ("repetitive", of_flags(genes.iter().map(|gene| gene.protein.is_repetitive))),
        ("place", Arc::new(genes.iter().map(|gene| gene.place).collect::<UInt32Array>())),
        ("rate", numbers(|it| it.rate)),
        ("region_rate", numbers(|it| it.region_rate)),
        ("silent_rate", numbers(|it| it.silent_rate)),
        ("splice_rate", numbers(|it| it.splice_rate)),
        ("indel_rate", numbers(|it| it.indel_rate)),
        ("selected", numbers(|it| it.selected)),
        ("modes", of_lists::<Float64Type>(genes.iter().map(|gene| &gene.elsewhere.modes[..]))),
        ("positions", of_lists::<UInt32Type>(missense().map(|it| it.positions))),
        ("residues", of_lists::<UInt32Type>(missense().map(|it| it.residues))),
        ("patients", of_lists::<UInt32Type>(missense().map(|it| it.patients))),
    ])
}

pub fn read(batch: &RecordBatch) -> Result<Vec<Gene<'_>>> {
    genes(batch).map_err(|error| error.within(format!("table `{NAME}`")))
}

fn genes(batch: &RecordBatch) -> Result<Vec<Gene<'_>>> {
    let (names, selected) = (table::texts(batch, "gene")?, table::numbers(batch, "selected")?);
    let repetitive: &BooleanArray = table::column(batch, "repetitive")?;
    let places: &UInt32Array = table::column(batch, "place")?;
    let rates = ["rate", "region_rate", "silent_rate", "splice_rate", "indel_rate"];
    let rates = rates.into_iter().map(|name| table::numbers(batch, name)).collect::<Result<Vec<_>>>()?;
    let counts = |name| lists::<UInt32Type>(batch, name);
    let (composition, modes) = (counts("composition")?, lists::<Float64Type>(batch, "modes")?);
    let (positions, residues, patients) = (counts("positions")?, counts("residues")?, counts("patients")?);
    let gene = |row: usize, place| {
        let rate = |column: usize| Some(rates[column].value(row)).filter(|rate| (1e-6..1e6).contains(rate));
        let missense = Missense { positions: positions[row], residues: residues[row], patients: patients[row] };
        let protein = Protein { composition: composition[row].try_into().ok()?, is_repetitive: repetitive.value(row) };
        let elsewhere = Elsewhere {
            rate: rate(0)?,
            region_rate: rate(1)?,
            silent_rate: rate(2)?,
            splice_rate: rate(3)?,
            indel_rate: rate(4)?,
            selected: Some(selected.value(row)).filter(|chance| (0.0..=1.0).contains(chance))?,
            modes: modes[row].try_into().ok()?,
            missense,
        };
        let is_sound = protein.length() > 0.0
            && elsewhere.modes.iter().all(|&share| share > 0.0 && share <= 1.0)
            && [missense.positions, missense.patients].iter().all(|list| list.len() == missense.residues.len())
            && missense.residues.is_sorted();
        is_sound.then(|| Gene { name: names.value(row), protein, place, elsewhere })
    };
    let faulty = |row| Error::bad_input(format!("the row of {} has a value out of range", names.value(row)));
    places.iter().enumerate().map(|(row, place)| gene(row, place).ok_or_else(|| faulty(row))).collect()
}

fn of_lists<'a, T: ArrowPrimitiveType>(lists: impl Iterator<Item = &'a [T::Native]> + Clone) -> ArrayRef {
    let mut column = ListBuilder::new(PrimitiveBuilder::<T>::with_capacity(lists.clone().map(<[_]>::len).sum()));
    for list in lists {
        column.values().append_slice(list);
        column.append(true);
    }
    Arc::new(column.finish())
}

fn lists<'a, T: ArrowPrimitiveType>(batch: &'a RecordBatch, name: &str) -> Result<Vec<&'a [T::Native]>> {
    let column: &ListArray = table::column(batch, name)?;
    let values = table::downcast::<PrimitiveArray<T>>(column.values())?.values();
    Ok(column.offsets().windows(2).map(|ends| &values[ends[0] as usize..ends[1] as usize]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn genes_come_back_as_they_were_and_nonsense_is_refused() {
        let missense = Missense { positions: &[90, 30], residues: &[3, 23], patients: &[1, 7] };
        let plain =
            Gene { name: "A", protein: Protein::of(b"MK").unwrap(), place: None, elsewhere: Default::default() };
        let elsewhere = Elsewhere { rate: 2.0, splice_rate: 0.5, selected: 0.9, missense, ..Default::default() };
        let mut genes = vec![plain.clone(), Gene { name: "B", place: Some(4), elsewhere, ..plain }];
        let batch = write(&genes).unwrap();
        assert_eq!(read(&batch).unwrap(), genes);
        assert_eq!(read(&batch.slice(1, 1)).unwrap(), genes[1..]);
        genes[1].elsewhere.rate = 0.0;
        let error = read(&write(&genes).unwrap()).unwrap_err();
        assert_eq!(error.to_string(), "table `atlas`: the row of B has a value out of range");
    }
}
