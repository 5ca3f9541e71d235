//! Undoes what tools and spreadsheets do to a gene's name.

use std::borrow::Cow;

use crate::number::{is_digits, is_missing, unguarded};

pub(crate) const NO_GENE: &str = "no gene is named";
pub(crate) const SUMMARY: &str = "a total, not a gene";

/// Whether a name is an Entrez, Ensembl or HGNC identifier and not a symbol.
pub(crate) fn is_identifier(name: &str) -> bool {
    let name = without_version(name);
    is_digits(name) || name.starts_with("HGNC:") || is_ensembl(name)
}

fn is_ensembl(name: &str) -> bool {
    name.split_at_checked(4).is_some_and(|(prefix, digits)| {
        ["ENSG", "ENST", "ENSP"].iter().any(|known| known.eq_ignore_ascii_case(prefix)) && is_digits(digits)
    })
}

/// Drops an Ensembl version, and the `.0` of an Entrez identifier that was held as a float.
fn without_version(name: &str) -> &str {
    match name.split_once('.') {
        Some((id, _)) if is_ensembl(id) => id,
        Some((id, "0")) if is_digits(id) => id,
        _ => name,
    }
}

/// The name that was meant, or why there is none.
pub(super) fn repair(written: &str) -> Result<Cow<'_, str>, String> {
    let name = unguarded(written);
    // NA was the symbol of a gene, so it is kept, and a note says so.
    let is_placeholder = is_missing(name)
        || name.eq_ignore_ascii_case("unknown")
        || name.starts_with('#')
        || !name.contains(char::is_alphanumeric);
    if is_placeholder && name != "NA" {
        return Err(NO_GENE.to_owned());
    }
    if ["total", "totals", "grand total", "sum", "average"].iter().any(|word| word.eq_ignore_ascii_case(name)) {
        return Err(SUMMARY.to_owned());
    }
    // dNdScv, cBioPortal and the census list the two proteins of CDKN2A apart.
    if let Some((gene, protein)) = name.split_at_checked(6)
        && gene.eq_ignore_ascii_case("CDKN2A")
        && matches!(protein.trim_start_matches(['.', '(']).as_bytes(), [b'p' | b'P', b'1', b'4' | b'6', ..])
    {
        return Ok("CDKN2A".into());
    }
    if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Ok(name.into());
    }
    if let Some(symbols) = date_symbols(name) {
        return match symbols.as_slice() {
            [symbol] => Ok(symbol.clone().into()),
            [] => Err("a spreadsheet made this name into a date".to_owned()),
            symbols => {
                Err(format!("a spreadsheet made this name into a date, and it could be {}", symbols.join(" or ")))
            }
        };
    }
    // TCGA writes `TP53|7157`, and DepMap `TP53 (7157)`.
    if let Some((symbol, id)) = name.split_once('|').or_else(|| name.strip_suffix(')')?.split_once(" ("))
        && is_digits(id)
    {
        return Ok(if symbol == "?" || symbol.is_empty() { id } else { symbol }.into());
    }
    // Word processors turn the hyphen of HLA-A into a dash.
    let name = without_version(name);
    Ok(if name.is_ascii() { name.into() } else { name.replace(['‐', '‑', '–', '−'], "-").into() })
}

/// If `name` is a date, the symbols that a spreadsheet turns into it.
pub(super) fn date_symbols(name: &str) -> Option<Vec<String>> {
    let date = name.trim_end_matches("00:00:00").trim_end_matches(['T', ' ']);
    let parts: Vec<&str> = date.split(['-', '/', '.', ' ']).filter(|part| !part.is_empty()).take(4).collect();
    let number = |part: &str| part.parse::<u32>().ok();
    let readings = match parts[..] {
        [day, month] | [day, month, _] if is_digits(day) && !is_digits(month) => {
            vec![(month_number(month)?, number(day)?)]
        }
        [month, day] => vec![(month_number(month)?, number(day)?)],
        [year, month, day] if year.len() == 4 => {
            let (year, month, day) = (number(year)?, number(month)?, number(day)?);
            // Some locales read SEPT2 as September 2002.
            let as_year = (day == 1 && (2001..=2015).contains(&year)).then(|| (month, year - 2000));
            [(month, day)].into_iter().chain(as_year).collect()
        }
        [first, second, year] if is_digits(year) => {
            vec![(number(first)?, number(second)?), (number(second)?, number(first)?)]
        }
        _ => return None,
    };
    let mut symbols: Vec<String> = readings.into_iter().flat_map(|(month, day)| symbols_of(month, day)).collect();
    symbols.dedup();
    Some(symbols)
}

fn month_number(name: &str) -> Option<u32> {
    match name.to_lowercase().as_str() {
        "feb" => Some(2),
        "mar" | "march" | "mrz" | "mär" | "mars" => Some(3),
        "apr" => Some(4),
        "sep" | "sept" | "set" => Some(9),
        "oct" | "okt" => Some(10),
        "nov" => Some(11),
        "dec" | "dez" | "déc" | "dic" => Some(12),
        _ => None,
    }
}

fn symbols_of(month: u32, day: u32) -> Vec<String> {
    let stems: &[&str] = match (month, day) {
        (3, 1..=2) => &["MARCH", "MARC"],
        (3, 3..=11) => &["MARCH"],
        (9, 1..=14) => &["SEPT"],
        (9, 15) => &["SEP"],
        (10, 1..=11) => &["OCT"],
        (12, 1..=2) => &["DEC"],
        _ => &[],
    };
    stems.iter().map(|stem| format!("{stem}{day}")).collect()
}
