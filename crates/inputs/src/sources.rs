//! Facts about the open sources, which both pulled data and an atlas go by.

/// The terms on which a source may be used, and how to cite it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Credit {
    pub name: &'static str,
    pub licence: &'static str,
    pub citation: &'static str,
}

const fn credit(name: &'static str, licence: &'static str, citation: &'static str) -> Credit {
    Credit { name, licence, citation }
}

pub const HGNC: Credit = credit("HGNC", "CC0", "Seal et al., Nucleic Acids Research 51:D1003, 2023");
pub const STRING: Credit = credit("STRING", "CC BY 4.0", "Szklarczyk et al., Nucleic Acids Research 51:D638, 2023");
pub const INTOGEN: Credit = credit("IntOGen", "CC0", "Martínez-Jiménez et al., Nature Reviews Cancer 20:555, 2020");
pub const REACTOME: Credit = credit("Reactome", "CC0", "Milacic et al., Nucleic Acids Research 52:D672, 2024");
pub const UNIPROT: Credit =
    credit("UniProt", "CC BY 4.0", "The UniProt Consortium, Nucleic Acids Research 51:D523, 2023");
pub const TCGA: Credit =
    credit("TCGA", "Open access", "The TCGA Research Network; Ellrott et al., Cell Systems 6:271, 2018");

/// IntOGen's tumour types that TCGA has other codes for.
const TCGA_CODES: [(&str, &str); 15] = [
    ("AML", "LAML"),
    ("CCRCC", "KIRC"),
    ("CHRCC", "KICH"),
    ("DLBCLNOS", "DLBC"),
    ("HCC", "LIHC"),
    ("LGGNOS", "LGG"),
    ("MEL", "SKCM"),
    ("MGCT", "TGCT"),
    ("OVT", "OV"),
    ("PGNG", "PCPG"),
    ("PLMESO", "MESO"),
    ("PRCC", "KIRP"),
    ("SOFT_TISSUE", "SARC"),
    ("UM", "UVM"),
    ("WDTC", "THCA"),
];

/// Whether the cohort of this name is all or part of a tumour type, by TCGA's code or IntOGen's. COADREAD has two.
pub fn is_of_type(cohort: &str, tumour_type: &str) -> bool {
    let (cohort, tumour_type) = (cohort.trim().to_uppercase(), tumour_type.trim().to_uppercase());
    let code = tcga_code(&tumour_type);
    code == cohort || (code == "COADREAD" && ["COAD", "READ"].contains(&cohort.as_str()))
}

/// Whether the drivers of IntOGen's type `code` are wanted by someone who names `chosen`, in its words or TCGA's.
pub fn is_chosen_type(code: &str, chosen: &str) -> bool {
    code.trim().eq_ignore_ascii_case(chosen.trim()) || is_of_type(chosen, code) || is_of_type(code, chosen)
}

/// If this could be STRING's name for a further protein of a gene, as `FOXP1-2` is, that gene. Real symbols such as
/// `NKX2-2` have the same form, so the caller must know what is returned to be a gene.
pub fn string_original(name: &str) -> Option<&str> {
    let is_numbered = |name: &str| name.rsplit_once('-').is_some_and(|(_, end)| crate::number::is_digits(end));
    // IGHV3-30-2 and IGHV3-30 are both genes.
    name.rsplit_once('-')
        .filter(|(gene, end)| matches!(end.as_bytes(), [b'2'..=b'9']) && !is_numbered(gene))
        .map(|it| it.0)
}

/// TCGA's code for one of IntOGen's tumour types.
pub fn tcga_code(intogen: &str) -> &str {
    TCGA_CODES.iter().find(|(own, _)| *own == intogen).map_or(intogen, |(_, tcga)| tcga)
}
