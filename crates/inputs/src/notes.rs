//! What a user should be told about the inputs, in words.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::error::{counted, listed};
use crate::genes::{Basis, NO_GENE, SUMMARY, is_date, is_identifier};
use crate::ledger::{Ledger, NONE};
use crate::{Role, Study};

/// How many unmatched drivers are named. The rest are among the excluded rows.
const DRIVERS_NAMED: usize = 100;

/// How the note starts that names unmatched samples.
pub const UNMATCHED_NOTE: &str = "Unmatched samples:";

impl Study {
    /// Warnings about the inputs: what was assumed, repaired or left out, and after [`Study::restrict`] which known
    /// drivers went unmatched.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.general_notes.clone();
        notes.extend(self.unmatched.iter().filter_map(|samples| {
            let names = oncoprop_base::table::texts(samples, "sample").ok()?.iter().flatten();
            Some(format!("{UNMATCHED_NOTE} {}. unmatched.tsv says what became of each.", listed(names, 5)))
        }));
        let is_users = |ledger: &&Ledger| !matches!(ledger.role, Role::Reference | Role::Symbols);
        let ledgers: Vec<&Ledger> = self.ledgers.iter().filter(is_users).collect();
        notes.extend(ledgers.iter().flat_map(|ledger| ledger.notes.iter().cloned()));
        // A folder may hold thousands of MAFs, so they are spoken of together.
        let groups = ledgers.par_chunk_by(|a, b| a.role == Role::Mutations && b.role == Role::Mutations);
        notes.par_extend(groups.flat_map_iter(|group| {
            let subject = match group {
                [ledger] => ledger.name.clone(),
                _ => format!("The {} MAFs", group.len()),
            };
            refusals(group).into_iter().chain(self.name_notes(group)).map(move |note| format!("{subject}: {note}."))
        }));
        notes.extend(
            ledgers
                .iter()
                .filter(|ledger| ledger.role == Role::Labels)
                .filter_map(|ledger| self.unmatched_drivers(ledger)),
        );
        notes
    }

    fn name_notes(&self, group: &[&Ledger]) -> Vec<String> {
        let (mut ambiguous, mut repaired, mut lost) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        let (mut names, mut identifiers, mut has_na) = (0, 0, false);
        for (written, meaning) in group.iter().flat_map(|ledger| ledger.names.iter().zip(&ledger.meanings)) {
            let gene = (meaning.gene != NONE).then(|| self.identity.name(meaning.gene));
            match gene {
                None if is_date(written) => _ = lost.insert(written),
                Some(gene) if gene != written && is_date(written) => {
                    _ = repaired.insert(format!("{written} as {gene}"))
                }
                Some(gene) if meaning.basis == Basis::Ambiguous => _ = ambiguous.insert(gene),
                _ => {}
            }
            names += 1;
            identifiers += usize::from(self.identity.hgnc.is_none() && gene.is_some_and(is_identifier));
            has_na |= written == "NA";
        }
        let mut notes = Vec::new();
        if let Some(hgnc) = self.identity.hgnc.as_ref().filter(|_| !ambiguous.is_empty()) {
            let examples = listed(ambiguous.iter().map(|name| format!("{name} could be {}", hgnc.candidates(name))), 5);
            notes.push(format!("{} left as written ({examples})", counted(ambiguous.len(), "ambiguous name")));
        }
        if !repaired.is_empty() {
            notes.push(format!(
                "a spreadsheet made gene names into dates, which are read back: {}",
                listed(repaired, 5)
            ));
        }
        if !lost.is_empty() {
            notes.push(format!(
                "a spreadsheet made gene names into dates that are ambiguous, so their rows are left out: {}; \
                 write the symbols again, as MARCHF1 or MTARC1 for 1-Mar",
                listed(lost, 5)
            ));
        }
        if has_na {
            notes.push("`NA` is read as the name of a gene; empty those cells if it means a missing value".to_owned());
        }
        if 2 * identifiers > names {
            notes.push("the genes are identifiers, which match symbols only with an HGNC table (--symbols)".to_owned());
        }
        notes
    }

    fn unmatched_drivers(&self, ledger: &Ledger) -> Option<String> {
        let matched: BTreeSet<u32> = ledger.used().map(|row| ledger.meaning(row).gene).collect();
        let names = ledger.names.iter().zip(&ledger.meanings);
        let unmatched: BTreeSet<&str> = names
            .filter(|(_, meaning)| meaning.gene != NONE && !matched.contains(&meaning.gene))
            .map(|(name, _)| name)
            .collect();
        let advice =
            if self.identity.hgnc.is_none() { " An HGNC table (--symbols) matches renamed genes." } else { "" };
        let count = counted(unmatched.len(), "known driver");
        (!unmatched.is_empty())
            .then(|| format!("{}: {count} went unmatched: {}.{advice}", ledger.name, listed(unmatched, DRIVERS_NAMED)))
    }
}

/// The commonest reasons for which rows were left out as they were read.
fn refusals(group: &[&Ledger]) -> Vec<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for ledger in group {
        let nameless = ledger
            .rows
            .iter()
            .filter(|row| !row.is_used() && [NO_GENE, SUMMARY].contains(&ledger.texts.get(row.reason)));
        ledger
            .refused
            .iter()
            .chain(nameless)
            .for_each(|row| *counts.entry(ledger.texts.get(row.reason)).or_default() += 1);
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.into_iter().take(5).map(|(reason, count)| format!("{} left out: {reason}", counted(count, "row"))).collect()
}
