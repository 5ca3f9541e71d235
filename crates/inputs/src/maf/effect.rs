//! A mutation's effect, from the MAF's classification or VEP's consequence terms.

use oncoprop_genome::Effect;

/// What a cell says of a mutation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Term {
    Is(Effect),
    /// A coding change of a kind that only the alleles tell.
    Coding,
}

impl Term {
    /// Of several terms in a cell, the one that is first here decides.
    const PRECEDENCE: [Self; 10] = [
        Self::Is(Effect::Splice),
        Self::Is(Effect::Nonsense),
        Self::Is(Effect::Frameshift),
        Self::Is(Effect::Nonstop),
        Self::Is(Effect::StartLost),
        Self::Is(Effect::Inframe),
        Self::Is(Effect::Missense),
        Self::Coding,
        Self::Is(Effect::Silent),
        Self::Is(Effect::Noncoding),
    ];

    pub fn parse(cell: &str) -> Option<Self> {
        let terms = cell.split([',', '&', ';', '|']).filter_map(Self::of_term);
        terms.min_by_key(|term| Self::PRECEDENCE.iter().position(|other| other == term))
    }

    fn of_term(term: &str) -> Option<Self> {
        let key = crate::table::vocabulary::key(term);
        let stem = ["mutation", "variant", "snv"].iter().find_map(|ending| key.strip_suffix(ending)).unwrap_or(&key);
        Some(Self::Is(match stem {
            "splicesite" | "splice" | "splicing" | "essentialsplice" | "splicesitesnp" | "splicesitedel"
            | "splicesiteins" | "spliceacceptor" | "splicedonor" | "transcriptablation" | "exonloss" => Effect::Splice,
            "nonsense" | "stopgained" | "stopgain" => Effect::Nonsense,
            "frameshift"
            | "frameshiftdel"
            | "frameshiftins"
            | "frameshiftdeletion"
            | "frameshiftinsertion"
            | "frameshiftsubstitution" => Effect::Frameshift,
            "nonstop" | "stoplost" | "stoploss" | "readthrough" | "stopcodondel" | "stopcodonins" => Effect::Nonstop,
            "translationstartsite"
            | "startlost"
            | "startloss"
            | "initiatorcodon"
            | "startcodonsnp"
            | "startcodondnp"
            | "startcodononp"
            | "startcodondel"
            | "startcodonins" => Effect::StartLost,
            "inframe"
            | "inframedel"
            | "inframeins"
            | "inframedeletion"
            | "inframeinsertion"
            | "disruptiveinframedeletion"
            | "disruptiveinframeinsertion"
            | "conservativeinframedeletion"
            | "conservativeinframeinsertion"
            | "nonframeshiftdeletion"
            | "nonframeshiftinsertion" => Effect::Inframe,
            "missense" | "nonsynonymous" | "conservativemissense" | "rareaminoacid" => Effect::Missense,
            "proteinaltering" | "codingsequence" | "indel" => return Some(Self::Coding),
            "silent" | "synonymous" | "stopretained" | "startretained" | "incompleteterminalcodon" => Effect::Silent,
            // Near a splice site is not on it: GDC and VEP rate these as low impact.
            "spliceregion"
            | "splicedonor5thbase"
            | "splicedonorregion"
            | "splicepolypyrimidinetract"
            | "noncoding"
            | "3utr"
            | "5utr"
            | "3flank"
            | "5flank"
            | "igr"
            | "intron"
            | "rna"
            | "lincrna"
            | "denovostartinframe"
            | "denovostartoutofframe"
            | "3primeutr"
            | "5primeutr"
            | "5primeutrprematurestartcodongain"
            | "upstreamgene"
            | "downstreamgene"
            | "intergenic"
            | "intergenicregion"
            | "intragenic"
            | "noncodingtranscript"
            | "noncodingtranscriptexon"
            | "noncodingexon"
            | "maturemirna"
            | "nmdtranscript"
            | "regulatoryregion"
            | "tfbindingsite" => Effect::Noncoding,
            _ => return None,
        }))
    }

    /// Settles [`Self::Coding`] by how many bases are gained or lost.
    pub fn effect(self, reference: &str, alternate: &str) -> Option<Effect> {
        if let Self::Is(effect) = self {
            return Some(effect);
        }
        let bases = |allele: &str| (!allele.is_empty()).then(|| allele.trim_matches('-').len());
        Some(match bases(reference)?.abs_diff(bases(alternate)?) {
            0 => Effect::Missense,
            change if change % 3 == 0 => Effect::Inframe,
            _ => Effect::Frameshift,
        })
    }
}
