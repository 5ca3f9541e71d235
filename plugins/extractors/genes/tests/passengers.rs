//! Cohorts without drivers, whose genes and sites differ in ways that no method is told of.

use oncoprop_genome::codons::{self, Codon};
use oncoprop_genome::sites::{Counts, LENGTH};
use oncoprop_genome::{ByType, Change, Effect, bases};
use oncoprop_plugin::{Tables, table};
use oncoprop_stats::derive_seed;
use rand::distr::weighted::WeightedIndex;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::{Poisson, StandardNormal};
use rand_pcg::Pcg64Mcg;

use crate::support::*;

/// The relative rate of each type of substitution, and of frameshifts.
const RATES: ByType = [1.0, 0.3, 0.5, 2.5, 1.5, 1.0, HIGHEST_RATE, 2.0, 1.5];
const HIGHEST_RATE: f64 = 20.0;
const FRAMESHIFT_RATE: f64 = 0.3;
/// About the summed rate of a base's three changes.
const RATE_PER_BASE: f64 = 4.5;
/// No base is more mutable than this, against others of its type.
const MOST_MUTABLE: f64 = 8.0;

/// The standard deviations of what differs. All but `impact` are of logarithms.
#[derive(Debug, Clone, Copy)]
pub struct Spreads {
    /// Of genes' rates.
    pub gene: f64,
    /// Of their rates of frameshifts, beyond that.
    pub frameshift: f64,
    /// Of bases' rates, beyond their types'.
    pub base: f64,
    /// Of genes' mean SIFT and PolyPhen scores.
    pub impact: f64,
}

pub const EVEN: Spreads = Spreads { gene: 0.0, frameshift: 0.0, base: 0.0, impact: 0.0 };
pub const VARIED: Spreads = Spreads { gene: 0.6, frameshift: 0.7, base: 0.7, impact: 0.1 };

/// Coding sequences for a reference's proteins, and that reference with their site counts.
pub struct Genome {
    genes: Vec<(String, Vec<u8>)>,
    reference: Tables,
}

fn normal(random: &mut Pcg64Mcg) -> f64 {
    random.sample(StandardNormal)
}

/// Log-normal, with a mean of 1.
fn factor(spread: f64, random: &mut Pcg64Mcg) -> f64 {
    (spread * normal(random) - spread * spread / 2.0).exp()
}

impl Genome {
    /// Of the first `most` proteins.
    pub fn new(reference: &Tables, most: usize) -> Self {
        let (proteins, mut random) = (reference.get("proteins").unwrap(), Pcg64Mcg::seed_from_u64(0));
        let choices: Vec<Vec<Codon>> = (0..=u8::MAX).map(|residue| codons::of(residue).collect()).collect();
        let mut coding = |protein: &str| -> Vec<u8> {
            let mut codon = |residue: u8| choices[usize::from(residue)].iter().copied().choose(&mut random);
            protein.bytes().flat_map(|residue| codon(residue).unwrap_or([bases::A; 3])).collect()
        };
        let named = texts(proteins, "gene").into_iter().zip(texts(proteins, "sequence")).take(most);
        let genes: Vec<(String, Vec<u8>)> = named.map(|(gene, protein)| (gene.into(), coding(protein))).collect();

        let count = |(_, sequence): &(String, Vec<u8>)| {
            let mut counts = Counts::default();
            for (index, &codon) in sequence.as_chunks().0.iter().enumerate() {
                counts.add(codons::substitutions(codon, [0, 1, 2].map(|i| bases::in_cpg(sequence, 3 * index + i))));
            }
            counts.values().chain([sequence.len()]).map(|count| count as f64).collect()
        };
        let rows: Vec<Vec<f64>> = genes.iter().map(count).collect();
        let names = Counts::names().chain([LENGTH.into()]).enumerate();
        let columns = names.map(|(i, name)| (name, table::of_numbers(rows.iter().map(|row| row[i]))));
        let gene = ("gene".to_string(), table::of_texts(genes.iter().map(|gene| &gene.0)));
        let sites = table::new([gene].into_iter().chain(columns)).unwrap();
        Self { genes, reference: replace(reference, "site_counts", sites) }
    }

    /// About `per_gene` passengers for each gene, in 300 tumours of very different loads.
    pub fn passengers(&self, per_gene: f64, spreads: Spreads, seed: u64) -> Vec<Mutation> {
        let random = &mut Pcg64Mcg::seed_from_u64(seed);
        let loads = WeightedIndex::new((0..300).map(|_| factor(0.9, random))).unwrap();
        let all_bases: usize = self.genes.iter().map(|gene| gene.1.len()).sum();
        let unit = per_gene * self.genes.len() as f64 / all_bases as f64 / RATE_PER_BASE;
        let mut rows = Vec::new();
        for (gene, sequence) in &self.genes {
            let (rate, gene_seed) = (unit * sequence.len() as f64 * factor(spreads.gene, random), random.random());
            let harm = spreads.impact * normal(random);
            // Changes are proposed at the highest rate, and kept in proportion to their own.
            let proposed = random.sample(Poisson::new(3.0 * rate * HIGHEST_RATE * MOST_MUTABLE).unwrap());
            for _ in 0..proposed as usize {
                let place = random.random_range(0..sequence.len());
                let change = Change::at(sequence, place, sequence[place] ^ random.random_range(1..4));
                let needed = random.random::<f64>() * HIGHEST_RATE * MOST_MUTABLE / RATES[change.kind()];
                let own = || factor(spreads.base, &mut Pcg64Mcg::seed_from_u64(derive_seed(gene_seed, place as u64)));
                if needed < MOST_MUTABLE && needed < own() {
                    let damage = harm + random.random::<f64>();
                    let [sift, polyphen] = [1.0 - damage, damage].map(|x| (x + 0.15 * normal(random)).clamp(0.0, 1.0));
                    let one = substitution(gene, random.sample(&loads), sequence, place, change);
                    rows.push(Mutation { sift: Some(sift), polyphen: Some(polyphen), ..one });
                }
            }
            let frameshifts = Poisson::new(rate * FRAMESHIFT_RATE * factor(spreads.frameshift, random)).unwrap();
            let count = random.sample(frameshifts) as usize;
            rows.extend((0..count).map(|_| Mutation::new(gene, random.sample(&loads), "frameshift")));
        }
        rows
    }

    /// The reference with these mutations.
    pub fn with(&self, rows: &[Mutation]) -> Tables {
        replace(&self.reference, "mutations", mutations(rows).0.remove(0).1)
    }
}

fn substitution(gene: &str, patient: usize, sequence: &[u8], place: usize, change: Change) -> Mutation {
    let codon = sequence.as_chunks().0[place / 3];
    let (from, to) = (codons::translate(codon), codons::replaced(codon, place % 3, change.to));
    let letter = |base| ["A", "C", "G", "T"]["ACGT".find(bases::letter(base)).unwrap()];
    let context = match (letter(change.from), change.in_cpg == Some(true)) {
        ("C", true) => "ACG",
        ("G", true) => "CGA",
        (from, _) => ["AAA", "ACA", "AGA", "ATA"]["ACGT".find(from).unwrap()],
    };
    let plain = Mutation::new(gene, patient, Effect::of_replacement(from, to).name()).at(place as i32 / 3 + 1);
    let named = plain.replacing(&char::from(from).to_string(), &char::from(to).to_string());
    Mutation { bases: [letter(change.from), letter(change.to), context].map(Some), ..named }
}
