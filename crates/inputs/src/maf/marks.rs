//! The columns that say whose a call is, and whether its caller trusts it.

use std::sync::LazyLock;

use super::columns::ABSENT;
use super::memo::Memo;
use super::{NO_COUNT, fields};
use crate::genes::Names;
use crate::number::{DecimalMark, is_missing, parse_flag, parse_number};
use crate::table::vocabulary::{PATIENT_COLUMNS, key};
use crate::{Row, Table};

/// The frequency of the variant among people. A bare `AF` is as often its share of the tumour's reads.
const FREQUENCIES: [&str; 16] = [
    "gnomAD_AF",
    "gnomADe_AF",
    "gnomADg_AF",
    "gnomAD_exome_AF",
    "gnomAD_genome_AF",
    "gnomAD_exome_ALL",
    "gnomAD_genome_ALL",
    "gnomAD_non_cancer_AF",
    "ExAC_AF",
    "ExAC_ALL",
    "1000G_AF",
    "1000g2015aug_all",
    "1000gp3_AF",
    "esp6500siv2_all",
    "GMAF",
    "population_frequency",
];
/// Its highest frequency in any one population. In a small one, a single carrier of a hotspot reaches 1 in 1,000, so
/// these count for a tenth.
const HIGHEST_FREQUENCIES: [&str; 5] = ["MAX_AF", "gnomAD_AF_popmax", "gnomAD_popmax_AF", "AF_popmax", "AF_grpmax"];

/// Text is held as numbers among the file's words, and 0 is none.
#[derive(Clone, Copy)]
pub(super) struct Marks {
    pub filter: u32,
    pub status: u32,
    pub validation: u32,
    /// The highest that any catalogue gives, or 0.
    pub frequency: f32,
    /// The normal's reads, as the tumour's.
    pub normal_reads: [i32; 3],
    pub is_canonical: bool,
}

impl Marks {
    pub const NONE: Self =
        Self { filter: 0, status: 0, validation: 0, frequency: 0.0, normal_reads: [NO_COUNT; 3], is_canonical: false };
}

pub(super) struct MarkColumns {
    patient: usize,
    case: usize,
    texts: [usize; 3],
    /// Each with its weight.
    frequencies: Vec<(usize, f32)>,
    normal_reads: [usize; 3],
    canonical: usize,
}

/// What the cells of those columns mean.
#[derive(Default)]
pub(super) struct Memos {
    names: Memo<u32>,
    barcodes: Memo<u32>,
}

impl MarkColumns {
    /// `patient` is the column that the user named.
    pub fn find(table: &Table, patient: Option<usize>) -> Self {
        let optional = |names: &[&str]| table.column(names).unwrap_or(ABSENT);
        // Beside the continents' own, it is VEP's frequency in the 1000 Genomes.
        let of_vep = table.column(&["AFR_AF"]).map(|_| &"AF");
        let weighed = FREQUENCIES.iter().chain(of_vep).map(|name| (name, 1.0));
        let weighed = weighed.chain(HIGHEST_FREQUENCIES.iter().map(|name| (name, 0.1)));
        let normal = [
            ["n_ref_count", "i_n_ref_count", "normal_ref_count", "normal_ref_reads"],
            ["n_alt_count", "i_n_alt_count", "normal_alt_count", "normal_var_reads"],
            ["n_depth", "i_n_depth", "normal_depth", "n_total_count"],
        ];
        Self {
            patient: patient.unwrap_or_else(|| optional(&PATIENT_COLUMNS)),
            case: optional(&["case_id"]),
            texts: [
                optional(&["FILTER", "FILTERS", "judgement"]),
                optional(&["Mutation_Status", "Variant_Status", "Somatic_Status"]),
                optional(&["Validation_Status"]),
            ],
            frequencies: weighed.filter_map(|(name, weight)| Some((table.column(&[name])?, weight))).collect(),
            canonical: optional(&["CANONICAL", "PICK"]),
            normal_reads: normal.map(|names| optional(&names)),
        }
    }

    /// A row's sample, and its patient if the row says: by a column of patients, a barcode of a known scheme, or GDC's
    /// case. A row without a sample has its patient's name.
    #[inline]
    pub fn owner(&self, row: &Row<'_>, sample: &str, memos: &mut Memos, words: &mut Names) -> [u32; 2] {
        let named = Some(row.get(self.patient)).filter(|cell| self.patient != ABSENT && !is_missing(cell));
        let scheme = |cell: &str| fields::patient_of(cell).map_or(0, |patient| words.add(&patient));
        let patient = match memos.barcodes.get(named.unwrap_or(sample), scheme) {
            0 => memos.word(named.unwrap_or(row.get(self.case)), words),
            patient => patient,
        };
        [Some(memos.word(sample, words)).filter(|&sample| sample != 0).unwrap_or(patient), patient]
    }

    /// None if the file has no such column.
    #[inline]
    pub fn marks(&self, row: &Row<'_>, memos: &mut Memos, words: &mut Names) -> Option<Marks> {
        if [self.texts, self.normal_reads] == [[ABSENT; 3]; 2]
            && self.frequencies.is_empty()
            && self.canonical == ABSENT
        {
            return None;
        }
        // `None` is a status, and not a missing one.
        let [filter, status, validation] = self.texts.map(|column| match row.get(column) {
            cell if cell.eq_ignore_ascii_case("none") => words.add("None"),
            cell => memos.word(cell, words),
        });
        let frequency =
            self.frequencies.iter().map(|&(column, weight)| weight * frequency(row.get(column))).fold(0.0, f32::max);
        let normal_reads = self.normal_reads.map(|column| fields::count(row.get(column)).unwrap_or(NO_COUNT));
        let is_canonical = self.canonical != ABSENT && parse_flag(row.get(self.canonical)) == Some(true);
        Some(Marks { filter, status, validation, frequency, normal_reads, is_canonical })
    }
}

impl Memos {
    #[inline]
    fn word(&mut self, cell: &str, words: &mut Names) -> u32 {
        if cell.is_empty() {
            0
        } else {
            self.names.get(cell, |cell| if is_missing(cell) { 0 } else { words.add(cell) })
        }
    }
}

/// Whether a column or a VCF's field of this name has the variant's frequency among people.
pub(super) fn is_frequency(name: &str) -> bool {
    static KEYS: LazyLock<Vec<String>> = LazyLock::new(|| FREQUENCIES.iter().map(|known| key(known)).collect());
    KEYS.contains(&key(name))
}

/// Older releases of VEP put the allele first, as in `T:0.12`, and any may join several values.
pub(super) fn frequency(cell: &str) -> f32 {
    let number = |part: &str| parse_number(part.rsplit(':').next()?, DecimalMark::Unknown).ok()?;
    let parts = cell.split(['&', '|', ';']).filter(|part| !part.is_empty());
    parts.filter_map(number).filter(|share| (0.0..=1.0).contains(share)).fold(0.0, f64::max) as f32
}
