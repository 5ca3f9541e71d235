//! Names that the table alone would give to the wrong gene, or to none.

use foldhash::{HashMap, HashSet};

use crate::error::{counted, listed};
use crate::genes::{Basis, Chromosome, Hgnc, Identity, Meaning};
use crate::ledger::{Ledger, NONE};
use crate::sources::string_original;
use crate::{Check, Role, Study};

impl Study {
    /// Gives each row under an old symbol to the gene that has had that symbol on the row's chromosome.
    pub(super) fn settle_by_chromosome(&mut self, ledgers: &mut [&mut Ledger]) {
        let tables: Vec<_> = self.identity.hgnc.iter().chain(&self.human).cloned().collect();
        // Without a table, names match as written, so one that a file without chromosomes has too must stay.
        let unplaced = ledgers.iter().filter(|ledger| self.identity.hgnc.is_none() && ledger.chromosomes.is_empty());
        let fixed: HashSet<u32> = unplaced.flat_map(|ledger| &ledger.meanings).map(|meaning| meaning.gene).collect();
        let (mut known, mut settled) = (HashMap::default(), HashSet::default());
        for ledger in ledgers.iter_mut().filter(|ledger| !ledger.chromosomes.is_empty()) {
            let is_open = |meaning: &Meaning| {
                meaning.gene != NONE && meaning.basis > Basis::Identifier && !fixed.contains(&meaning.gene)
            };
            let is_open: Vec<bool> = ledger.meanings.iter().map(is_open).collect();
            let (mut moved, mut stays) = (HashMap::default(), vec![false; is_open.len()]);
            for (row, &chromosome) in ledger.rows.iter_mut().zip(&ledger.chromosomes) {
                let name = row.names[0];
                if !is_open[name as usize] {
                    continue;
                }
                let new = *moved.entry((name, chromosome)).or_insert_with(|| {
                    let written = ledger.names.get(name).to_owned();
                    let meaning: Option<Meaning> = *known.entry((written.clone(), chromosome)).or_insert_with(|| {
                        tables.iter().find_map(|table| bearer(table, &written, chromosome, &mut self.identity))
                    });
                    let meaning = meaning.filter(|new| new.gene != ledger.meanings[name as usize].gene)?;
                    settled.insert(format!("{written} as {}", self.identity.name(meaning.gene)));
                    ledger.meanings.push(meaning);
                    Some(ledger.names.push(&written))
                });
                stays[name as usize] |= new.is_none();
                row.names[0] = new.unwrap_or(name);
            }
            // A name that has lost all its rows must not be reported as ambiguous or unmatched.
            for (&(name, _), new) in moved.iter().filter(|((name, _), _)| !stays[*name as usize]) {
                ledger.meanings[name as usize] = ledger.meanings[new.unwrap_or(name) as usize];
            }
        }
        self.found_renamed(settled, "old symbol", "by the chromosome in the row");
    }

    /// Joins the second protein of a gene in STRING, such as `FOXP1-2`, to its gene.
    pub(super) fn join_second_proteins(&mut self, ledgers: &mut [&mut Ledger]) {
        let Some(human) = self.human.clone() else { return };
        let mut joined = HashSet::default();
        let is_network = |ledger: &&mut &mut Ledger| matches!(ledger.role, Role::Network | Role::FunctionalNetwork);
        for meaning in ledgers.iter_mut().filter(is_network).flat_map(|ledger| &mut ledger.meanings) {
            if meaning.gene != NONE
                && meaning.basis == Basis::Unknown
                && let Some(gene) = string_original(self.identity.name(meaning.gene))
                && !human.has(self.identity.key(meaning.gene))
                && human.find(&gene.to_ascii_uppercase()).is_ok_and(|(basis, _)| basis <= Basis::Previous)
            {
                let (gene, written) = (gene.to_owned(), self.identity.name(meaning.gene).to_owned());
                *meaning = self.identity.resolve(&gene).unwrap_or(*meaning);
                joined.insert(format!("{written} as {gene}"));
            }
        }
        self.found_renamed(joined, "name", "as STRING's for a second protein of a gene");
    }

    fn found_renamed(&mut self, renamed: HashSet<String>, what: &str, how: &str) {
        let mut renamed = Vec::from_iter(renamed);
        renamed.sort_unstable();
        if !renamed.is_empty() {
            let (count, verb) = (counted(renamed.len(), what), if renamed.len() == 1 { "was" } else { "were" });
            self.found(Check::Names.mended(format!("{count} {verb} read {how}: {}.", listed(renamed, 8))));
        }
    }
}

/// The gene that `written` stands for on this chromosome, if the table has several genes of that name.
fn bearer(table: &Hgnc, written: &str, chromosome: Chromosome, identity: &mut Identity) -> Option<Meaning> {
    let key = written.to_ascii_uppercase();
    let (basis, symbol) = table.find_on(&key, chromosome.known()?)?;
    // Without a table for renaming, an old symbol that is not in doubt stays as it is.
    if identity.hgnc.is_none() && table.find(&key).is_ok_and(|(_, usual)| usual == symbol) {
        return None;
    }
    Some(Meaning { basis, ..identity.resolve(symbol).ok()? })
}
