//! The genes of panels: plain lists, tables of panels and genes, and cBioPortal's panel files.

use std::collections::BTreeMap;

use oncoprop_checks::Panel;

use crate::choice::Choice;
use crate::genes::Names;
use crate::ledger::Ledger;
use crate::maf::Sorted;
use crate::number::parse_flag;
use crate::samples::PANEL_COLUMNS;
use crate::{Options, Result, Row, Source, Table, lists, source};

const GENES: &str = "gene_list";

/// The panel of each row of the ledger. Rows past the end are on the file's own.
#[derive(Default)]
pub(crate) struct Members {
    own: String,
    names: Names,
    of_rows: Vec<u32>,
}

/// Whether it has lines such as `stable_id: IMPACT341`, and so no header.
pub(crate) fn is_of_properties(source: &Source, sheet: Option<&str>) -> Result<bool> {
    Ok(Table::open_without_header(source, sheet)?.preview().any(|row| words(&row).next() == Some(GENES)))
}

fn words<'a>(row: &Row<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    row.cells().flat_map(|cell| cell.split([':', ',', '\t', ' '])).filter(|word| !word.is_empty())
}

pub(crate) fn read(mut table: Table, ledger: &mut Ledger, is_of_properties: bool) -> Result<Members> {
    let mut members = Members { own: source::stem(&ledger.name).into(), ..Members::default() };
    if is_of_properties {
        ledger.describe("cBioPortal gene panel");
        while let Some(row) = table.next_row()? {
            let mut words = words(&row);
            match words.next() {
                Some("stable_id") => members.own = words.next().map_or(members.own, String::from),
                Some(GENES) => words.try_for_each(|gene| ledger.keep(row.line(), gene))?,
                _ => {}
            }
        }
    } else if let Some(panel) = table.column(&PANEL_COLUMNS) {
        ledger.describe("panels and genes");
        // GENIE lists regions that were captured but are not reported.
        let (gene, included) = (table.gene_column()?, table.column(&["includeInPanel"]));
        while let Some(row) = table.next_row()? {
            if row.get(panel).is_empty() || included.is_some_and(|it| parse_flag(row.get(it)) == Some(false)) {
                ledger.refuse(&row, row.get(gene), "the row is on no panel")?;
            } else {
                ledger.keep(row.line(), row.get(gene))?;
                members.of_rows.push(members.names.add(row.get(panel)));
            }
        }
    } else {
        lists::read(table, ledger, &Choice::new("--panel", &[], 0), &Options::default())?;
    }
    Ok(members)
}

pub(crate) fn finish(members: &Members, ledger: &Ledger, genes: &Sorted) -> Result<Vec<Panel>> {
    ledger.require_used()?;
    let mut panels: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
    for row in ledger.used() {
        let name = members.of_rows.get(row).map_or(&*members.own, |&name| members.names.get(name));
        panels.entry(name).or_default().push(genes.places[ledger.meaning(row).gene as usize]);
    }
    Ok(panels
        .into_iter()
        .map(|(name, genes)| Panel { name: name.into(), genes: genes.into_iter().collect() })
        .collect())
}
