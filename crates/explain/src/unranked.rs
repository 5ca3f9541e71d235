//! A name that is not in the ranking as it was typed: another case, an old symbol, a gene left out, or a slip.

use oncoprop_atlas::Atlas;
use oncoprop_base::Result;
use oncoprop_inputs::Symbol;
use oncoprop_report::folder::{EXCLUDED, RENAMED};
use oncoprop_report::near_matches;

use super::{Files, is_written, tsv};

/// No gene's name is longer, and a status must stay short.
const MOST_CHARACTERS: usize = 200;

pub fn find(genes: &[&str], asked: &str) -> Option<usize> {
    let exact = genes.iter().position(|&gene| gene == asked);
    exact.or_else(|| genes.iter().position(|gene| gene.eq_ignore_ascii_case(asked)))
}

/// The gene that an input spelled this way or, failing that, HGNC once did; unless several were.
pub fn renamed(files: Files, genes: &[&str], asked: &str) -> Result<Option<usize>> {
    let rows = tsv(files, RENAMED, |row| row.get(1).is_some_and(|name| name.eq_ignore_ascii_case(asked)))?;
    let mut places: Vec<usize> =
        rows.iter().filter_map(|row| genes.iter().position(|gene| is_written(&row[0], gene))).collect();
    if places.is_empty() {
        places = formerly(genes, asked)?;
    }
    places.dedup();
    Ok(places.first().copied().filter(|_| places.len() == 1))
}

/// The ranked genes that had this symbol, or else this alias. None if it is now another gene's.
fn formerly(genes: &[&str], asked: &str) -> Result<Vec<usize>> {
    let symbols = Atlas::built_in()?.symbols()?.unwrap_or_default();
    let is_asked = |names: &str| names.split(['|', ',']).any(|name| name.trim().eq_ignore_ascii_case(asked));
    let fields: [for<'a> fn(&Symbol<'a>) -> &'a str; 3] = [|own| own.approved, |own| own.previous, |own| own.aliases];
    let owners =
        |field: for<'a> fn(&Symbol<'a>) -> &'a str| Vec::from_iter(symbols.iter().filter(|own| is_asked(field(own))));
    let owners = fields.into_iter().map(owners).find(|owners| !asked.is_empty() && !owners.is_empty());
    Ok(owners.into_iter().flatten().filter_map(|own| find(genes, own.approved)).collect())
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
