//! Which genes are under selection in a cohort. `docs/drivers.md` describes the model.
//!
//! [`test`] gives each gene a Bayes factor from the cohort's mutations, and sees no list of known drivers. [`calls`]
//! joins such factors with a prior.

pub mod background;
pub mod calls;
mod excess;
mod gene;
mod model;
mod power;
mod protein;
mod tally;

pub use excess::Excess;
pub use gene::{Elsewhere, Gene, Missense, Neighbours, table};
pub use model::{MODES, Modes, Role, USUAL_MODES};
use oncoprop_base::{Error, Result};
use oncoprop_genome::fewest::{GENES as FEWEST_GENES, MUTATIONS as FEWEST_MUTATIONS, PATIENTS as FEWEST_PATIENTS};
use oncoprop_genome::{ByClass, Cohort, Coverage, Mutation};
pub use power::{Power, least_frequency};
pub use protein::{Protein, Spectrum};
pub use tally::{Hotspot, altered_patients};

/// Once more of the residues than this are mutated, a gene's number of sites no longer follows its rate.
const MOST_CROWDING: f64 = 0.25;

/// Runs numbered pieces of work side by side, so that a plugin can use its host's threads.
pub trait Threads {
    fn map<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync) -> Result<Vec<T>>;
}

/// The caller's thread alone.
pub struct Serial;

impl Threads for Serial {
    fn map<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync) -> Result<Vec<T>> {
        Ok((0..count).map(work).collect())
    }
}

/// One gene takes too little time to be a piece of work.
fn each<T: Send>(threads: &impl Threads, count: usize, work: impl Fn(usize) -> T + Sync) -> Result<Vec<T>> {
    const BATCH: usize = 256;
    let batch = |index: usize| (index * BATCH..count.min((index + 1) * BATCH)).map(&work).collect::<Vec<T>>();
    Ok(threads.map(count.div_ceil(BATCH), batch)?.into_iter().flatten().collect())
}

pub struct Tested<'a> {
    pub genes: Vec<Finding<'a>>,
    pub spectrum: Spectrum,
    pub power: Vec<Power>,
    /// Whether the groups together have so many mutations that they count for no gene. Each group's own still do.
    pub is_crowded: bool,
}

pub struct Finding<'a> {
    pub gene: &'a str,
    /// The natural logarithm of the Bayes factor, driver against passenger.
    pub log_factor: f64,
    /// Those with a protein-altering mutation.
    pub patients: usize,
    /// Those in whom it was sequenced.
    pub sequenced: usize,
    /// Distinct mutated sites.
    pub sites: ByClass,
    pub observed: ByClass,
    /// The mutations that it would have as a passenger.
    pub expected: ByClass,
    /// The same, going only by the other genes and not by its own silent mutations.
    pub background: ByClass,
    pub excess: Excess,
    /// How it drives, if it does.
    pub modes: Modes,
    pub role: Option<Role>,
    pub hotspot: Option<Hotspot>,
}

/// Tests those of `genes` that the cohort was sequenced for.
pub fn test<'a>(
    cohort: &Cohort,
    coverage: &Coverage,
    genes: Vec<Gene<'a>>,
    threads: &impl Threads,
) -> Result<Tested<'a>> {
    test_against(cohort, coverage, genes, None, threads)
}

