//! Gene scores: finds the score column of a tool's output or a plain table, and tells P-values from other scores.

use crate::check::{Spread, is_learned, is_ranking, judge_nameless};
use crate::choice::Choice;
use crate::dndscv::{self, Direction};
use crate::frame::Column;
use crate::genes::ChromosomeColumn;
use crate::ledger::Ledger;
use crate::table::Content;
use crate::table::vocabulary::{P_VALUE_COLUMNS, key};
use crate::{Check, Options, Result, ScoreKind, Table};

/// Each tool but dNdScv, a column that gives it away, and its overall P-value.
const TOOLS: [(&str, &str, &str); 6] = [
    ("OncodriveCLUSTL", "P_ANALYTICAL", "P_ANALYTICAL"),
    ("OncodriveFML", "P_VALUE_NEG", "P_VALUE"),
    ("OncodriveCLUST", "MUTS_IN_CLUST", "PVALUE"),
    ("MutSig2CV", "pCV", "p"),
    ("MutSigCV", "N_nonsilent", "p"),
    ("MutSig", "npat", "p"),
];

/// What a column's name says that it holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Named {
    PValue,
    /// Adjusted for multiple testing, and so on the scale of a P-value.
    QValue,
    Other,
}

impl Named {
    pub fn of(name: &str) -> Self {
        let (key, lower) = (key(name), name.to_lowercase());
        let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).collect();
        let has = |parts: &[&str]| parts.iter().any(|part| key.contains(part));
        let is_dndscv = |letter: char| lower.starts_with(letter) && (lower.ends_with("_cv") || lower.ends_with("_loc"));
        let is_logarithm = |word: &&str| {
            let word = ["neg", "minus", "m", "n"].iter().find_map(|sign| word.strip_prefix(sign)).unwrap_or(word);
            word == "ln"
                || word
                    .strip_prefix("log")
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(['1', '2', 'p', 'q']))
        };
        let is_p =
            has(&["pval"]) || words.contains(&"p") || is_dndscv('p') || ["pcv", "pcl", "pfn", "pmax"].contains(&&*key);
        let is_adjusted = is_p && has(&["adj", "corrected", "bonferroni"]);
        if words.iter().any(is_logarithm) || has(&["log10"]) {
            Self::Other
        } else if has(&["qval", "fdr", "padj", "adjp"]) || words.contains(&"q") || is_dndscv('q') || is_adjusted {
            Self::QValue
        } else if is_p {
            Self::PValue
        } else {
            Self::Other
        }
    }
}

/// The columns that could be a score or a feature: not the gene, an identifier or the row number.
pub(crate) fn value_columns(table: &Table, gene: usize) -> Vec<usize> {
    let identifiers = table.all_named(&["id", "gene_id", "entrez", "entrez_id", "entrez_gene_id", "hgnc_id"]);
    let numbers_rows = |column: usize| (column < gene && table.is_row_number(column)) || table.is_index(column);
    (0..table.width())
        .filter(|&column| column != gene && !identifiers.contains(&column) && !numbers_rows(column))
        .collect()
}

/// The score's column, and the tool that wrote it if that shows.
fn find_score(table: &Table, gene: usize, flag: &str) -> Result<(usize, Option<&'static str>)> {
    for (tool, mark, p) in dndscv::P_VALUES.map(|(tool, p)| (tool, p, p)).into_iter().chain(TOOLS) {
        if let (Some(_), Some(_)) = (table.column(&[mark]), table.column(&[p]))
            && let Some(column) = table.chosen(p, flag)?
        {
            return Ok((column, Some(tool)));
        }
    }
    let values = value_columns(table, gene);
    let such_that =
        |test: &dyn Fn(usize) -> bool| values.iter().copied().filter(|&column| test(column)).collect::<Vec<_>>();
    let mut p_values = such_that(&|column| Named::of(table.column_name(column)) == Named::PValue);
    // A plain `p` with its `q` combines any others, as OncodriveFM's PVALUE does its SIFT_PVALUE and the rest.
    let plain = table.all_named(&P_VALUE_COLUMNS);
    if !plain.is_empty() && table.column(&["q", "qvalue", "qval", "fdr"]).is_some() {
        p_values = plain;
    }
    if let Some(column) = table.only(p_values, "the P-value", flag)? {
        if dndscv::is_negative(table.column_name(column)) {
            let cause =
                format!("column {} tests for negative selection, which drivers are not under", table.label(column));
            return Err(table.error(cause, "Give dNdScv's whole table, with pglobalpos_cv or pglobal_cv"));
        }
        return Ok((column, None));
    }
    // With one column left, a value in it that is no number is worth an error that names its line.
    let numbers =
        if values.len() == 1 { values.clone() } else { such_that(&|column| table.content(column) == Content::Numbers) };
    let column = table.only(numbers, "the score", flag)?;
    column.map(|column| (column, None)).ok_or_else(|| {
        let advice = "Give a table with a gene and a score in each row, separated by tabs or commas";
        table.error(format!("no column of numbers stands beside the genes in column {}", table.label(gene)), advice)
    })
}

