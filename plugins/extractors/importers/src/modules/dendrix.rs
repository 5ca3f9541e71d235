//! Dendrix's sampled sets, of which those with the highest weight count.

use oncoprop_inputs::{Source, Table};
use oncoprop_plugin::{Description, Host, Result, Settings, Tables};

use super::Modules;
use crate::{Importer, files};

const WANTED: &str = "a sets_weightOrder or sets_frequencyOrder file";

pub struct Dendrix;

impl Importer for Dendrix {
    fn describe() -> Description {
        super::describe_links(
            "dendrix",
            "Reads the sets of highest weight in Dendrix's files",
            "Vandin, Upfal and Raphael, Genome Research 22:375, 2012",
        )
    }

    fn read(inputs: &Tables, settings: &Settings, host: &Host) -> Result<Tables> {
        let genes = |source: &Source| Ok(Some(super::genes_of_events(source.name(), parse(source)?, host)));
        super::link_tables("dendrix", &super::read(inputs, WANTED, host, genes)?, inputs, settings, host)
    }
}

/// A row has the set's weight at one end and its visits at the other.
fn parse(source: &Source) -> oncoprop_inputs::Result<Modules> {
    const FIRST: usize = 0;
    const LAST: usize = 1;
    let mut table = Table::open_without_header(source, None)?;
    let (mut sets, mut weight) = (Vec::<([i64; 2], Vec<String>)>::new(), None);
    while let Some(row) = table.next_row()? {
        if row.get(0).starts_with("Total") {
            weight = Some(LAST);
            continue;
        }
        let last = row.width().saturating_sub(1);
        let labels: Vec<_> = row.cells().take(last).skip(1).filter(|cell| !cell.is_empty()).map(String::from).collect();
        let (Some(a), Some(b), false) =
            (files::whole_number(&row, 0), files::whole_number(&row, last), labels.is_empty())
        else {
            return Err(row.error("this is not a set of genes between two whole numbers", format!("Give {WANTED}")));
        };
        // Only the file in order of weight has an empty cell before its last.
        weight = weight.or(row.get(last - 1).is_empty().then_some(FIRST));
        sets.push(([a, b], labels));
    }
    if sets.is_empty() {
        return Err(table.error("there are no sets", "Check that Dendrix ran to its end"));
    }
    let best = |end: usize| -> Modules {
        let highest = sets.iter().map(|(ends, _)| ends[end]).max();
        sets.iter().filter(|(ends, _)| Some(ends[end]) == highest).map(|(_, labels)| labels.clone()).collect()
    };
    // The layout in Dendrix's manual has neither sign.
    let named = |word, end| source.stem().contains(word).then_some(end);
    match weight.or(named("weightOrder", FIRST)).or(named("frequencyOrder", LAST)) {
        Some(end) => Ok(best(end)),
        None if best(FIRST) == best(LAST) => Ok(best(FIRST)),
        None => Err(table.error(
            "the weights could be the first column or the last",
            "Put weightOrder or frequencyOrder in the file's name, as Dendrix does",
        )),
    }
}
