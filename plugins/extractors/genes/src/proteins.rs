//! Protein sequences and their disordered stretches.

use std::collections::BTreeMap;

use oncoprop_plugin::columns::{Input, Texts};
use oncoprop_plugin::{Error, Result};

pub struct Protein<'a> {
    pub sequence: &'a [u8],
    /// Intervals such as `1-45,300-340`.
    disorder: &'a str,
}

impl Protein<'_> {
    /// Whether `position`, from 1, is in the protein and holds `residue`, where that is stated.
    pub fn has(&self, position: usize, residue: Option<u8>) -> bool {
        let own = position.checked_sub(1).and_then(|index| self.sequence.get(index));
        own.is_some_and(|own| residue.is_none_or(|residue| own.eq_ignore_ascii_case(&residue)))
    }

    /// Whether each residue is disordered.
    pub fn disordered(&self) -> Result<Vec<bool>> {
        let mut flags = vec![false; self.sequence.len()];
        for interval in self.disorder.split(',').filter(|interval| !interval.trim().is_empty()) {
            let (start, end) = interval.split_once('-').unwrap_or((interval, interval));
            let (Ok(start @ 1..), Ok(end)) = (start.trim().parse::<usize>(), end.trim().parse()) else {
                return Err(Error::bad_input(format!("the disorder `{}` is not like `1-45,300-340`", self.disorder)));
            };
            flags.iter_mut().take(end).skip(start - 1).for_each(|flag| *flag = true);
        }
        Ok(flags)
    }
}

/// The first sequence of each gene. No table gives no proteins.
pub fn read<'a>(input: Option<Input<'a>>) -> Result<BTreeMap<&'a str, Protein<'a>>> {
    let mut proteins = BTreeMap::new();
    let Some(input) = input else { return Ok(proteins) };
    let (sequence, disorder): (Texts, Texts) = (input.required("sequence")?, input.optional("disorder")?);
    for (row, gene) in input.genes()? {
        if let Some(sequence) = sequence.get(row) {
            let disorder = disorder.get(row).unwrap_or_default();
            proteins.entry(gene).or_insert(Protein { sequence: sequence.as_bytes(), disorder });
        }
    }
    Ok(proteins)
}
