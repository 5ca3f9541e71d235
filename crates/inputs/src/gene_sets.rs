//! Gene sets, from GMT or from a table with a set and a gene in each row.

use arrow_array::RecordBatch;
use foldhash::HashSet;

use crate::batch::{batch, required, texts};
use crate::genes::{Identity, Names};
use crate::ledger::Ledger;
use crate::table::vocabulary::key;
use crate::{Result, Table};

const SET_COLUMNS: [&str; 6] = ["set", "geneset", "pathway", "term", "gsname", "setname"];
const GENE_COLUMNS: [&str; 3] = ["gene", "genesymbol", "symbol"];

/// The set of each row of the ledger, which has a row for each member.
#[derive(Default)]
pub(crate) struct Members {
    sets: Names,
    set_of_row: Vec<u32>,
}

pub(crate) fn read(mut table: Table, ledger: &mut Ledger) -> Result<Members> {
    table.require_rows()?;
    let is_header = |cells: &[String]| {
        [&SET_COLUMNS[..], &GENE_COLUMNS].iter().all(|names| cells.iter().any(|cell| names.contains(&&**cell)))
    };
    if table.preview().next().is_some_and(|row| is_header(&row.cells().map(key).collect::<Vec<_>>())) {
        table.next_row()?;
        table.adopt_header();
    }
    let columns = match table.columns() {
        [] => None,
        _ => Some((table.require(&SET_COLUMNS)?, table.require(&GENE_COLUMNS)?)),
    };
    ledger.describe(if columns.is_some() { "sets and genes" } else { "GMT" });
    let mut members = Members::default();
    while let Some(row) = table.next_row()? {
        let (set, genes) = columns.map_or((0, 2..row.width()), |(set, gene)| (set, gene..gene + 1));
        if genes.is_empty() || row.get(set).is_empty() {
            ledger.refuse(&row, row.get(set), "a set needs a name, a description and genes")?;
            continue;
        }
        let set = members.sets.add(row.get(set));
        for gene in genes.map(|column| row.get(column)).filter(|gene| columns.is_some() || !gene.is_empty()) {
            ledger.keep(row.line(), gene)?;
            members.set_of_row.push(set);
        }
    }
    Ok(members)
}

/// Sets of the same name in several files are one set. Sets and their genes are in the order of their names.
pub(crate) fn join(files: Vec<(&mut Ledger, Members)>, identity: &Identity) -> Result<Option<RecordBatch>> {
    let Some(name) = files.first().map(|(ledger, _)| ledger.name.clone()) else { return Ok(None) };
    let (mut all_sets, mut seen) = (Names::default(), HashSet::default());
    for (ledger, members) in files {
        ledger.require_used()?;
        for row in ledger.used().collect::<Vec<_>>() {
            let (set, gene) = (members.sets.get(members.set_of_row[row]), ledger.meaning(row).gene);
            if !seen.insert((all_sets.add(set), gene)) {
                ledger.exclude(row, "the gene is listed twice in the set");
            }
        }
    }
    let mut members = Vec::from_iter(seen);
    members.sort_unstable_by_key(|&(set, gene)| (all_sets.get(set), identity.key(gene)));
    let sets = texts(&name, members.iter().map(|&(set, _)| all_sets.get(set)))?;
    let genes = texts(&name, members.iter().map(|&(_, gene)| identity.name(gene)))?;
    Ok(Some(batch([required("set", sets), required("gene", genes)])))
}
