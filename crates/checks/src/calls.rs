//! The rows of all the mutation files, as they were read.

use oncoprop_genome::{Effect, Reads};

/// Genes and other texts are places in sorted lists, so that they compare the same whichever was read first.
pub struct Calls<'a> {
    pub calls: Vec<Call>,
    /// Sorted.
    pub samples: Vec<Sample>,
    pub genes: Vec<&'a str>,
    /// The first is empty.
    pub words: Vec<&'a str>,
    /// Of a row.
    pub marks: &'a (dyn Fn(u32) -> Marks + Sync),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sample {
    pub name: String,
    /// If a column, a barcode or the user says.
    pub patient: Option<String>,
    pub cohort: String,
    /// The name that the user gave it.
    pub panel: Option<String>,
    /// Its value in each of [`Division::columns`](crate::Division::columns).
    pub values: Vec<Option<String>>,
}

impl Sample {
    /// Its patient's name, or else its own.
    pub(crate) fn owner(&self) -> &str {
        self.patient.as_ref().unwrap_or(&self.name)
    }
}

/// 0 is "not known" in all of a call's place.
#[derive(Debug, Clone, Copy)]
pub struct Call {
    /// The caller's own number for it.
    pub row: u32,
    /// Its sample and, once the patients are settled, its patient.
    pub owner: u32,
    pub gene: u32,
    pub chromosome: u32,
    pub position: u32,
    pub reference: u32,
    pub alternate: u32,
    pub effect: Effect,
    pub residue: i32,
    /// The residue's letter, and the new one's.
    pub replacement: [u8; 2],
    /// Whether the row is marked as that of the gene's main transcript.
    pub is_canonical: bool,
    /// Its share of the tumour's reads, or NaN.
    pub fraction: f32,
    /// Of two rows that agree in all the rest, the greater counts. It must follow from what else the row says.
    pub precedence: u64,
}

/// What a caller says of a call. Texts are words.
#[derive(Debug, Clone, Copy, Default)]
pub struct Marks {
    pub filter: u32,
    pub status: u32,
    pub validation: u32,
    /// Among people, or 0.
    pub frequency: f32,
    pub tumour: Reads,
    pub normal: Reads,
}

/// One change at one place: on the chromosome if the row says, and otherwise in the protein.
pub(crate) type Site = (u64, u64, u128);

impl Call {
    #[inline]
    pub(crate) fn site(&self) -> Site {
        let joined = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let [from, to] = self.replacement;
        let in_gene = match (self.chromosome, self.position) {
            (_, 0) => {
                let change = joined(self.residue as u32, u32::from_be_bytes([0, self.effect as u8, from, to]));
                u128::from(self.gene) << 64 | u128::from(change)
            }
            (0, _) => self.gene.into(),
            _ => 0,
        };
        (joined(self.chromosome, self.position), joined(self.reference, self.alternate), in_gene)
    }

    /// A call that has no place is like no other.
    #[inline]
    pub(crate) fn is_with(&self, other: &Self) -> bool {
        self.site() == other.site() && (self.position > 0 || self.residue > 0)
    }

    pub(crate) fn is_coding(&self) -> bool {
        self.effect != Effect::Noncoding
    }

    /// In a codon, so that it could have been silent.
    pub(crate) fn is_in_codon(&self) -> bool {
        matches!(self.effect, Effect::Silent | Effect::Missense | Effect::Nonsense)
    }
}

/// Sorted calls, a site at a time.
pub(crate) fn by_site(calls: &[Call]) -> impl Iterator<Item = &[Call]> {
    calls.chunk_by(Call::is_with)
}

/// A site's calls, an owner at a time. An owner has several where genes overlap.
pub(crate) fn by_owner(site: &[Call]) -> impl Iterator<Item = &[Call]> {
    site.chunk_by(|a, b| a.owner == b.owner)
}
