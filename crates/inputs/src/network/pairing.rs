//! Pairs an edge list of identifiers with the file that names them: STRING's info file or HotNet's index.

use super::{Edges, File, is_string_id};
use crate::error::quoted;
use crate::genes::{Identity, Names};
use crate::ledger::Ledger;
use crate::number::is_digits;
use crate::{Error, Result, Table, limits};

pub(crate) struct Lookup {
    file: String,
    is_string: bool,
    ids: Names,
    /// The gene of each identifier.
    genes: Vec<String>,
}

impl Lookup {
    pub(super) fn read(mut table: Table, ledger: &mut Ledger, id: usize, gene: usize, is_string: bool) -> Result<Self> {
        ledger.describe(if is_string { "STRING protein info" } else { "index of genes" });
        let mut lookup = Self { file: ledger.name.clone(), is_string, ids: Names::default(), genes: Vec::new() };
        while let Some(row) = table.next_row()? {
            let (id, gene) = (row.get(id), row.get(gene));
            if lookup.genes.len() == limits::GENES || id.len().max(gene.len()) > limits::NAME_BYTES {
                let (limit, what) = if lookup.genes.len() == limits::GENES {
                    (limits::GENES, "distinct genes")
                } else {
                    (limits::NAME_BYTES, "bytes in a name")
                };
                return Err(limits::exceeded(&ledger.name, limit, what).at(row.line()));
            }
            match lookup.genes.get(lookup.ids.add(id) as usize) {
                None => lookup.genes.push(gene.to_owned()),
                Some(other) if other == gene => {}
                Some(other) => {
                    let cause = format!("{} stands for both {} and {}", quoted(id), quoted(other), quoted(gene));
                    return Err(
                        row.error(cause, "Give each identifier one gene, or --network-columns if this is an edge list")
                    );
                }
            }
            ledger.keep_plain(&row)?;
        }
        Ok(lookup)
    }

    fn gene(&self, id: &str) -> Option<&str> {
        self.ids.find(id).map(|id| self.genes[id as usize].as_str())
    }

    /// Whether this could name the genes of an edge list. An index that lacks a number belongs to another list.
    fn fits(&self, ledger: &Ledger) -> bool {
        let mut ids = ledger.names.iter();
        if self.is_string { ids.any(|id| self.gene(id).is_some()) } else { ids.all(|id| self.gene(id).is_some()) }
    }

    /// The error for a lookup that fits none of the edge lists.
    fn unpaired(&self, lists: &[(&mut Ledger, Edges)]) -> Error {
        for (ledger, _) in lists.iter().filter(|(ledger, _)| !self.is_string && ledger.names.iter().all(is_digits)) {
            let mut names =
                ledger.rows.iter().flat_map(|row| row.names().map(|name| (row.line, ledger.names.get(name))));
            if let Some((line, id)) = names.find(|(_, id)| self.gene(id).is_none()) {
                let cause = format!("the number {id} is not in the index {}", self.file);
                return ledger.error(cause, "Give the index that was written with this edge list").at(line);
            }
        }
        let kind = if self.is_string {
            "STRING's info file"
        } else {
            "an index of genes, with a number and a name in each row"
        };
        Error::new(
            &self.file,
            format!("this is {kind}, and no edge list uses it"),
            "Give its edge list with the same flag",
        )
    }
}

/// Resolves the genes of every edge list, through a lookup where one fits, and returns the lists in their order.
pub(crate) fn resolve<'a>(
    files: Vec<(&'a mut Ledger, File)>,
    identity: &mut Identity,
) -> Result<Vec<(&'a mut Ledger, Edges)>> {
    let (mut lists, mut lookups) = (Vec::new(), Vec::new());
    for (ledger, file) in files {
        match file {
            File::Edges(edges) => lists.push((ledger, edges)),
            File::Lookup(lookup) => lookups.push((lookup, false)),
        }
    }
    let mut paired = Vec::new();
    for (ledger, _) in &lists {
        // Any two indexes share their numbers, so lists take them in order. The last may serve several lists.
        let fitting: Vec<usize> = (0..lookups.len()).filter(|&index| lookups[index].0.fits(ledger)).collect();
        let index = fitting.iter().find(|&&index| !lookups[index].1).or(fitting.last()).copied();
        index.inspect(|&index| lookups[index].1 = true);
        paired.push(index);
    }
    if let Some((lookup, _)) = lookups.iter().find(|(_, is_used)| !is_used) {
        return Err(lookup.unpaired(&lists));
    }
    for ((ledger, _), index) in lists.iter_mut().zip(paired) {
        if let Some((lookup, _)) = index.map(|index| &lookups[index]) {
            ledger.format = format!("{} with {}", ledger.format, lookup.file);
            ledger.resolve_with(|id| identity.resolve(lookup.gene(id).ok_or("the protein is not in the info file")?));
        } else {
            check_stands_alone(ledger, identity)?;
            ledger.resolve(identity);
        }
    }
    Ok(lists)
}

/// Refuses an edge list whose identifiers mean nothing without their second file.
fn check_stands_alone(ledger: &Ledger, identity: &Identity) -> Result<()> {
    if 2 * ledger.names.iter().filter(|name| is_string_id(name)).count() > ledger.names.len() {
        let advice = "Give STRING's protein.info file with the same flag";
        return Err(ledger.error("it has STRING's protein identifiers, not genes", advice));
    }
    // Entrez identifiers have wide gaps. Row numbers would pass for them and name the wrong genes.
    let numbers: Option<Vec<usize>> = ledger.names.iter().map(|name| name.parse().ok()).collect();
    let highest = numbers.and_then(|numbers| numbers.into_iter().max());
    if identity.hgnc.is_some() && highest.is_some_and(|highest| highest <= ledger.names.len() * 5 / 4) {
        let advice =
            "Give its index of genes with the same flag, or pass --symbols none if all inputs use these numbers";
        return Err(ledger.error("its genes are consecutive numbers, as in a HotNet edge list", advice));
    }
    Ok(())
}
