//! Tells from the first lines of a text what separates its cells, or that it is no table at all.

use super::record::{Record, is_comment};
use super::split::split_quoted;
use crate::number::is_digits;
use crate::{Error, Result};

const SAMPLE_LINES: usize = 50;

fn sample(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).filter(|line| !line.trim().is_empty() && !is_comment(line)).take(SAMPLE_LINES)
}

pub(super) fn is_enough(text: &str) -> bool {
    sample(text).count() == SAMPLE_LINES
}

/// A tab if half the lines have one. Otherwise the mark that splits most lines into equally many cells, so that
/// decimal commas lose to semicolons and semicolons inside a cell lose to commas. Spaces are the last resort.
pub(super) fn delimiter(text: &str) -> u8 {
    let mut record = Record::default();
    let lines = sample(text).count();
    let mut widths = |delimiter: u8| -> Vec<usize> {
        let width = |line: &str| {
            split_quoted(if delimiter == b' ' { line.trim() } else { line }, delimiter, true, &mut record);
            record.cells.len()
        };
        sample(text).map(width).filter(|&width| width > 1).collect()
    };
    // Titles may outnumber the rows of a very short table, but they do not end it.
    let ends_table =
        |delimiter: u8| lines < SAMPLE_LINES && sample(text).last().is_some_and(|l| l.contains(delimiter as char));
    let is_common = |count: usize, delimiter: u8| 2 * count >= lines || (count > 1 && ends_table(delimiter));
    if is_common(widths(b'\t').len(), b'\t') {
        return b'\t';
    }
    let mut best = None;
    for delimiter in *b";,|" {
        let widths = widths(delimiter);
        let agreeing = widths.iter().map(|width| widths.iter().filter(|other| *other == width).count()).max();
        // A bar also parts the items in a cell, and `TP53|7157` is one name.
        let is_name = |line: &str| line.split_once('|').is_none_or(|(_, id)| is_digits(id.trim()));
        let is_names = delimiter == b'|' && (best.is_some() || sample(text).skip(1).all(is_name));
        if is_common(widths.len(), delimiter) && !is_names && agreeing > best.map(|(count, _)| count) {
            best = agreeing.map(|count| (count, delimiter));
        }
    }
    let spaced = widths(b' ');
    match best {
        // `TP53 0,05` has a decimal comma, where `TP53, 0.05` has a delimiter.
        Some((_, b',')) if spaced.len() == lines && sample(text).all(has_only_decimal_commas) => b' ',
        Some((_, delimiter)) => delimiter,
        // A SIF lists its lone genes one to a line.
        None if 2 * spaced.len() > lines || sample(text).any(|line| line.contains(" pp ")) => b' ',
        None => b'\t',
    }
}

fn has_only_decimal_commas(line: &str) -> bool {
    line.split(' ')
        .all(|word| !word.contains(',') || word.replacen(',', ".", 1).parse::<f64>().is_ok() && !word.ends_with(','))
}

/// Names the kinds of text that users pass by mistake.
pub(super) fn refuse_other_text(name: &str, text: &str) -> Result<()> {
    let start = text.trim_start().chars().take(60).collect::<String>().to_ascii_lowercase();
    let begins = |prefixes: &[&str]| prefixes.iter().any(|prefix| start.starts_with(prefix));
    let (kind, advice) = if begins(&["##maf "]) || sample(text).take(2).any(|line| line.starts_with("a score=")) {
        ("a Multiple Alignment Format file", "Give a Mutation Annotation Format file, which shares the ending .maf")
    } else if begins(&["<!doctype", "<html", "<?xml", "<graphml"]) {
        ("a web page or XML", "If it is a failed download, fetch it again; otherwise export it as TSV")
    } else if begins(&["version https://git-lfs"]) {
        ("a Git LFS pointer", "Fetch the content with `git lfs pull`")
    } else if begins(&["{", "[{", "[\n", "[\r", "[\"", "[["]) {
        ("JSON or rich text", "Export it as TSV or CSV")
    } else {
        return Ok(());
    };
    Err(Error::new(name, format!("this is {kind}, not a table"), advice))
}
