//! Numbers as tools, spreadsheets and people write them.

use crate::error::quoted;

/// The decimal mark that a file has been seen to use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum DecimalMark {
    Point,
    Comma,
    #[default]
    Unknown,
}

/// Why a cell is not a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NumberError {
    Text,
    Infinite,
    /// As `1,234`, where the mark may separate decimals or thousands.
    Ambiguous,
}

impl NumberError {
    /// The cause and what to do.
    pub(crate) fn explain(self, text: &str) -> (String, &'static str) {
        let (problem, advice) = match self {
            Self::Text => ("is not a number", "Correct it, or write NA for a missing value"),
            Self::Infinite => ("is infinite", "Replace it with a finite value"),
            Self::Ambiguous => (
                "may have a decimal mark or a thousands separator",
                "Write numbers with a decimal point and no separator",
            ),
        };
        (format!("{} {problem}", quoted(text)), advice)
    }
}

/// Whether a cell is one of the usual spellings of "no value".
pub fn is_missing(text: &str) -> bool {
    const SPELLINGS: [&str; 18] = [
        "", "NA", "NaN", "-NaN", "N/A", "n.a.", "<NA>", "#N/A", "#NV", "NULL", "None", "\\N", "ND", "-", "--", "–",
        "—", ".",
    ];
    text.len() <= 4 && SPELLINGS.iter().any(|spelling| spelling.eq_ignore_ascii_case(text))
}

/// A finite number, or `None` for a missing value. A bound such as `<1e-15` gives the bound.
#[inline]
pub fn parse_number(text: &str, mark: DecimalMark) -> Result<Option<f64>, NumberError> {
    match text.parse::<f64>() {
        Ok(value) if value.is_finite() && mark != DecimalMark::Comma => Ok(Some(value)),
        _ => parse_decorated(text, mark),
    }
}

fn parse_decorated(text: &str, mark: DecimalMark) -> Result<Option<f64>, NumberError> {
    if is_missing(text) {
        return Ok(None);
    }
    let bare = unguarded(text).trim_start_matches(['<', '≤', '=']).trim_start();
    let (bare, exponent) = bare.strip_suffix('%').map_or((bare, ""), |bare| (bare.trim_end(), "e-2"));
    let bare = bare.replace(['−', '–'], "-");
    let plain = without_separators(&bare, mark)? + exponent;
    match plain.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(Some(value)),
        Ok(value) if value.is_infinite() => Err(NumberError::Infinite),
        _ => Err(NumberError::Text),
    }
}

/// A cell without the `'…` or `="…"` that keeps a spreadsheet from converting it.
pub(crate) fn unguarded(text: &str) -> &str {
    let formula = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    formula.unwrap_or_else(|| text.strip_prefix('\'').map_or(text, |rest| rest.trim_end_matches('\'')))
}

/// Whether `text` is digits in groups of three, as `12,345,678`.
pub(crate) fn is_grouped(text: &str, separator: char) -> bool {
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches(['-', '+']).split_once(separator).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && digits(first)
            && !first.starts_with('0')
            && rest.split(separator).all(|group| group.len() == 3 && digits(group))
    })
}

pub(crate) const SEPARATORS: [char; 7] = [',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’'];

fn without_separators(text: &str, mark: DecimalMark) -> Result<String, NumberError> {
    let grouping = |text: &str| SEPARATORS.into_iter().find(|&separator| is_grouped(text, separator));
    if let Some(separator) = grouping(text) {
        let once = text.matches(separator).count() == 1;
        return match (separator, mark) {
            (',', DecimalMark::Unknown) | ('.', DecimalMark::Comma) if once => Err(NumberError::Ambiguous),
            (',', DecimalMark::Comma) | ('.', _) if once => Ok(text.replace(',', ".")),
            _ => Ok(text.replace(separator, "")),
        };
    }
    let Some(at) = text.rfind([',', '.']) else { return Ok(text.to_owned()) };
    let (whole, fraction) = (&text[..at], &text[at + 1..]);
    Ok(match grouping(whole).filter(|&separator| !text[at..].starts_with(separator)) {
        Some(separator) => format!("{}.{fraction}", whole.replace(separator, "")),
        None => format!("{whole}.{fraction}"),
    })
}

impl DecimalMark {
    /// The mark that `cells` use, judged by those that can be read in only one way.
    pub(crate) fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let (mut point, mut comma) = (false, false);
        for cell in cells {
            let seen = match cell.rfind([',', '.']).map(|at| cell.as_bytes()[at]) {
                Some(b'.') if !point && !is_grouped(cell, '.') => &mut point,
                Some(b',') if !comma && !is_grouped(cell, ',') => &mut comma,
                _ => continue,
            };
            *seen = matches!(parse_number(cell, Self::Unknown), Ok(Some(_)));
        }
        match (point, comma) {
            (true, false) => Self::Point,
            (false, true) => Self::Comma,
            _ => Self::Unknown,
        }
    }
}

/// A yes or a no, however it is spelled.
pub(crate) fn parse_flag(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "1.0" | "1,0" | "true" | "yes" | "y" | "t" | "positive" => Some(true),
        "0" | "0.0" | "0,0" | "false" | "no" | "n" | "f" | "negative" => Some(false),
        _ => None,
    }
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