pub(crate) fn read(
    mut table: Table,
    ledger: &mut Ledger,
    genes: &Choice<'_>,
    scores: &Choice<'_>,
    options: &Options,
) -> Result<Vec<Column>> {
    let (kind, is_checked) = (options.score_kind, !options.skipped_checks.contains(&Check::Scores));
    table.require_rows()?;
    let gene = genes.gene_column(&table)?;
    let (mut chosen, mut tool) = (scores.columns(&table)?, None);
    if chosen.is_empty() {
        let found = find_score(&table, gene, scores.flag)?;
        (chosen, tool) = (vec![found.0], found.1);
    }
    ledger.describe(&format!("{}, column {}", tool.unwrap_or("scores"), table.labels(chosen.iter().copied())));
    let column = |&index: &usize| {
        let name = table.column_name(index);
        let is_p_value =
            kind.map_or(tool.is_some() || Named::of(name) != Named::Other, |kind| kind == ScoreKind::PValue);
        Column {
            name: if table.is_nameless(index) { "score" } else { name }.to_owned(),
            is_p_value,
            is_learned: is_ranking(&table) && is_learned(name),
            values: Vec::new(),
        }
    };
    let mut columns: Vec<Column> = chosen.iter().map(column).collect();

    let width = table.width().max(chosen.iter().max().map_or(0, |last| last + 1));
    let direction =
        |(&index, column): (&usize, &Column)| Direction::of(&table, index).filter(|_| is_checked && column.is_p_value);
    let directions: Vec<_> = chosen.iter().zip(&columns).map(direction).collect();
    let (chromosome, mut values, mut raised) = (ChromosomeColumn::find(&table), vec![None; chosen.len()], 0);
    while let Some(row) = table.next_row()? {
        row.check_width(width)?;
        for ((value, &index), column) in values.iter_mut().zip(&chosen).zip(&columns) {
            *value = if column.is_p_value { row.p_value(index)? } else { row.number(index)? };
        }
        let mut is_raised = false;
        for (p, direction) in values.iter_mut().zip(&directions).filter_map(|(p, own)| p.as_mut().zip(own.as_ref())) {
            if let Some(positive) = direction.positive(&row, *p) {
                (*p, is_raised) = (positive, true);
            }
        }
        raised += usize::from(is_raised);
        if values.iter().all(Option::is_none) {
            ledger.refuse(&row, row.get(gene), "the score is missing")?;
            continue;
        }
        ledger.keep(row.line(), row.get(gene))?;
        ledger.chromosomes.extend(chromosome.read(&row));
        ledger.check_cells(columns.len())?;
        columns.iter_mut().zip(&values).for_each(|(column, value)| column.values.push(value.unwrap_or(f64::NAN)));
    }
    ledger.findings.extend(dndscv::finding(&ledger.name, raised));
    for (column, &index) in columns.iter_mut().zip(&chosen) {
        if kind.is_none() && !column.is_p_value && !column.values.is_empty() {
            judge_by_values(column, table.is_nameless(index), &table.label(index), is_checked, ledger)?;
        }
    }
    Ok(columns)
}

/// A nameless column between 0 and 1 is taken for P-values, unless its spread says otherwise. Either way the user is
/// told what was assumed.
fn judge_by_values(
    column: &mut Column,
    is_nameless: bool,
    label: &str,
    is_checked: bool,
    ledger: &mut Ledger,
) -> Result<()> {
    let outside = || column.values.iter().enumerate().filter(|(_, value)| **value < 0.0 || **value > 1.0);
    match (outside().next(), is_nameless) {
        (None, true) if is_checked && !judge_nameless(&Spread::of(column.values.iter().copied()), label, ledger)? => {}
        (None, true) => {
            ledger.note(format!(
                "column {label} has no name and lies between 0 and 1, so it is read as P-values; \
                 pass --score-kind raw if larger is stronger"
            ));
            (column.is_p_value, column.name) = (true, "p".to_owned());
        }
        (None, false) => ledger.note(format!(
            "column {label} lies between 0 and 1 but is not named as a P-value, so it is used as given; \
             pass --score-kind p-value if smaller is stronger"
        )),
        (Some((row, value)), true) if 100 * outside().count() <= column.values.len() => {
            let cause =
                format!("column {label} has no name and looks like P-values, but {value} is not between 0 and 1");
            return Err(ledger.error(cause, "Correct it, or pass --score-kind raw").at(ledger.rows[row].line));
        }
        (Some(_), true) => ledger.note(format!(
            "column {label} has no name and has values below 0 or above 1, so it is used as given and not as P-values"
        )),
        (Some(_), false) => {}
    }
    Ok(())
}
