//! The chromosome of a row or of a gene, which tells apart the genes that have had the same name.

use crate::{Row, Table};

/// A number, or X or Y.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Chromosome(u8);

impl Chromosome {
    pub const UNKNOWN: Self = Self(0);
    pub const X: Self = Self(23);
    const Y: Self = Self(24);

    /// From `19`, `chr19` or a location such as `19q13.12`.
    pub fn of(text: &str) -> Self {
        let text = text.get(..3).filter(|start| start.eq_ignore_ascii_case("chr")).map_or(text, |_| &text[3..]);
        match text.split(['p', 'q', 'c', '.', ' ']).next().unwrap_or_default() {
            "X" | "x" => Self::X,
            "Y" | "y" => Self::Y,
            number => number.parse().map_or(Self::UNKNOWN, Self),
        }
    }

    pub fn known(self) -> Option<Self> {
        (self != Self::UNKNOWN).then_some(self)
    }
}

/// Where a table of genes gives their chromosomes, if it does.
pub(crate) struct ChromosomeColumn(Option<usize>);

impl ChromosomeColumn {
    pub fn find(table: &Table) -> Self {
        Self(table.column(&["chromosome", "chr", "chrom", "chromosome_name", "seqnames"]))
    }

    pub fn read(&self, row: &Row<'_>) -> Option<Chromosome> {
        self.0.map(|column| Chromosome::of(row.get(column)))
    }
}

/// Whether a name is that of a human chromosome's arm or band, such as `17p` or `11q23.3`.
pub fn is_band(name: &str) -> bool {
    name.trim_start_matches("chr").split_once(['p', 'q']).is_some_and(|(chromosome, band)| {
        let is_chromosome = matches!(chromosome, "X" | "Y") || matches!(chromosome.parse(), Ok(1..=22_u8));
        is_chromosome && band.chars().next().is_none_or(|c| c.is_ascii_digit())
    })
}
