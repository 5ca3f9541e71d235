//! Each gene's expected passenger mutations, as the Arrow table that an extractor gives and takes.

use std::collections::HashMap;

use oncoprop_base::table::{self, of_numbers, of_texts};
use oncoprop_base::{Error, RecordBatch, Result};
use oncoprop_genome::{ByClass, Effect};

/// The name of that output and input.
pub const NAME: &str = "background";

pub type Background<'a> = HashMap<&'a str, ByClass>;

/// `gene`, and a column for each class of mutation.
pub fn write<'a>(genes: impl Iterator<Item = (&'a str, ByClass)> + Clone) -> Result<RecordBatch> {
    let of_class = |effect: Effect| (effect.name(), of_numbers(genes.clone().map(|(_, own)| own[effect.class()])));
    table::new(
        [("gene", of_texts(genes.clone().map(|(name, _)| name)))].into_iter().chain(Effect::CLASSES.map(of_class)),
    )
}

pub fn read(batch: &RecordBatch) -> Result<Background<'_>> {
    let genes = || {
        let columns = Effect::CLASSES.iter().map(|effect| table::numbers(batch, effect.name()));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        if !columns.iter().copied().flatten().all(|mean| mean.is_some_and(|mean| mean > 0.0 && mean.is_finite())) {
            return Err(Error::bad_input("every expected number must be above 0"));
        }
        let names = table::texts(batch, "gene")?.iter().map(Option::unwrap_or_default).enumerate();
        Ok(names.map(|(row, gene)| (gene, std::array::from_fn(|class| columns[class].value(row)))).collect())
    };
    genes().map_err(|error| error.within(format!("table `{NAME}`")))
}
