//! A mutation's effect, in the words of MAF, VEP, SnpEff, Funcotator, ANNOVAR, COSMIC or dNdScv.

use std::sync::LazyLock;

use foldhash::HashMap;
use oncoprop_genome::Effect;

use crate::table::vocabulary::key;

/// What a cell says of a mutation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Term {
    Is(Effect),
    /// A coding change of a kind that only the alleles tell.
    Coding,
    /// A fusion, or a change of whole exons or more.
    Structural,
    /// The annotator says that it cannot tell.
    Undetermined,
}

/// The words for each term. Of several terms in a cell, the one that is first here decides.
const TERMS: [(Term, &str); 12] = [
    (
        Term::Is(Effect::Splice),
        "splice_site splice splicing essential_splice splice_site_SNP splice_site_del splice_site_ins splice_acceptor \
         splice_donor splice_site_acceptor splice_site_donor transcript_ablation exon_loss exon_deleted \
         exon_deleted_partial",
    ),
    (Term::Is(Effect::Nonsense), "nonsense stop_gained stopgain substitution_nonsense"),
    (
        Term::Is(Effect::Frameshift),
        "frameshift frame_shift_del frame_shift_ins frameshift_deletion frameshift_insertion frameshift_substitution \
         frameshift_block_substitution frameshift_indel frameshift_elongation frameshift_truncation frameshift_coding \
         deletion_frameshift insertion_frameshift complex_frameshift",
    ),
    (
        Term::Is(Effect::Nonstop),
        "nonstop stop_lost stoploss readthrough stop_codon_del stop_codon_ins nonstop_extension",
    ),
    (
        Term::Is(Effect::StartLost),
        "translation_start_site start_lost startloss initiator_codon start_codon_SNP start_codon_DNP start_codon_TNP \
         start_codon_ONP start_codon_del start_codon_ins non_synonymous_start",
    ),
    (
        Term::Is(Effect::Inframe),
        "inframe in_frame_del in_frame_ins inframe_deletion inframe_insertion inframe_indel ITD \
         disruptive_inframe_deletion disruptive_inframe_insertion conservative_inframe_deletion \
         conservative_inframe_insertion nonframeshift_deletion nonframeshift_insertion codon_insertion codon_deletion \
         codon_change_plus_codon_insertion codon_change_plus_codon_deletion inframe_codon_gain inframe_codon_loss \
         deletion_in_frame insertion_in_frame complex_deletion_inframe complex_insertion_inframe",
    ),
    (
        Term::Is(Effect::Missense),
        "missense nonsynonymous non_synonymous_coding non_synonymous_codon conservative_missense \
         non_conservative_missense rare_amino_acid substitution_missense",
    ),
    (
        Term::Coding,
        "protein_altering coding_sequence indel CDS codon_change nonframeshift_substitution \
         nonframeshift_block_substitution no_SNV",
    ),
    (
        Term::Is(Effect::Silent),
        "silent synonymous synonymous_coding synonymous_codon synonymous_start synonymous_stop non_synonymous_stop \
         stop_retained start_retained incomplete_terminal_codon substitution_coding_silent",
    ),
    // Near a splice site is not on it: GDC and VEP rate these as low impact. SnpEff's notes on a protein's structure
    // come beside the mutation's own effect, and so must not outrank it.
    (
        Term::Is(Effect::Noncoding),
        "splice_region splice_site_region splice_donor_5th_base splice_donor_region splice_polypyrimidine_tract \
         splice_branch splice_site_branch splice_site_branch_U12 noncoding 3'UTR 5'UTR UTR3 UTR5 UTR 3_prime_UTR \
         5_prime_UTR three_prime_UTR five_prime_UTR UTR_3_prime UTR_5_prime UTR_3_deleted UTR_5_deleted \
         3_prime_UTR_truncation 5_prime_UTR_truncation 5_prime_UTR_premature_start_codon_gain start_gained startgain \
         de_novo_start_in_frame de_novo_start_out_frame de_novo_start_out_of_frame frame_shift_before_CDS_start \
         frame_shift_after_CDS_end 3'flank 5'flank three_prime_flank five_prime_flank upstream downstream \
         upstream_gene downstream_gene IGR intergenic intergenic_region intergenic_conserved conserved_intergenic \
         intragenic intron intronic intron_conserved conserved_intron gene_variant exon transcript coding_transcript \
         RNA lincRNA ncRNA ncRNA_exonic ncRNA_intronic ncRNA_splicing ncRNA_UTR3 ncRNA_UTR5 miRNA micro_RNA \
         mature_miRNA non_coding_transcript non_coding_transcript_exon non_coding_exon nc_transcript NMD_transcript \
         regulatory_region regulation regulatory_region_ablation regulatory_region_amplification TF_binding_site \
         TFBS_ablation TFBS_amplification motif motif_deleted sequence_feature next_prot protein_protein_contact \
         structural_interaction protein_protein_interaction_locus protein_structural_interaction_locus",
    ),
    (
        Term::Structural,
        "fusion gene_fusion bidirectional_gene_fusion gene_fusion_half gene_fusion_reverse feature_fusion \
         rearranged_at_DNA_level gene_rearrangement chromosome_number_variation chromosome_large_deletion \
         chromosome_large_duplication chromosome_large_inversion chromosome_elongation feature_ablation \
         feature_elongation feature_truncation transcript_amplification transcript_deleted transcript_duplication \
         transcript_inversion gene_deleted gene_duplication gene_inversion exon_duplication exon_duplication_partial \
         exon_inversion exon_inversion_partial whole_gene_deletion",
    ),
    (Term::Undetermined, "unknown could_not_determine targeted_region sequence_variant"),
];

impl Term {
    pub fn parse(cell: &str) -> Option<Self> {
        static PLACES: LazyLock<HashMap<String, usize>> = LazyLock::new(|| {
            let words =
                TERMS.iter().enumerate().flat_map(|(place, (_, words))| words.split(' ').zip(std::iter::repeat(place)));
            words.map(|(word, place)| (key(word), place)).collect()
        });
        let place = |word: &str| {
            // SnpEff may add details in square brackets.
            let key = key(word.split('[').next().unwrap_or(word));
            let stem = ["mutation", "variant", "snv"].iter().find_map(|ending| key.strip_suffix(ending));
            PLACES.get(&key).or_else(|| PLACES.get(stem?)).copied()
        };
        cell.split([',', '&', ';', '|', '+']).filter_map(place).min().map(|place| TERMS[place].0)
    }

    /// Settles [`Self::Coding`] by how many bases are gained or lost.
    pub fn effect(self, reference: &str, alternate: &str) -> Option<Effect> {
        match self {
            Self::Is(effect) => return Some(effect),
            Self::Structural | Self::Undetermined => return None,
            Self::Coding => {}
        }
        let bases = |allele: &str| (!allele.is_empty()).then(|| allele.trim_matches('-').len());
        Some(match bases(reference)?.abs_diff(bases(alternate)?) {
            0 => Effect::Missense,
            change if change % 3 == 0 => Effect::Inframe,
            _ => Effect::Frameshift,
        })
    }
}
