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

/// TCGA's code for one of IntOGen's tumour types.
pub fn tcga_code(intogen: &str) -> &str {
    TCGA_CODES.iter().find(|(own, _)| *own == intogen).map_or(intogen, |(_, tcga)| tcga)
}
