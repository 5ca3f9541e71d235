//! Networks: edge lists, SIF, BioGRID, and the two-file layouts of STRING and HotNet.

mod layout;
mod pairing;

use std::sync::Arc;

use arrow_array::{Float64Array, RecordBatch};
use layout::Layout;
pub(crate) use pairing::{Lookup, resolve};

use crate::batch::{batch, required, texts};
use crate::choice::Choice;
use crate::error::{counted, quoted};
use crate::genes::{Identity, NO_GENE};
use crate::ledger::Ledger;
use crate::table::vocabulary::key;
use crate::{Result, Row, Table};

const HUMAN: &str = "9606";

pub(crate) enum File {
    Edges(Edges),
    Lookup(Lookup),
}

#[derive(Default)]
pub(crate) struct Edges {
    /// One for each row of the ledger.
    weights: Vec<f64>,
    /// STRING lists each link in both directions, which is no repeat worth reporting.
    is_string: bool,
}

/// Such as `9606.ENSP00000000233`.
fn is_string_id(name: &str) -> bool {
    name.split_once('.').is_some_and(|(taxon, protein)| crate::number::is_digits(taxon) && protein.starts_with("ENS"))
}

pub(crate) fn read(table: Table, ledger: &mut Ledger, choice: &Choice<'_>) -> Result<File> {
    table.require_rows()?;
    let mut table = table.split_at_blanks();
    let mut edges = Edges::default();
    match layout::find(&table, choice)? {
        Layout::Lookup { id, gene, is_string } => {
            return Lookup::read(table, ledger, id, gene, is_string).map(File::Lookup);
        }
        Layout::Edges { ends, weight } => edges.read_list(table, ledger, ends, weight)?,
        Layout::Sif => {
            ledger.describe("SIF");
            while let Some(row) = table.next_row()? {
                for target in 2..row.width().max(3) {
                    edges.add(ledger, &row, [0, target], None)?;
                }
            }
        }
        Layout::BioGrid { ends, organisms, kind } => {
            ledger.describe("BioGRID");
            let mut genetic = 0;
            while let Some(row) = table.next_row()? {
                if organisms.iter().any(|&column| row.get(column) != HUMAN) {
                    ledger.refuse(&row, &ends.map(|end| row.get(end)).join(" "), "an interactor is not human")?;
                } else {
                    genetic += usize::from(kind.is_some_and(|kind| row.get(kind) == "genetic"));
                    edges.add(ledger, &row, ends, None)?;
                }
            }
            if genetic > 0 {
                ledger.note(format!(
                    "the edges include {} beside the physical ones",
                    counted(genetic, "genetic interaction")
                ));
            }
        }
    }
    Ok(File::Edges(edges))
}

