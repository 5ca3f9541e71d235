//! A name that is not in the ranking as it was typed: another case, an old symbol, a gene left out, or a slip.

use oncoprop_base::Result;
use oncoprop_report::folder::{EXCLUDED, RENAMED};
use oncoprop_report::near_matches;

use super::{Files, is_written, tsv};

/// No gene's name is longer, and a status must stay short.
const MOST_CHARACTERS: usize = 200;

pub fn find(genes: &[&str], asked: &str) -> Option<usize> {
    let exact = genes.iter().position(|&gene| gene == asked);
    exact.or_else(|| genes.iter().position(|gene| gene.eq_ignore_ascii_case(asked)))
}

/// The gene that an input spelled this way, unless several were.
pub fn renamed(files: Files, genes: &[&str], asked: &str) -> Result<Option<usize>> {
    let rows = tsv(files, RENAMED, |row| row.get(1).is_some_and(|name| name.eq_ignore_ascii_case(asked)))?;
    let mut places: Vec<usize> =
        rows.iter().filter_map(|row| genes.iter().position(|gene| is_written(&row[0], gene))).collect();
    places.dedup();
    Ok(places.first().copied().filter(|_| places.len() == 1))
}

pub fn why(files: Files, genes: &[&str], asked: &str) -> Result<String> {
    let is_about = |row: &csv::StringRecord| {
        let is_header = row.position().is_some_and(|position| position.record() == 0);
        !is_header && row.len() == 4 && !asked.is_empty() && row[2].eq_ignore_ascii_case(asked)
    };
    let shown: String = asked.chars().take(MOST_CHARACTERS).collect();
    let mut message = format!("`{shown}` is not among the {} ranked genes.", genes.len());
    if let Some(row) = tsv(files, EXCLUDED, is_about)?.first() {
        let input: String = row[0].chars().take(MOST_CHARACTERS).collect();
        message += &format!(" It was left out of {input}, line {}: {}.", &row[1], &row[3]);
    }
    let near = near_matches(&shown, genes.iter().copied());
    if !near.is_empty() {
        message += &format!(" Near matches: {}", near.join(", "));
    }
    Ok(message)
}
