//! What the literature says of single genes, where a cohort's own calls cannot tell a hotspot from an artefact.

/// Each has one hotspot that defines a rare tumour or a disorder of the blood, and so is missing from the large studies.
pub const RARE_DRIVERS: &str = "ATP1A1 CALR CSF3R DGCR8 EZH1 FOXL2 GJA4 GNA14 GTF2I H3-3A H3-3B H3C2 JAK2 KBTBD4 KCNJ5 \
    KLF4 MAP3K3 MLLT1 MPL MYD88 MYOD1 NPM1 POLR2A PRKACA PRKCA PRKD1 SIX1 SIX2 UBA1 USP8 YY1";

/// Well-known genes whose proteins have 4,000 residues or more.
const LONG: &str = "ADGRV1 AHNAK AHNAK2 APOB DNAH2 DNAH3 DNAH5 DNAH7 DNAH8 DNAH9 DNAH10 DNAH11 DNAH17 DST FAT1 FAT2 FAT3 \
    FAT4 FLG GPR98 HMCN1 HYDIN KMT2C KMT2D LRP1B LRP2 MACF1 MUC4 MUC5B MUC16 MUC17 NEB OBSCN PCLO PKHD1 PKHD1L1 PLEC \
    RYR1 RYR2 RYR3 SYNE1 SYNE2 TTN USH2A";

/// The genes that were sequenced first and most, so that catalogues of cancer mutations cover them densely. None is a
/// giant, or a target of the hypermutation of lymphomas.
pub(crate) const WELL_STUDIED: &str = "ABL1 AKT1 ALK APC ATM BRAF BRCA1 BRCA2 CBL CDH1 CDKN2A CTNNB1 EGFR ERBB2 EZH2 \
    FBXW7 FGFR1 FGFR2 FGFR3 FLT3 GNAS HNF1A HRAS IDH1 IDH2 JAK2 JAK3 KIT KRAS MEN1 MET MLH1 MSH2 MSH6 NF1 NF2 NOTCH1 \
    NPM1 NRAS PDGFRA PIK3CA PIK3R1 PTCH1 PTEN PTPN11 RB1 RET RUNX1 SMAD4 SMARCB1 SMO STK11 TET2 TP53 TSC1 VHL WT1";

pub(crate) fn is_rare_driver(gene: &str) -> bool {
    RARE_DRIVERS.split(' ').any(|own| own == gene)
}

pub fn is_long(gene: &str) -> bool {
    LONG.split(' ').any(|long| long == gene)
}

/// OR, a family's number, a subfamily's letters and a member's number, as in OR4C15.
pub fn is_olfactory(gene: &str) -> bool {
    fn skip(text: &str, kind: fn(&char) -> bool) -> Option<&str> {
        Some(text.trim_start_matches(|c| kind(&c))).filter(|rest| rest.len() < text.len())
    }
    let parts = [char::is_ascii_digit, char::is_ascii_uppercase, char::is_ascii_digit];
    let rest = gene.strip_prefix("OR").and_then(|rest| parts.into_iter().try_fold(rest, skip));
    matches!(rest, Some("" | "P"))
}
