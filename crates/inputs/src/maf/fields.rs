//! The values in a MAF's cells, in one spelling.

use crate::number::{DecimalMark, SEPARATORS, is_digits, is_grouped, is_missing, parse_number, unguarded};

/// The patient that a barcode names, where its scheme is known: TCGA's, TARGET's or MSK's.
pub(crate) fn patient_of(barcode: &str) -> Option<String> {
    // R turns the hyphens into dots.
    let parts: Vec<&str> = barcode.split(['-', '.', '_']).collect();
    let length = match parts[..] {
        [project, site, case, ..] if project.eq_ignore_ascii_case("TCGA") && site.len() == 2 && case.len() == 4 => 3,
        ["TARGET", _, _, ..] => 3,
        ["P", case, sample, ..] if is_digits(case) && sample.starts_with('T') => 2,
        ["GENIE", "MSK", "P", _, ..] => 4,
        _ => return None,
    };
    Some(parts[..length].join("-").to_uppercase())
}

pub(super) fn chromosome(cell: &str) -> String {
    let name = cell
        .split_at_checked(3)
        .filter(|(prefix, _)| prefix.eq_ignore_ascii_case("chr"))
        .map_or(cell, |(_, name)| name);
    let name = name.strip_suffix(".0").unwrap_or(name).trim_start_matches('0');
    match name {
        "23" | "x" => "X",
        "24" | "y" => "Y",
        "25" | "M" | "m" | "mt" => "MT",
        _ if is_missing(name) => "",
        _ => name,
    }
    .to_owned()
}

/// Upper-case bases, or `-` for none.
pub(super) fn allele(cell: &str) -> String {
    match cell.to_ascii_uppercase() {
        // R reads a column that holds only T as logical.
        allele if allele == "TRUE" => "T".to_owned(),
        allele if allele != "-" && is_missing(&allele) => String::new(),
        allele => allele,
    }
}

/// Whether a cell is bases, or `-` for none.
pub(super) fn is_allele(cell: &str) -> bool {
    cell == "-" || (!cell.is_empty() && cell.bytes().all(|byte| b"ACGTNacgtn".contains(&byte)))
}

/// The position and the alleles as a MAF has them, without the bases that a VCF puts in both. An insertion is placed
/// at the base before it.
pub(super) fn unpadded<'a>(position: u32, reference: &'a str, alternate: &'a str) -> (u32, [&'a str; 2]) {
    let mut alleles = [reference, alternate];
    if reference == alternate || alleles.iter().any(|allele| *allele == "-" || !is_allele(allele)) {
        return (position, alleles);
    }
    let shared_end = |[a, b]: [&str; 2]| a.bytes().rev().zip(b.bytes().rev()).take_while(|(a, b)| a == b).count();
    // The end goes first, but for one base, so that the change stays as far left as the caller put it.
    let end = shared_end(alleles).min(reference.len().min(alternate.len()) - 1);
    alleles = alleles.map(|allele| &allele[..allele.len() - end]);
    let start = alleles[0].bytes().zip(alleles[1].bytes()).take_while(|(a, b)| a == b).count();
    alleles = alleles.map(|allele| &allele[start..]);
    let end = shared_end(alleles);
    alleles = alleles.map(|allele| &allele[..allele.len() - end]);
    let moved = position.saturating_add(start as u32).saturating_sub(u32::from(alleles[0].is_empty()));
    (if position == 0 { 0 } else { moved }, alleles.map(|allele| if allele.is_empty() { "-" } else { allele }))
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Position {
    Known(u32),
    Missing,
    /// A spreadsheet has cut it to a few digits, as in `2.01E+08`.
    Rounded,
    Invalid,
}

pub(super) fn position(cell: &str) -> Position {
    if let Ok(position) = cell.parse() {
        return Position::Known(position);
    }
    if let Some(separator) = SEPARATORS.into_iter().find(|&separator| is_grouped(cell, separator)) {
        return cell.replace(separator, "").parse().map_or(Position::Invalid, Position::Known);
    }
    match parse_number(cell, DecimalMark::Unknown) {
        Ok(None) => Position::Missing,
        Ok(Some(value)) if f64::from(value as u32) == value => {
            let digits = cell.split(['e', 'E']).next().unwrap_or(cell).bytes().filter(u8::is_ascii_digit).count();
            if digits < (value as u32).to_string().len() { Position::Rounded } else { Position::Known(value as u32) }
        }
        _ => Position::Invalid,
    }
}

/// A number of reads. Anything else, such as `<5` or the `12,0` of two callers, is passed over.
pub(super) fn count(cell: &str) -> Option<i32> {
    let count: f64 = unguarded(cell).parse().ok()?;
    (count >= 0.0 && f64::from(count as i32) == count).then_some(count as i32)
}

/// The score in `deleterious(0.01)` or `0.01`, or NaN.
pub(super) fn impact(cell: &str) -> f64 {
    let score = cell.split_once('(').map_or(cell, |(_, rest)| rest.split(')').next().unwrap_or(rest));
    parse_number(score, DecimalMark::Unknown)
        .ok()
        .flatten()
        .filter(|score| (0.0..=1.0).contains(score))
        .unwrap_or(f64::NAN)
}

/// Up to five reference bases on each side of a substituted base.
#[derive(Debug, Clone, Copy)]
pub(super) struct Context {
    bases: [u8; 11],
    length: u8,
}

impl Context {
    pub const NONE: Self = Self { bases: [0; 11], length: 0 };

    /// Empty unless the middle of `cell` is the reference base, which it is not for an indel.
    pub fn new(cell: &str, reference: &str) -> Self {
        let (cell, middle) = (cell.as_bytes(), cell.len() / 2);
        let mut context = Self::NONE;
        if cell.len() % 2 == 1
            && middle > 0
            && cell.iter().all(u8::is_ascii_alphabetic)
            && cell[middle..=middle].eq_ignore_ascii_case(reference.as_bytes())
        {
            let flank = middle.min(5);
            context.length = 2 * flank as u8 + 1;
            context.bases[..=2 * flank].copy_from_slice(&cell[middle - flank..=middle + flank]);
            context.bases.make_ascii_uppercase();
        }
        context
    }

    pub fn bases(&self) -> &[u8] {
        &self.bases[..usize::from(self.length)]
    }
}
