//! Which tumour has which mutation: passengers at each gene's background rate, and drivers on top.

use std::ops::Range;

use oncoprop_genome::Effect;
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg64Mcg;

use super::gene::{Gene, normal};
use super::mutation::Mutation;

const TUMOURS: usize = 300;
const PASSENGERS_PER_GENE: usize = 3;

/// How many tumours each of the mutually exclusive drivers is mutated in.
const EXCLUSIVE: [usize; 4] = [75, 55, 40, 30];

/// Each mutation with the number of its tumour, in the order of a MAF.
pub fn mutate<'a>(genes: &'a [Gene], drivers: &[bool], random: &mut Pcg64Mcg) -> Vec<(usize, Mutation<'a>)> {
    let mut mutations = passengers(genes, random);
    let mut tumours: Vec<usize> = (0..TUMOURS).collect();
    tumours.shuffle(random);
    let mut unclaimed = &tumours[..];
    for (rank, (gene, _)) in genes.iter().zip(drivers).filter(|&(_, &driver)| driver).enumerate() {
        let carriers: Vec<usize> = if let Some(&count) = EXCLUSIVE.get(rank) {
            let (claimed, rest) = unclaimed.split_at(count);
            unclaimed = rest;
            mutations.retain(|(_, other)| !std::ptr::eq(other.gene, gene) || other.effect == Effect::Silent);
            claimed.to_vec()
        } else {
            // Half of these have four carriers or fewer, which no test of one gene can find.
            let count = (4.5 * (0.8 * normal(random)).exp()).clamp(1.0, 25.0) as usize;
            tumours.sample(random, count).copied().collect()
        };
        let selected = selected(gene, rank, carriers.len(), random);
        mutations.extend(carriers.into_iter().zip(selected));
    }
    mutations.sort_by_key(|(tumour, mutation)| (*tumour, mutation.gene.chromosome, mutation.position));
    mutations.dedup_by_key(|(tumour, mutation)| (*tumour, mutation.gene.chromosome, mutation.position));
    mutations
}

fn passengers<'a>(genes: &'a [Gene], random: &mut Pcg64Mcg) -> Vec<(usize, Mutation<'a>)> {
    let loads = WeightedIndex::new((0..TUMOURS).map(|_| (0.6 * normal(random)).exp()));
    let targets = WeightedIndex::new(genes.iter().map(|gene| gene.rate * Mutation::places(gene) as f64));
    let (Ok(loads), Ok(targets)) = (loads, targets) else { return Vec::new() };
    let attempt = || {
        let mutation = Mutation::attempt(&genes[random.sample(&targets)], random)?;
        Some((random.sample(&loads), mutation))
    };
    std::iter::repeat_with(attempt).flatten().take(PASSENGERS_PER_GENE * genes.len()).collect()
}

/// `count` mutations of the kind that this driver is selected for.
fn selected<'a>(gene: &'a Gene, rank: usize, count: usize, random: &mut Pcg64Mcg) -> Vec<Mutation<'a>> {
    let anywhere = 0..gene.residues();
    let hotspots = [(); 2].map(|()| damaging(gene, anywhere.clone(), random));
    let site = gene.phosphosites.choose(random).copied().unwrap_or(gene.residues() / 2);
    let one = |_| match rank % 4 {
        0 if random.random_bool(0.8) => truncating(gene, random),
        1 => hotspots[usize::from(random.random_bool(0.25))].clone(),
        2 => damaging(gene, site.saturating_sub(2)..gene.residues().min(site + 3), random),
        _ => damaging(gene, anywhere.clone(), random),
    };
    (0..count).map(one).collect()
}

fn truncating<'a>(gene: &'a Gene, random: &mut Pcg64Mcg) -> Mutation<'a> {
    loop {
        if let Some(mutation) = Mutation::attempt(gene, random).filter(|mutation| mutation.effect.truncates()) {
            return mutation;
        }
    }
}

/// A missense change to one of these residues, which the predictors mostly take for harmful.
fn damaging<'a>(gene: &'a Gene, residues: Range<usize>, random: &mut Pcg64Mcg) -> Mutation<'a> {
    loop {
        let base = random.random_range(3 * residues.start..3 * residues.end);
        let mutation = Mutation::substitution(gene, base, random.random_range(0..4), random);
        if mutation.effect == Effect::Missense {
            return Mutation { damage: mutation.damage.map(|damage| 0.7 + 0.3 * damage), ..mutation };
        }
    }
}
