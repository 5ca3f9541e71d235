//! Features and scores that restate the labels. A model would learn them and nothing else, and seem perfect.

use rayon::prelude::*;

use super::or_skip;
use crate::error::counted;
use crate::frame::Column;
use crate::ledger::{Ledger, NONE};
use crate::{Check, Result, Role, Study, Table};

/// With fewer labels, an honest feature could pick them out by luck.
const FEWEST_HITS: usize = 10;
/// A column with no more values than this is a flag or a tier.
const FEW_VALUES: usize = 5;
/// A list this long has drivers that no honest evidence shows.
const MANY_LABELS: usize = 100;

/// Whether a table is this program's own ranking, or the scores that `apply` gives. They were held out from each
/// gene's own label, but not from the others', so no threshold would show what they owe to the labels.
pub(crate) fn is_ranking(table: &Table) -> bool {
    const MODELS: [&str; 7] = ["logistic", "svm", "forest", "boosting", "decorate", "naive-bayes", "smo"];
    let has = |names: &[&str]| table.columns().iter().any(|column| names.contains(&column.as_str()));
    has(&["counts_as_known", "q_without_prior"])
        || (has(&["score"]) && has(&["called"]) && has(&["rank", "known"]))
        || (has(&["score"]) && has(&["rank"]) && has(&MODELS))
}

/// Whether a column of a ranking owes anything to known drivers.
pub(crate) fn is_learned(column: &str) -> bool {
    !["p", "patients", "frequency", "bayes_factor", "q_without_prior", "hotspot_patients"].contains(&column)
}

/// What the genes on one side of a threshold have in common with the labels.
#[derive(Clone, Copy)]
struct Cut {
    hits: usize,
    picked: usize,
    labels: usize,
    genes: usize,
}

impl Cut {
    /// Matthews' correlation, which is 1 if the picked genes are the labels.
    fn correlation(self) -> f64 {
        let [hits, picked, labels, genes] = [self.hits, self.picked, self.labels, self.genes].map(|count| count as f64);
        let spread = picked * labels * (genes - picked) * (genes - labels);
        if spread > 0.0 { (hits * genes - picked * labels) / spread.sqrt() } else { 0.0 }
    }

    /// Whether it picks nearly all labels and few of the rest. The rest are so many that the correlation may still be low.
    fn parts_labels_from_rest(self) -> bool {
        let Self { hits, picked, labels, genes } = self;
        let rest = genes - labels;
        labels.min(rest) >= MANY_LABELS && hits as f64 / labels as f64 - (picked - hits) as f64 / rest as f64 >= 0.85
    }

    fn restates(self, column: &Column, is_flag: bool) -> bool {
        let Self { hits, picked, labels, genes } = self;
        if hits < FEWEST_HITS {
            false
        } else if is_flag {
            // A flag for the oncogenes, or for one tier, is a part of the list.
            self.correlation() >= 0.8 || (20 * hits >= 19 * picked && 4 * hits >= labels && 2 * labels <= genes)
        } else if column.is_p_value {
            // A good test does put a short list of textbook drivers first.
            hits >= 2 * FEWEST_HITS && self.correlation() >= 0.99
        } else {
            self.correlation() >= 0.9
        }
    }
}