impl Edges {
    fn read_list(
        &mut self,
        mut table: Table,
        ledger: &mut Ledger,
        ends: [usize; 2],
        weight: Option<usize>,
    ) -> Result<()> {
        self.is_string = table.mostly(ends[0], is_string_id)
            || weight.is_some_and(|column| key(table.column_name(column)) == "combinedscore");
        ledger.describe(&match weight {
            _ if self.is_string => "STRING links".to_owned(),
            Some(column) => format!("edge list, weight in column {}", table.label(column)),
            None => "unweighted edge list".to_owned(),
        });
        let width = table.width();
        while let Some(row) = table.next_row()? {
            row.check_width(width)?;
            self.add(ledger, &row, ends, weight)?;
        }
        // STRING's downloads give a probability in thousandths.
        if self.is_string && self.weights.iter().any(|&weight| weight > 1.0) {
            self.weights.iter_mut().for_each(|weight| *weight /= 1000.0);
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, ledger: &mut Ledger, row: &Row<'_>, ends: [usize; 2], weight: Option<usize>) -> Result<()> {
        let (a, b) = (row.bytes(ends[0]), row.bytes(ends[1]));
        if a.is_empty() || b.is_empty() {
            let reason = if a == b { NO_GENE } else { "an edge needs two genes" };
            return ledger.refuse(row, row.get(ends[usize::from(a.is_empty())]), reason);
        }
        let weight = match weight {
            None => 1.0,
            Some(column) => row.number(column)?.filter(|&weight| weight >= 0.0).ok_or_else(|| {
                let cause = match row.get(column) {
                    "" => "the weight is missing".to_owned(),
                    text if crate::is_missing(text) => format!("the weight {} is not a number", quoted(text)),
                    text => format!("the weight {} is negative", quoted(text)),
                };
                row.error(cause, "Give every edge a weight of 0 or more, or name only the genes with --network-columns")
            })?,
        };
        ledger.keep_pair(row.line(), a, b)?;
        self.weights.push(weight);
        if weight == 0.0 {
            ledger.exclude(ledger.rows.len() - 1, "the weight is 0");
        }
        Ok(())
    }

    /// The table of edges in the file's order, without self-loops and repeats.
    pub fn finish(self, ledger: &mut Ledger, identity: &Identity) -> Result<RecordBatch> {
        let kept = self.distinct(ledger, identity.len());
        ledger.require_used()?;
        let rows = ledger.rows.iter().zip(&kept).filter(|(_, is_kept)| **is_kept);
        let name = |name: u32| identity.name(ledger.meanings[name as usize].gene);
        let end = |end: usize| texts(&ledger.name, rows.clone().map(|(row, _)| name(row.names[end])));
        let (a, b) = rayon::join(|| end(0), || end(1));
        let (mut weights, mut kept) = (self.weights, kept.iter());
        weights.retain(|_| kept.next() == Some(&true));
        Ok(batch([
            required("gene_a", a?),
            required("gene_b", b?),
            required("weight", Arc::new(Float64Array::from(weights))),
        ]))
    }

    /// Which rows become edges. Rows are grouped by their lower gene, so that an array finds the repeats.
    fn distinct(&self, ledger: &mut Ledger, genes: usize) -> Vec<bool> {
        let (self_loop, repeat) = (
            ledger.texts.add("a self-loop"),
            ledger.texts.add("the pair is listed twice, and its highest weight is used"),
        );
        let Ledger { rows, meanings, .. } = ledger;
        let ends = |names: [u32; 2]| names.map(|name| meanings[name as usize].gene as usize);
        let mut starts = vec![0_usize; genes + 1];
        for row in rows.iter_mut().filter(|row| row.is_used()) {
            match ends(row.names) {
                [a, b] if a == b => row.reason = self_loop,
                [a, b] => starts[a.min(b) + 1] += 1,
            }
        }
        (0..genes).for_each(|gene| starts[gene + 1] += starts[gene]);
        let mut grouped = vec![(0_u32, 0_u32); starts[genes]];
        let mut next = starts.clone();
        for (index, row) in rows.iter().enumerate().filter(|(_, row)| row.is_used()) {
            let [a, b] = ends(row.names);
            grouped[next[a.min(b)]] = (a.max(b) as u32, index as u32);
            next[a.min(b)] += 1;
        }

        let mut kept: Vec<bool> = rows.iter().map(|row| row.is_used()).collect();
        // For each higher gene, the last lower gene seen with it, and the best row of that pair.
        let mut best = vec![(usize::MAX, 0_usize); genes];
        for lower in 0..genes {
            for &(higher, index) in &grouped[starts[lower]..starts[lower + 1]] {
                let (best, index) = (&mut best[higher as usize], index as usize);
                if best.0 != lower {
                    *best = (lower, index);
                    continue;
                }
                let loser = if self.weights[index] > self.weights[best.1] {
                    std::mem::replace(&mut best.1, index)
                } else {
                    index
                };
                kept[loser] = false;
                let [a, b] = rows[best.1].names;
                if !(self.is_string && rows[loser].names == [b, a] && self.weights[loser] == self.weights[best.1]) {
                    rows[loser].reason = repeat;
                }
            }
        }
        kept
    }
}
