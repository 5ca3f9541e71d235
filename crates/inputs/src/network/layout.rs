//! Tells which kind of network file a table is, and which columns hold the genes and the weight.

use std::collections::HashSet;

use crate::choice::Choice;
use crate::genes::is_identifier;
use crate::number::is_digits;
use crate::table::Content;
use crate::table::vocabulary::{WEIGHT_COLUMNS, key, other_end};
use crate::{Error, Result, Table};

pub(super) enum Layout {
    Edges {
        ends: [usize; 2],
        weight: Option<usize>,
    },
    /// A gene, a relation, and any number of genes.
    Sif,
    BioGrid {
        ends: [usize; 2],
        organisms: Vec<usize>,
        kind: Option<usize>,
    },
    /// STRING's info file or HotNet's index, which gives the gene for each identifier in an edge list.
    Lookup {
        id: usize,
        gene: usize,
        is_string: bool,
    },
}

pub(super) fn find(table: &Table, choice: &Choice<'_>) -> Result<Layout> {
    if let (Some(id), Some(gene)) =
        (table.column(&["string_protein_id", "protein_external_id"]), table.column(&["preferred_name"]))
    {
        return Ok(Layout::Lookup { id, gene, is_string: true });
    }
    if is_index(table) {
        return Ok(Layout::Lookup { id: 0, gene: 1, is_string: false });
    }
    let chosen = choice.columns(table)?;
    let symbols = ["A", "B"]
        .map(|end| table.column(&[&format!("Official Symbol Interactor {end}"), &format!("OFFICIAL_SYMBOL_{end}")]));
    match (&chosen[..], choice.len(), symbols) {
        (&[a, b], 2, _) => return Ok(Layout::Edges { ends: [a, b], weight: None }),
        (&[a, b, weight], 3, _) => return Ok(Layout::Edges { ends: [a, b], weight: Some(weight) }),
        (_, _, [Some(a), Some(b)]) => {
            let organism = |end| {
                table.column(&[
                    &format!("Organism ID Interactor {end}"),
                    &format!("Organism Interactor {end}"),
                    &format!("ORGANISM_{end}_ID"),
                ])
            };
            let organisms = ["A", "B"].into_iter().filter_map(organism).collect();
            return Ok(Layout::BioGrid { ends: [a, b], organisms, kind: table.column(&["Experimental System Type"]) });
        }
        _ => {}
    }
    let ends = match named_ends(table, choice.flag)? {
        Some(ends) => ends,
        None if is_sif(table) => return Ok(Layout::Sif),
        None => ends_by_content(table, choice.flag)?,
    };
    Ok(Layout::Edges { ends, weight: weight(table, ends, choice.flag)? })
}

/// A number and then a name in each row, with no second name.
fn is_index(table: &Table) -> bool {
    table.width() <= 3
        && table.holding(Content::Text) == [1]
        && table.preview().all(|row| is_digits(row.get(0)))
        && !table.mostly(1, is_relation)
        && (table.width() == 2 || table.is_row_number(0))
}

fn unclear(table: &Table, cause: String, flag: &str) -> Error {
    table.error(cause, format!("Give the two gene columns and any weight, by name or number, as {flag} A,B[,WEIGHT]"))
}

/// Columns named as a pair, such as `gene1` and `gene2`. Symbols go before identifiers of the same genes.
fn named_ends(table: &Table, flag: &str) -> Result<Option<[usize; 2]>> {
    let keys: Vec<String> = table.columns().iter().take(200).map(|name| key(name)).collect();
    let pair = |a: usize| other_end(&keys[a]).and_then(|other| Some([a, keys.iter().position(|key| *key == other)?]));
    let mut pairs: Vec<[usize; 2]> = (0..keys.len()).filter_map(pair).collect();
    let says_symbol = |&[a, _]: &[usize; 2]| keys[a].contains("symbol") || keys[a].contains("name");
    let holds_symbols =
        |&[a, _]: &[usize; 2]| !table.mostly(a, |cell| is_identifier(cell) || super::is_string_id(cell));
    for better in [&holds_symbols as &dyn Fn(&[usize; 2]) -> bool, &says_symbol] {
        if pairs.iter().any(better) {
            pairs.retain(better);
        }
    }
    if pairs.len() > 1 {
        return Err(unclear(
            table,
            format!("the genes could be any pair of the columns {}", table.labels(pairs.concat())),
            flag,
        ));
    }
    Ok(pairs.pop())
}

/// Whether a cell is a kind of interaction, in the words of Cytoscape or Pathway Commons.
fn is_relation(cell: &str) -> bool {
    const CODES: [&str; 9] = ["pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp", "ppi"];
    const STEMS: [&str; 15] = [
        "interact",
        "complex",
        "component",
        "control",
        "react",
        "state",
        "bind",
        "activat",
        "inhibit",
        "cataly",
        "regulat",
        "physical",
        "genetic",
        "neighbor",
        "express",
    ];
    let lower = cell.to_lowercase();
    CODES.contains(&lower.as_str()) || STEMS.iter().any(|stem| lower.contains(stem))
}