/// As [`test`]. The passenger rates start from `background` if there is one, and only its genes are tested.
pub fn test_against<'a>(
    cohort: &Cohort,
    coverage: &Coverage,
    mut genes: Vec<Gene<'a>>,
    background: Option<&background::Background>,
    threads: &impl Threads,
) -> Result<Tested<'a>> {
    genes.retain(|gene| coverage.of(gene.name).is_some() && background.is_none_or(|all| all.contains_key(gene.name)));
    let given = background.map(|all| Vec::from_iter(genes.iter().map(|gene| all[gene.name])));
    let own = each(threads, genes.len(), |gene| cohort.of(genes[gene].name))?;
    check(cohort, &own)?;
    let tallies = tally::Tallies::of(cohort, coverage, &genes, &own, threads)?;
    let is_crowded = match check_crowding(&genes, &tallies) {
        Err(error) if background.is_none() => return Err(error),
        checked => checked.is_err(),
    };
    let (model, evidence) = model::Model::fit(&genes, &tallies, given, threads)?;
    let mut intervals = excess::Intervals::default();
    let finding = |(index, evidence): (usize, model::Evidence)| {
        let (tally, expected) = (&tallies.genes[index], model.expected_mutations(index, &tallies.genes[index]));
        Finding {
            gene: genes[index].name,
            log_factor: if is_crowded { evidence.log_factor.min(0.0) } else { evidence.log_factor },
            patients: tally.patients,
            sequenced: tally.reach.patients,
            sites: tally.counts,
            observed: tally.mutations,
            expected,
            background: model.background(index),
            excess: intervals.of(&tally.mutations, &expected, model.shape_of_altering(tally, &expected)),
            role: evidence.role(),
            modes: evidence.modes,
            hotspot: tally.hotspot.clone(),
        }
    };
    Ok(Tested {
        genes: evidence.into_iter().enumerate().map(finding).collect(),
        power: if is_crowded { Vec::new() } else { power::curve(&model, tallies.patients) },
        is_crowded,
        spectrum: tallies.spectrum,
    })
}

fn check(cohort: &Cohort, genes: &[&[Mutation]]) -> Result<()> {
    let patients = cohort.loads().iter().filter(|&&load| load > 0).count();
    let (all, placed) = (cohort.all().count(), genes.iter().map(|own| own.len()).sum::<usize>());
    let altering = cohort.all().filter(|mutation| mutation.effect.alters()).count();
    let mutated = genes.iter().filter(|own| !own.is_empty()).count();
    let cause = if patients < FEWEST_PATIENTS {
        format!(
            "too few patients: {patients} with a coding mutation, where finding drivers needs at least \
             {FEWEST_PATIENTS}, and works from about ten. Give the MAFs of more patients together"
        )
    } else if altering < FEWEST_MUTATIONS {
        format!(
            "too few mutations: {altering} that alter a protein, where finding drivers needs at least \
             {FEWEST_MUTATIONS}. Give all of the cohort's somatic mutations, not a selection"
        )
    } else if 2 * placed < all {
        format!(
            "only {placed} of the {all} coding mutations are in genes with a known protein. Use human gene symbols, \
             or give the genes' sequences as proteins.tsv with --reference"
        )
    } else if mutated < FEWEST_GENES {
        format!(
            "too few mutated genes: {mutated}, where telling drivers from passengers needs at least {FEWEST_GENES}. \
             Give all of the cohort's somatic mutations, not those of chosen genes"
        )
    } else {
        return Ok(());
    };
    Err(Error::not_applicable(cause))
}

fn check_crowding(genes: &[Gene], tallies: &tally::Tallies) -> Result<()> {
    let mutated: f64 = tallies.genes.iter().map(|gene| gene.counts[tally::MISSENSE]).sum();
    let crowding = mutated / genes.iter().map(|gene| gene.protein.length()).sum::<f64>();
    if crowding <= MOST_CROWDING {
        return Ok(());
    }
    Err(Error::not_applicable(format!(
        "the cohort is so large that {:.0} % of its genes' residues are mutated, and above {:.0} % chance looks like \
         selection. Rank one tumour type, or a part of the patients, at a time",
        100.0 * crowding,
        100.0 * MOST_CROWDING
    )))
}

/// ln(eᵃ + eᵇ), where either may be −∞.
pub fn log_sum(a: f64, b: f64) -> f64 {
    if a.min(b) == f64::NEG_INFINITY { a.max(b) } else { a.max(b) + (1.0 + (-(a - b).abs()).exp()).ln() }
}

/// The probability that has these log odds.
pub fn probability(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
