//! A mutation's effect, from the MAF's classification or VEP's consequence terms.

/// In order of severity, so that of several terms the lowest decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Effect {
    Splice,
    Nonsense,
    Frameshift,
    Nonstop,
    StartLost,
    Inframe,
    Missense,
    /// A coding change of a kind that only the alleles tell. It never reaches the table.
    Coding,
    Silent,
    Noncoding,
}

impl Effect {
    /// The name of each effect, in the order above.
    pub const NAMES: [&str; 10] =
        ["splice", "nonsense", "frameshift", "nonstop", "start_lost", "inframe", "missense", "", "silent", "noncoding"];

    /// The most severe of the terms in a cell.
    pub fn parse(cell: &str) -> Option<Self> {
        cell.split([',', '&', ';', '|']).filter_map(Self::of_term).min()
    }

    fn of_term(term: &str) -> Option<Self> {
        let key = crate::table::vocabulary::key(term);
        let stem = ["mutation", "variant", "snv"].iter().find_map(|ending| key.strip_suffix(ending)).unwrap_or(&key);
        Some(match stem {
            "splicesite" | "splice" | "splicing" | "essentialsplice" | "splicesitesnp" | "splicesitedel"
            | "splicesiteins" | "spliceacceptor" | "splicedonor" | "transcriptablation" | "exonloss" => Self::Splice,
            "nonsense" | "stopgained" | "stopgain" => Self::Nonsense,
            "frameshift"
            | "frameshiftdel"
            | "frameshiftins"
            | "frameshiftdeletion"
            | "frameshiftinsertion"
            | "frameshiftsubstitution" => Self::Frameshift,
            "nonstop" | "stoplost" | "stoploss" | "readthrough" | "stopcodondel" | "stopcodonins" => Self::Nonstop,
            "translationstartsite"
            | "startlost"
            | "startloss"
            | "initiatorcodon"
            | "startcodonsnp"
            | "startcodondnp"
            | "startcodononp"
            | "startcodondel"
            | "startcodonins" => Self::StartLost,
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
            | "nonframeshiftinsertion" => Self::Inframe,
            "missense" | "nonsynonymous" | "conservativemissense" | "rareaminoacid" => Self::Missense,
            "proteinaltering" | "codingsequence" | "indel" => Self::Coding,
            "silent" | "synonymous" | "stopretained" | "startretained" | "incompleteterminalcodon" => Self::Silent,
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
            | "tfbindingsite" => Self::Noncoding,
            _ => return None,
        })
    }

    /// Settles [`Effect::Coding`] by how many bases are gained or lost.
    pub fn of_alleles(reference: &str, alternate: &str) -> Option<Self> {
        let bases = |allele: &str| (!allele.is_empty()).then(|| allele.trim_matches('-').len());
        Some(match bases(reference)?.abs_diff(bases(alternate)?) {
            0 => Self::Missense,
            change if change % 3 == 0 => Self::Inframe,
            _ => Self::Frameshift,
        })
    }
}
