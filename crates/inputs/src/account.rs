//! What became of every row: the reports, the excluded rows and the original names.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use arrow_array::builder::LargeStringBuilder;
use arrow_array::{Int64Array, RecordBatch};
use arrow_schema::DataType;
use rayon::prelude::*;

use crate::batch::{batch, required};
use crate::genes::{Basis, Meaning};
use crate::ledger::{Ledger, NONE};
use crate::{Role, Study};

/// The summary of one input. `rows_read` is always `rows_used + rows_excluded`.
#[derive(Debug, Clone, PartialEq)]
pub struct Report {
    pub name: String,
    pub role: Role,
    /// What the file was recognised as, such as ``MutSigCV, column `p` (text)``.
    pub format: String,
    /// BLAKE3 of the raw bytes. Empty for an imported table.
    pub digest: String,
    pub rows_read: usize,
    pub rows_used: usize,
    pub rows_excluded: usize,
    /// Distinct genes, but for those whose every call the checks left out. There are none in an HGNC table or an index,
    /// which only name other files' genes.
    pub genes: usize,
    /// The genes that are still in a used row, and are real: in a table of symbols, or in the reference.
    pub genes_matched: usize,
    /// The genes that the HGNC table knows, if there is one.
    pub genes_recognised: Option<usize>,
    /// `genes_matched / genes`, or 1 without genes.
    pub match_rate: f64,
}

/// What has been worked out from the ledgers. The notes, the tables, the page and the manifest all ask for it.
#[derive(Debug, Default)]
pub(crate) struct Accounts {
    excluded: OnceLock<RecordBatch>,
    reports: OnceLock<Vec<Report>>,
    original_names: OnceLock<BTreeMap<String, Vec<String>>>,
}

/// It computes outside the lock, because a thread that waits in rayon may take up a job that asks again.
fn kept<T: Clone>(cell: &OnceLock<T>, compute: impl FnOnce() -> T) -> T {
    cell.get().cloned().unwrap_or_else(|| {
        let value = compute();
        cell.get_or_init(|| value).clone()
    })
}

