//! Chooses among the annotations that a mutation has for each transcript.

use std::cmp::Reverse;

use oncoprop_genome::Effect;

use super::effect::Term;
use super::memo::Memo;

/// What a mutation does to one transcript. Whatever is not known is empty.
#[derive(Clone, Default)]
pub(super) struct Transcript<'a> {
    pub gene: &'a str,
    pub gene_id: &'a str,
    pub id: &'a str,
    pub effect: &'a str,
    pub protein_change: &'a str,
    pub protein_position: &'a str,
    pub amino_acids: &'a str,
    pub sift: &'a str,
    pub polyphen: &'a str,
    /// The variant's highest frequency in a catalogue of inherited ones, or 0.
    pub frequency: f32,
    /// Whether it is MANE's, the canonical one, the annotator's pick, and protein-coding.
    pub merits: [bool; 4],
}

impl<'a> Transcript<'a> {
    /// What a MAF calls the [`Transcript::cells`].
    pub const COLUMNS: [&'static str; 8] = [
        "Hugo_Symbol",
        "Gene",
        "Variant_Classification",
        "HGVSp_Short",
        "Protein_position",
        "Amino_acids",
        "SIFT",
        "PolyPhen",
    ];

    pub fn cells(&self) -> [&'a str; 8] {
        let Self { gene_id, effect, protein_change, protein_position, amino_acids, sift, polyphen, .. } = *self;
        [self.name(), gene_id, effect, protein_change, protein_position, amino_acids, sift, polyphen]
    }

    fn name(&self) -> &'a str {
        if self.gene.is_empty() { self.gene_id } else { self.gene }
    }

    /// The oldest accession is mostly the one by which a gene's residues are numbered, as NM_000546 is for TP53.
    fn accession(&self) -> (u64, &'a str) {
        let digits = self.id.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty());
        (digits.and_then(|digits| digits.parse().ok()).unwrap_or(u64::MAX), self.id)
    }
}

/// The most severe annotation of each gene whose protein is hit, or else the best of all. Ties go to the same
/// transcript in whatever order they are listed, so that a hotspot has one number in all patients.
pub(super) fn choose<'a>(
    transcripts: Vec<Transcript<'a>>,
    [reference, alternate]: [&str; 2],
    terms: &mut Memo<Option<Term>>,
) -> Vec<Transcript<'a>> {
    let mut effect = |it: &Transcript<'_>| terms.get(it.effect, Term::parse)?.effect(reference, alternate);
    let mut ranked: Vec<_> = transcripts.into_iter().map(|it| (effect(&it), it)).collect();
    ranked.sort_by_key(|(effect, it)| (Reverse((*effect, !it.gene.is_empty(), it.merits)), it.accession()));
    let mut genes = foldhash::HashSet::default();
    let is_chosen = |(effect, it): &(Option<Effect>, Transcript<'a>)| {
        (genes.is_empty() || *effect > Some(Effect::Noncoding)) && genes.insert(it.name())
    };
    ranked.into_iter().filter(is_chosen).map(|(_, it)| it).collect()
}
