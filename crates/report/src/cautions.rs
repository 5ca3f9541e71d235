//! Genes that often gather mutations without driving anything (Lawrence et al. 2013, Nature 499:214).

use crate::prose::thousands;

/// About one protein in 230 is this long.
const LONG_RESIDUES: usize = 4000;

/// Well-known genes with proteins of that length, for runs that have no lengths.
const LONG: &str = "ADGRV1 AHNAK AHNAK2 APOB DNAH2 DNAH3 DNAH5 DNAH7 DNAH8 DNAH9 DNAH10 DNAH11 DNAH17 DST FAT1 FAT2 FAT3 \
    FAT4 FLG GPR98 HMCN1 HYDIN KMT2C KMT2D LRP1B LRP2 MACF1 MUC4 MUC5B MUC16 MUC17 NEB OBSCN PCLO PKHD1 PKHD1L1 PLEC \
    RYR1 RYR2 RYR3 SYNE1 SYNE2 TTN USH2A";

/// Each caution is a few words, a colon and the reason.
pub fn of(gene: &str, residues: Option<usize>) -> Vec<String> {
    let (gene, mut cautions) = (gene.to_ascii_uppercase(), Vec::new());
    if residues.is_some_and(|residues| residues >= LONG_RESIDUES) || LONG.split(' ').any(|long| long == gene) {
        let least = thousands(LONG_RESIDUES);
        cautions.push(format!("Very long gene: with {least} residues or more, it collects many passenger mutations."));
    }
    if is_olfactory(&gene) {
        let why = "these genes are silent in most tumours and replicate late, which raises their mutation rate";
        cautions.push(format!("Olfactory receptor: {why}."));
    }
    cautions
}

/// OR, a family's number, a subfamily's letters and a member's number, as in OR4C15.
fn is_olfactory(gene: &str) -> bool {
    fn skip(text: &str, kind: fn(&char) -> bool) -> Option<&str> {
        Some(text.trim_start_matches(|c| kind(&c))).filter(|rest| rest.len() < text.len())
    }
    let parts = [char::is_ascii_digit, char::is_ascii_uppercase, char::is_ascii_digit];
    let rest = gene.strip_prefix("OR").and_then(|rest| parts.into_iter().try_fold(rest, skip));
    matches!(rest, Some("" | "P"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn olfactory_receptors_are_told_from_genes_that_start_alike() {
        assert!(["OR4C15", "OR10AG1", "or2t4", "OR7E14P"].iter().all(|gene| of(gene, None).len() == 1));
        assert!(["ORC1", "ORAI1", "ORM2", "OR4", "ROR1", "OR"].iter().all(|gene| of(gene, None).is_empty()));
    }

    #[test]
    fn length_is_known_from_the_reference_or_the_name() {
        let flagged = [("TTN", None), ("X", Some(4000)), ("X", Some(3999)), ("FAT", None)];
        assert_eq!(flagged.map(|(gene, residues)| of(gene, residues).len()), [1, 1, 0, 0]);
    }
}