impl Study {
    /// Accounts for the rows that fall out once it is known which genes are ranked. The tables do not change.
    ///
    /// `reason` is asked once for each input, with its role and its place among that role's inputs (0 is the main
    /// network). If it gives one, each row of the input with a gene outside `universe` is excluded for that reason.
    /// It may be called again with a smaller universe and other reasons.
    pub fn restrict<'a>(
        &mut self,
        universe: impl IntoIterator<Item = impl AsRef<str>>,
        reason: impl Fn(Role, usize) -> Option<&'a str>,
    ) {
        self.accounts = Accounts::default();
        let mut is_inside = vec![false; self.identity.len()];
        for gene in universe.into_iter().filter_map(|name| self.identity.find(name.as_ref())) {
            is_inside[gene as usize] = true;
        }
        let mut places: BTreeMap<Role, usize> = BTreeMap::new();
        for ledger in self.ledgers.iter_mut().filter(|ledger| ledger.plain_rows == 0) {
            let place = places.entry(ledger.role).and_modify(|place| *place += 1).or_default();
            let Some(reason) = reason(ledger.role, *place) else { continue };
            let plain = ledger.texts.add(reason);
            let reason_of = |(name, meaning): (&str, &Meaning)| match &self.identity.hgnc {
                _ if meaning.gene == NONE || is_inside[meaning.gene as usize] => NONE,
                Some(hgnc) if meaning.basis == Basis::Ambiguous => {
                    ledger.texts.add(&format!("{reason}; {name} is ambiguous and could be {}", hgnc.candidates(name)))
                }
                _ => plain,
            };
            let reasons: Vec<u32> = ledger.names.iter().zip(&ledger.meanings).map(reason_of).collect();
            ledger.exclude_by_name(&reasons);
        }
    }

    /// Every row that was left out: `input`, `line`, `gene` as written (for an edge, both with a space between) and
    /// `reason`. Text is Utf8, or LargeUtf8 in a column of more than 2 GiB.
    pub fn excluded(&self) -> RecordBatch {
        kept(&self.accounts.excluded, || self.list_excluded())
    }

    fn list_excluded(&self) -> RecordBatch {
        let [mut inputs, mut genes, mut reasons] = [(); 3].map(|()| LargeStringBuilder::new());
        let (mut lines, mut written) = (Vec::new(), String::new());
        for ledger in &self.ledgers {
            let taken = ledger.rows.iter().filter(|row| !row.is_used()).map(|row| (row, &ledger.names));
            let mut rows: Vec<_> = ledger.refused.iter().map(|row| (row, &ledger.texts)).chain(taken).collect();
            rows.sort_by_key(|(row, _)| row.line);
            for (row, names) in rows {
                written.clear();
                written.extend(row.names().flat_map(|name| [" ", names.get(name)]).skip(1));
                inputs.append_value(&ledger.name);
                lines.push(i64::from(row.line));
                genes.append_value(&written);
                reasons.append_value(ledger.texts.get(row.reason));
            }
        }
        let text = |mut column: LargeStringBuilder| {
            let large = column.finish();
            arrow_cast::cast(&large, &DataType::Utf8).unwrap_or_else(|_| Arc::new(large))
        };
        batch([
            required("input", text(inputs)),
            required("line", Arc::new(Int64Array::from(lines))),
            required("gene", text(genes)),
            required("reason", text(reasons)),
        ])
    }

    /// A summary of each input that was read.
    pub fn reports(&self) -> Vec<Report> {
        kept(&self.accounts.reports, || self.ledgers.par_iter().map(|ledger| self.report(ledger)).collect())
    }

    fn report(&self, ledger: &Ledger) -> Report {
        let [mut is_used, mut is_counted] = [(); 2].map(|()| vec![false; ledger.names.len()]);
        let mut rows_used = ledger.plain_rows;
        for row in ledger.rows.iter().filter(|row| !ledger.cleaned.contains(&row.reason)) {
            for name in row.names().map(|name| name as usize) {
                is_counted[name] = true;
                is_used[name] |= row.is_used();
            }
            rows_used += usize::from(row.is_used());
        }
        let counts = |name: usize| is_counted[name] || ledger.cleaned.is_empty();
        let distinct = |test: &dyn Fn(usize, Basis) -> bool| {
            let mut passes = vec![false; self.identity.len()];
            for (name, meaning) in ledger.meanings.iter().enumerate().filter(|(_, meaning)| meaning.gene != NONE) {
                passes[meaning.gene as usize] |= counts(name) && test(name, meaning.basis);
            }
            passes.into_iter().filter(|&passes| passes).count()
        };
        let is_matched = |name: usize, _| is_used[name] && self.is_real(ledger.meanings[name].gene);
        let (genes, genes_matched) = (distinct(&|_, _| true), distinct(&is_matched));
        let is_recognised = |_, basis| !matches!(basis, Basis::Unknown | Basis::Ambiguous);
        Report {
            name: ledger.name.clone(),
            role: ledger.role,
            format: ledger.format.clone(),
            digest: ledger.digest.clone(),
            rows_read: ledger.rows_read(),
            rows_used,
            rows_excluded: ledger.rows_read() - rows_used,
            genes,
            genes_matched,
            genes_recognised: self.identity.hgnc.as_ref().map(|_| distinct(&is_recognised)),
            match_rate: if genes == 0 { 1.0 } else { genes_matched as f64 / genes as f64 },
        }
    }

    /// For each gene that some input spells otherwise, those spellings, sorted.
    pub fn original_names(&self) -> BTreeMap<String, Vec<String>> {
        kept(&self.accounts.original_names, || self.list_original_names())
    }

    fn list_original_names(&self) -> BTreeMap<String, Vec<String>> {
        let mut originals: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for ledger in self.ledgers.iter().filter(|ledger| ledger.role != Role::Reference) {
            for (written, meaning) in
                ledger.names.iter().zip(&ledger.meanings).filter(|(_, meaning)| meaning.gene != NONE)
            {
                let gene = self.identity.name(meaning.gene);
                if gene != written {
                    originals.entry(gene).or_default().insert(written);
                }
            }
        }
        originals
            .into_iter()
            .map(|(gene, names)| (gene.to_owned(), names.into_iter().map(str::to_owned).collect()))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use oncoprop_base::table::{self, of_texts};

    use super::*;
    use crate::{Options, Source};

    #[test]
    fn the_accounts_are_kept_until_the_ledgers_change() {
        let labels = Source::from_bytes("labels.txt", "TP53\nKRAS\n".to_owned());
        let mut study = Study::read(vec![(Role::Labels, labels)], &Options::default()).unwrap();
        let state = |study: &Study| {
            let used = Vec::from_iter(study.reports().iter().map(|report| report.rows_used));
            (study.excluded().num_rows(), used, study.original_names().len())
        };
        assert_eq!(state(&study), (0, vec![2], 0));
        study.restrict(["TP53"], |_, _| Some("not ranked"));
        assert_eq!(state(&study), (1, vec![1], 0));
        study.resolve_table(&table::new([("gene", of_texts(["tp53", "TP53"]))]).unwrap(), "imported").unwrap();
        assert_eq!(state(&study), (2, vec![1, 1], 1));
        assert!(Arc::ptr_eq(study.excluded().column(0), study.excluded().column(0)));
    }
}
