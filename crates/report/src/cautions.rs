//! Genes that often gather mutations without driving anything (Lawrence et al. 2013, Nature 499:214).

use oncoprop_checks::reputation::{is_long, is_olfactory};

use crate::prose::thousands;

/// About one protein in 230 is this long.
const LONG_RESIDUES: usize = 4000;

/// Each caution is a few words, a colon and the reason.
pub fn of(gene: &str, residues: Option<usize>) -> Vec<String> {
    let (gene, mut cautions) = (gene.to_ascii_uppercase(), Vec::new());
    if residues.is_some_and(|residues| residues >= LONG_RESIDUES) || is_long(&gene) {
        let least = thousands(LONG_RESIDUES);
        cautions.push(format!("Very long gene: with {least} residues or more, it collects many passenger mutations."));
    }
    if is_olfactory(&gene) {
        let why = "these genes are silent in most tumours and replicate late, which raises their mutation rate";
        cautions.push(format!("Olfactory receptor: {why}."));
    }
    cautions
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