/// The cut of a column that restates the labels best, if any does. `labels` and `genes` count those of the whole study,
/// since a gene's having a value at all may give it away.
fn restating(column: &Column, rows: &[(usize, bool)], labels: usize, genes: usize) -> Option<Cut> {
    let mut values: Vec<(f64, bool)> =
        rows.iter().map(|&(row, is_label)| (column.values[row], is_label)).filter(|it| !it.0.is_nan()).collect();
    values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let hits_in = |tied: &[(f64, bool)]| tied.iter().filter(|it| it.1).count();
    let runs: Vec<_> = values.chunk_by(|a, b| a.0 == b.0).map(|tied| (hits_in(tied), tied.len())).collect();
    let (own_labels, own_genes) = (hits_in(&values), values.len());
    let sums = runs.iter().scan((0, 0), |sum, run| {
        *sum = (sum.0 + run.0, sum.1 + run.1);
        Some(*sum)
    });
    let sides = sums.flat_map(|(hits, picked)| [(hits, picked), (own_labels - hits, own_genes - picked)]);
    let is_flag = runs.len() <= FEW_VALUES;
    let cuts = sides.chain(runs.iter().copied().filter(|_| is_flag)).flat_map(|(hits, picked)| {
        [Cut { hits, picked, labels, genes }, Cut { hits, picked, labels: own_labels, genes: own_genes }]
    });
    // Among the column's own genes only, or any table of a panel's genes would count.
    let parts = |cut: &Cut| !column.is_p_value && cut.genes == own_genes && cut.parts_labels_from_rest();
    cuts.filter(|cut| cut.restates(column, is_flag) || parts(cut))
        .max_by(|a, b| a.correlation().total_cmp(&b.correlation()))
}

impl Study {
    /// Call it once the labels are known, with the columns of each file of scores or features in turn.
    pub(crate) fn check_leaks(&mut self, files: Vec<Vec<Column>>) -> Result<()> {
        let folds = self.folds.iter().flat_map(|folds| folds.genes.iter().zip(folds.labels.iter().flatten()));
        let labels = self.labels.iter().flatten().chain(folds.filter(|it| *it.1).map(|it| it.0));
        let mut is_label = vec![false; self.identity.len()];
        labels.filter_map(|name| self.identity.find(name)).for_each(|gene| is_label[gene as usize] = true);
        if files.is_empty() || !is_label.contains(&true) || !self.makes(Check::Features) {
            return Ok(());
        }
        let mut is_ranked = vec![false; is_label.len()];
        let is_evidence = |role| matches!(role, Role::Network | Role::Scores | Role::Features | Role::Mutations);
        let evidence = self.ledgers.iter().filter(|ledger| is_evidence(ledger.role)).flat_map(|it| &it.meanings);
        evidence.filter(|meaning| meaning.gene != NONE).for_each(|meaning| is_ranked[meaning.gene as usize] = true);
        let genes = is_ranked.iter().filter(|&&is_ranked| is_ranked).count();
        let labels = is_ranked.iter().zip(&is_label).filter(|(is_ranked, is_label)| **is_ranked && **is_label).count();

        let ledgers = self.ledgers.iter().filter(|ledger| matches!(ledger.role, Role::Scores | Role::Features));
        for (ledger, columns) in ledgers.zip(&files) {
            let rows: Vec<_> = ledger.used().map(|row| (row, is_label[ledger.meaning(row).gene as usize])).collect();
            let found = |column| Some((column, restating(column, &rows, labels, genes)?));
            if let Some(column) = columns.iter().find(|column| column.is_learned) {
                let cause = format!(
                    "this is an earlier ranking, whose column `{}` was learned from known drivers and so restates the labels",
                    column.name
                );
                return refuse(ledger, cause, "Give the evidence itself, such as that run's features.parquet");
            } else if let Some((column, cut)) = columns.par_iter().find_map_first(found) {
                let cause = format!(
                    "the column `{}` restates the labels: it picks out {} genes, and {} of them are among the {} labels",
                    column.name, cut.picked, cut.hits, cut.labels
                );
                return refuse(ledger, cause, "Take it out, or give labels that were found without it");
            }
        }
        let columns = counted(files.iter().map(Vec::len).sum(), "column");
        self.found(Check::Features.passed(format!("Nothing in {columns} of scores and features restates the labels.")));
        Ok(())
    }
}

fn refuse(ledger: &Ledger, cause: String, advice: &str) -> Result<()> {
    Err(ledger.error(cause, or_skip(advice, Check::Features)))
}