/// Whether a column holds kinds of interaction, where `genes` holds genes.
fn holds_relations(table: &Table, column: usize, genes: usize) -> bool {
    let distinct = |column: usize| table.values(column).collect::<HashSet<_>>().len();
    table.content(column) == Content::Text
        && (table.mostly(column, is_relation)
            || (table.content(genes) == Content::Text
                && !table.mostly(genes, is_relation)
                && 4 * distinct(column) <= distinct(genes)))
}

fn is_sif(table: &Table) -> bool {
    let has_third =
        table.values(2).next().is_some() && !table.mostly(2, |cell| cell.parse::<f64>().is_ok() && !is_digits(cell));
    let has_row_numbers = table.content(0) == Content::Numbers && !table.mostly(1, is_relation);
    table.columns().is_empty()
        && has_third
        && !has_row_numbers
        && table.content(0) != Content::Nothing
        && holds_relations(table, 1, 2)
}

fn ends_by_content(table: &Table, flag: &str) -> Result<[usize; 2]> {
    let (text, mut numbers) = (table.holding(Content::Text), table.holding(Content::Numbers));
    let is_unnamed_index = !table.columns().is_empty() && table.column_name(0).is_empty();
    if numbers.len() > 2 && numbers[0] == 0 && (is_unnamed_index || numbers.len() > 3) && table.is_row_number(0) {
        numbers.remove(0);
    }
    let are_ids = |columns: [usize; 2]| columns.iter().all(|&column| table.mostly(column, is_identifier));
    match (&text[..], &numbers[..]) {
        (&[a, b], _) if !table.mostly(a, is_relation) => Ok([a, b]),
        (&[a, b, c], _) if holds_relations(table, c, b) => Ok([a, b]),
        (&[a, b, c], _) if holds_relations(table, b, c) => Ok([a, c]),
        (_, &[a, b, ..])
            if text.iter().all(|&column| column > b || table.mostly(column, is_relation)) && are_ids([a, b]) =>
        {
            // Three columns of whole numbers may be a row number and two genes, or two genes and a weight.
            let counts_rows = table.values(a).count() > 20 && table.is_row_number(a);
            match numbers[2..] {
                [c] if counts_rows && table.values(c).all(is_digits) && table.values(c).any(|cell| cell != "1") => {
                    Err(unclear(table, "the first column may be a gene or a row number".to_owned(), flag))
                }
                _ => Ok([a, b]),
            }
        }
        ([_], _) if numbers.len() > 4 => Err(table.error(
            "this looks like a matrix, not a list of edges",
            "Write one row for each edge: two genes and any weight",
        )),
        ([] | [_], _) => Err(table.error(
            "a network needs two columns of genes, and this file has fewer",
            "Write one row for each edge: two genes and any weight, separated by tabs or commas",
        )),
        _ => Err(unclear(table, format!("the genes could be any two of the columns {}", table.labels(text)), flag)),
    }
}

/// The column named as a weight, or else the only other column of numbers.
fn weight(table: &Table, ends: [usize; 2], flag: &str) -> Result<Option<usize>> {
    let mut candidates = table.all_named(&["combined_score"]);
    if candidates.is_empty() {
        candidates = table.all_named(&WEIGHT_COLUMNS);
        candidates.retain(|&column| {
            table.content(column) != Content::Text || table.values(column).any(|cell| cell.parse::<f64>().is_ok())
        });
    }
    if candidates.is_empty() {
        let is_other = |&column: &usize| {
            let name = key(table.column_name(column));
            let is_no_weight = name.ends_with("id")
                || ["entrez", "pubmed", "year", "tax", "direct"].iter().any(|word| name.contains(word));
            !ends.contains(&column)
                && !is_no_weight
                && !table.is_index(column)
                && !(column < ends[0] && (name.is_empty() || table.is_row_number(column)))
        };
        candidates = table.holding(Content::Numbers).into_iter().filter(is_other).collect();
        let is_inverse = |&column: &usize| {
            let name = table.column_name(column);
            crate::scores::Named::of(name) != crate::scores::Named::Other || ["distance", "cost"].contains(&&*key(name))
        };
        if let Some(&column) = candidates.iter().find(|column| is_inverse(column)) {
            let cause =
                format!("column {} is no weight, since a larger value there is a weaker edge", table.label(column));
            return Err(unclear(table, cause, flag));
        }
    }
    if candidates.len() > 1 {
        return Err(unclear(
            table,
            format!("the weight could be any of the columns {}", table.labels(candidates)),
            flag,
        ));
    }
    Ok(candidates.pop())
}
