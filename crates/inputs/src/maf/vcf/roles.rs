//! What the names of samples, and a VCF's header, say about which are tumours and which are normals.

use super::header;
use crate::maf::fields::patient_of;
use crate::number::is_digits;

/// A sample with one of these words in its name is a normal.
const NORMAL: [&str; 2] = ["normal", "germline"];
/// One with these is a normal only beside a tumour whose name is otherwise the same: a leukaemia is in the blood.
const PERHAPS_NORMAL: [&str; 7] = ["n", "blood", "control", "ctrl", "pbmc", "buffy", "norm"];
const TUMOUR: [&str; 9] = ["t", "tumor", "tumour", "tum", "cancer", "primary", "metastasis", "met", "relapse"];

/// What a sample's name says.
pub(super) struct Name {
    pub is_normal: bool,
    pub may_be_normal: bool,
    pub is_tumour: bool,
    /// The words that name the patient.
    pub patient: Vec<String>,
}

impl Name {
    pub fn new(name: &str) -> Self {
        let name = name.to_ascii_lowercase();
        let runs = name.as_bytes().chunk_by(|a, b| {
            a.is_ascii_digit() == b.is_ascii_digit() && a.is_ascii_punctuation() == b.is_ascii_punctuation()
        });
        let words = runs.filter(|run| !run[0].is_ascii_punctuation());
        let mut words: Vec<String> = words.map(|word| String::from_utf8_lossy(word).trim().to_owned()).collect();
        // In TCGA's and TARGET's barcodes, tumours are of the types 01 to 09, and normals of 10 to 19.
        if let [project, _, _, sample, ..] = name.split(['-', '.', '_']).collect::<Vec<_>>()[..]
            && let Some(kind) = sample.get(..2).filter(|kind| is_digits(kind) && ["tcga", "target"].contains(&project))
        {
            let (is_normal, patient) = (kind.starts_with('1'), Vec::from_iter(patient_of(&name.to_uppercase())));
            return Self { is_normal, may_be_normal: false, is_tumour: !is_normal, patient };
        }
        let is_kind =
            |word: &String| [&NORMAL[..], &PERHAPS_NORMAL, &TUMOUR].iter().any(|kinds| kinds.contains(&&**word));
        let at = words.iter().rposition(is_kind);
        let kind = at.map_or(String::new(), |at| words.remove(at));
        // `P1_T2` is of patient P1, and `T2` of patient 2.
        words.truncate(at.filter(|&at| at > 0).unwrap_or(words.len()));
        let is = |kinds: &[&str]| kinds.contains(&&*kind);
        Self { is_normal: is(&NORMAL), may_be_normal: is(&PERHAPS_NORMAL), is_tumour: is(&TUMOUR), patient: words }
    }
}

/// The samples that a header names as tumours, or as normals. `kinds` are its words for them, and `pedigree` is
/// that of a `##PEDIGREE` line.
pub(super) fn declared<'a>(header: &'a str, kinds: &'a [&'a str], pedigree: &'a str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for kind in kinds {
        // Mutect2.
        let own =
            header.lines().filter_map(|line| line.strip_prefix("##")?.strip_prefix(kind)?.strip_prefix("_sample="));
        names.extend(own.map(str::trim));
        // MuSE.
        names.extend(header::values(header, kind).filter_map(|line| header::field(line, "Sample")));
        // GDC, CaVEMan and the first Mutect2.
        let is_kind = |line: &&str| header::field(line, "ID").is_some_and(|id| id.eq_ignore_ascii_case(kind));
        let name = |line| header::field(line, "SampleName").or_else(|| header::field(line, "NAME"));
        names.extend(header::values(header, "SAMPLE").filter(is_kind).filter_map(name));
        // MuTect.
        names.extend(header.lines().filter_map(|line| header::field(line, &format!("{kind}_sample_name"))));
    }
    names.extend(header::values(header, "PEDIGREE").filter_map(|line| header::field(line, pedigree)));
    names.retain(|name| !matches!(*name, "" | "." | "null"));
    names
}
