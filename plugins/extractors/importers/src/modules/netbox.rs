//! NetBox's modules, from the Java program or from netboxr.

use std::collections::BTreeMap;

use oncoprop_inputs::{Row, Source, Table};
use oncoprop_plugin::{Description, Host, Result, Settings, Tables};

use super::Modules;
use crate::{Importer, files};

const WANTED: &str = "netboxr's community.membership.txt or the Java program's modules.txt";

pub struct NetBox;

impl Importer for NetBox {
    fn describe() -> Description {
        super::describe_links(
            "netbox",
            "Reads the modules of NetBox, in Java or as netboxr",
            "Cerami et al., PLoS ONE 5:e8918, 2010",
        )
    }

    fn read(inputs: &Tables, settings: &Settings, host: &Host) -> Result<Tables> {
        super::link_tables("netbox", &super::read(inputs, WANTED, host, parse)?, inputs, settings, host)
    }
}

fn parse(source: &Source) -> oncoprop_inputs::Result<Option<Modules>> {
    let mut table = Table::open_without_header(source, None)?;
    if table.preview().next().is_some_and(is_companion) {
        return Ok(None);
    }
    let mut modules = BTreeMap::<i64, Vec<String>>::new();
    while let Some(row) = table.next_row()? {
        let column = match row.cells().collect::<Vec<_>>()[..] {
            ["MODULE" | "MODULE_NG"] | ["geneSymbol" | "gene", "membership" | "module"] => continue,
            [_, "=", _] => Some(2),
            [_, _] => Some(1),
            _ => None,
        };
        let number = column.and_then(|column| files::whole_number(&row, column));
        let number =
            number.ok_or_else(|| row.error("this is not a gene and its module's number", format!("Give {WANTED}")))?;
        modules.entry(number).or_default().push(row.get(0).into());
    }
    // The Java program gives -1 to every gene that is alone.
    Ok(Some(
        modules.into_iter().filter(|(number, genes)| *number >= 0 && genes.len() > 1).map(|(_, genes)| genes).collect(),
    ))
}

/// Whether a file that starts so holds node types, edges or linker tests. Those include genes outside all modules.
fn is_companion(first: Row) -> bool {
    match first.cells().collect::<Vec<_>>()[..] {
        ["NODE_TYPE"] | [_, "candidate" | "linker"] | ["name", "type"] | ["idx", "name", "localDegree", ..] => true,
        [_, kind, _] => kind != "=" && !files::is_number(&first, 1) && !files::is_number(&first, 2),
        _ => false,
    }
}
