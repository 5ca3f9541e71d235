//! Single mutations, drawn with a tumour's usual preferences among base changes.

use oncoprop_genome::bases::{self, A};
use oncoprop_genome::{ByType, Change, Effect};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::gene::{Gene, INTRON, SPLICE_SITES};

/// The relative rate of each type of substitution.
const RATES: ByType = [1.0, 0.4, 0.4, 2.0, 1.0, 1.0, HIGHEST_RATE, 1.5, 1.5];
const HIGHEST_RATE: f64 = 12.0;
const FRAMESHIFT_RATE: f64 = 0.2;
const INFRAME_RATE: f64 = 0.04;

#[derive(Clone)]
pub struct Mutation<'a> {
    pub gene: &'a Gene<'a>,
    pub effect: Effect,
    pub position: usize,
    pub reference: String,
    pub alternate: char,
    pub context: String,
    pub protein_change: String,
    /// From 0 to 1: what SIFT and PolyPhen make of a missense change.
    pub damage: [f64; 2],
}

impl<'a> Mutation<'a> {
    /// How many places [`Self::attempt`] chooses from.
    pub fn places(gene: &Gene) -> usize {
        gene.bases.len() + SPLICE_SITES.len() * gene.introns
    }

    /// Proposes any change to the gene, and keeps it in proportion to its rate.
    pub fn attempt(gene: &'a Gene, random: &mut Pcg64Mcg) -> Option<Self> {
        let (place, choice) = (random.random_range(0..Self::places(gene)), random.random_range(0..4_u8));
        let bar = HIGHEST_RATE * random.random::<f64>();
        let kept = |bases: &[u8], base: usize| bar < RATES[Change::at(bases, base, bases[base] ^ choice).kind()];
        match place.checked_sub(gene.bases.len()) {
            None if choice > 0 => {
                kept(&gene.bases, place).then(|| Self::substitution(gene, place, gene.bases[place] ^ choice, random))
            }
            None if bar < FRAMESHIFT_RATE => Some(Self::deletion(gene, place, Effect::Frameshift)),
            None if bar < FRAMESHIFT_RATE + INFRAME_RATE => Some(Self::deletion(gene, place, Effect::Inframe)),
            Some(site) if choice > 0 => {
                let (intron, base) = (site / SPLICE_SITES.len(), SPLICE_SITES[site % SPLICE_SITES.len()]);
                kept(&INTRON, base).then(|| Self {
                    alternate: bases::letter(INTRON[base] ^ choice),
                    protein_change: format!("p.X{}_splice", (intron + 1) * gene.residues() / (gene.introns + 1)),
                    ..Self::at(gene, Effect::Splice, gene.intron_start(intron), &INTRON, base, 1)
                })
            }
            _ => None,
        }
    }

    pub fn substitution(gene: &'a Gene, base: usize, new: u8, random: &mut Pcg64Mcg) -> Self {
        let (from, to) = gene.replacement(base, new);
        let effect = Effect::of_replacement(from, to);
        let (from, to) = (char::from(from), char::from(to));
        let truth: f64 = random.random();
        Self {
            alternate: bases::letter(new),
            protein_change: format!("p.{from}{}{}", base / 3 + 1, if effect == Effect::Silent { '=' } else { to }),
            damage: [(); 2].map(|()| (truth + random.random_range(-0.3..0.3)).clamp(0.0, 1.0)),
            ..Self::at(gene, effect, gene.start, &gene.bases, base, 1)
        }
    }

    fn deletion(gene: &'a Gene, base: usize, effect: Effect) -> Self {
        let (base, length, ending) =
            if effect == Effect::Inframe { (base - base % 3, 3, "del") } else { (base, 1, "fs") };
        let protein_change = format!("p.{}{}{ending}", gene.residue(base / 3), base / 3 + 1);
        Self { protein_change, ..Self::at(gene, effect, gene.start, &gene.bases, base, length) }
    }

    /// The loss of `length` of `bases`, which begin at `origin` on the chromosome.
    fn at(gene: &'a Gene, effect: Effect, origin: usize, bases: &[u8], base: usize, length: usize) -> Self {
        let letter = |index: Option<usize>| bases::letter(*index.and_then(|i| bases.get(i)).unwrap_or(&A));
        Self {
            gene,
            effect,
            position: origin + base,
            reference: (base..base + length).map(Some).map(letter).collect(),
            alternate: '-',
            context: (base..base + length + 10).map(|index| letter(index.checked_sub(5))).collect(),
            protein_change: String::new(),
            damage: [0.0; 2],
        }
    }
}
