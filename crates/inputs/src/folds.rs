//! Fixed cross-validation folds.

use crate::error::quoted;
use crate::genes::Identity;
use crate::ledger::Ledger;
use crate::number::parse_flag;
use crate::table::Content;
use crate::{Result, Table, frame, scores};

/// The test fold of each gene, in each repetition.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Folds {
    pub genes: Vec<String>,
    /// Whether each gene is a driver, if the file says.
    pub labels: Option<Vec<bool>>,
    /// `repetitions[r][g]` is the fold, as numbered in the file, in which `genes[g]` is tested.
    pub repetitions: Vec<Vec<u32>>,
}

const LABEL_COLUMNS: [&str; 6] = ["label", "is_driver", "driver", "known", "class", "y"];

impl Folds {
    /// Whether a table of folds says which genes are drivers.
    pub fn has_labels(table: &Table) -> bool {
        table.column(&LABEL_COLUMNS).is_some()
    }
}

/// The result has a value for each row of the ledger, and no genes until it is [`finish`]ed.
pub(crate) fn read(mut table: Table, ledger: &mut Ledger) -> Result<Folds> {
    table.require_rows()?;
    let gene = table.gene_column()?;
    let label = table.column(&LABEL_COLUMNS);
    let mut columns = scores::value_columns(&table, gene);
    columns.retain(|&column| Some(column) != label && table.content(column) == Content::Numbers);
    if columns.is_empty() {
        let advice = "Give `gene`, optionally `label`, and a column of fold numbers for each repetition";
        return Err(table.error("there is no column of fold numbers", advice));
    }
    ledger.describe("folds");
    let mut folds =
        Folds { labels: label.map(|_| Vec::new()), repetitions: vec![Vec::new(); columns.len()], ..Folds::default() };
    let width = table.width();
    while let Some(row) = table.next_row()? {
        row.check_width(width)?;
        ledger.keep(row.line(), row.get(gene))?;
        ledger.check_cells(columns.len())?;
        if let (Some(labels), Some(cell)) = (&mut folds.labels, label.map(|column| row.get(column))) {
            let unclear = || row.error(format!("the label {} is neither yes nor no", quoted(cell)), "Write 1 or 0");
            labels.push(parse_flag(cell).ok_or_else(unclear)?);
        }
        for (&column, repetition) in columns.iter().zip(&mut folds.repetitions) {
            let Some(fold) = row.number(column)?.filter(|&fold| f64::from(fold as u32) == fold) else {
                let cause = format!("{} is not a fold number", quoted(row.get(column)));
                return Err(row.error(cause, "Give every gene a whole number, 0 or more, in every repetition"));
            };
            repetition.push(fold as u32);
        }
    }
    Ok(folds)
}

pub(crate) fn finish(folds: Folds, ledger: &mut Ledger, identity: &Identity) -> Result<Folds> {
    let values = |row: usize| {
        let label = folds.labels.iter().map(|labels| f64::from(labels[row]));
        label.chain(folds.repetitions.iter().map(|folds| f64::from(folds[row]))).collect()
    };
    frame::drop_repeats(ledger, identity, None, values);
    ledger.require_used()?;
    let mut rows: Vec<usize> = ledger.used().collect();
    rows.sort_unstable_by_key(|&row| identity.key(ledger.meaning(row).gene));
    let rows = || rows.iter().copied();
    Ok(Folds {
        genes: rows().map(|row| identity.name(ledger.meaning(row).gene).to_owned()).collect(),
        labels: folds.labels.map(|labels| rows().map(|row| labels[row]).collect()),
        repetitions: folds.repetitions.iter().map(|folds| rows().map(|row| folds[row]).collect()).collect(),
    })
}
