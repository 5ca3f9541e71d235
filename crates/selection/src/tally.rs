//! A cohort's mutations as the model counts them: by site, so that one artefact in many patients is one event.

mod places;
mod weights;

use oncoprop_base::Result;
use oncoprop_genome::{ByClass, Cohort, Coverage, Effect, Mutation, Reach, by_patient};
pub use places::Place;
use places::Places;
use weights::Weights;

use crate::{Gene, Spectrum, Threads, each, protein};

pub const SILENT: usize = Effect::Silent.class();
pub const MISSENSE: usize = Effect::Missense.class();

/// One patient's mutations that lie closer than this many bases are one event, or one misplaced read.
const CLOSE: u32 = 100;

/// A residue with missense mutations, or a base with mutations of another class.
#[derive(Debug, Clone)]
pub struct Site {
    pub class: usize,
    pub patients: usize,
    /// Whether its patients have different changes, as an artefact's seldom do.
    pub is_mixed: bool,
    pub is_at_cpg: bool,
    /// How much more its mutations look like a driver's than the cohort's others of its class do. The mean is 1.
    pub weight: f64,
    /// The share of the gene's residues that have a missense mutation.
    pub crowding: f64,
    pub place: Place,
}

impl Site {
    /// The chance that a site of real mutations is as mixed, or as uniform, as this one. Some allow only one change.
    pub fn variety(&self) -> f64 {
        let uniform = if self.class == MISSENSE { 0.3 + 0.7 * 0.7_f64.powi(self.patients as i32 - 1) } else { 1.0 };
        if self.is_mixed { 1.0 - uniform } else { uniform }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Tally {
    pub sites: Vec<Site>,
    /// Of the sites.
    pub counts: ByClass,
    pub mutations: ByClass,
    /// Those with a protein-altering mutation.
    pub patients: usize,
    pub reach: Reach,
    /// The sum of [`Place::hotspot`] over the protein.
    pub hotspots: f64,
    pub hotspot: Option<Hotspot>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Hotspot {
    /// Such as `R132`, or `2:209113112` where the MAF has no protein changes.
    pub name: String,
    pub patients: usize,
}

pub struct Tallies {
    pub genes: Vec<Tally>,
    pub patients: usize,
    /// Whether most patients had a panel, whose genes were chosen because they drive.
    pub has_panels: bool,
    pub spectrum: Spectrum,
    /// How readily these tumours make a driver mutation of each class, against a missense one.
    pub supply: ByClass,
}

impl Tallies {
    /// `own` has each gene's mutations.
    pub fn of(
        cohort: &Cohort,
        coverage: &Coverage,
        genes: &[Gene],
        own: &[&[Mutation]],
        threads: &impl Threads,
    ) -> Result<Self> {
        let (weights, locating) = (Weights::of(cohort), places::Locating::of(genes, own));
        let tally = |gene: usize| Tally {
            reach: coverage.of(genes[gene].name).unwrap_or_default(),
            ..Tally::of(own[gene], &Places::new(&genes[gene], locating), &weights, cohort)
        };
        let mut genes = each(threads, genes.len(), tally)?;
        let (mut sums, mut counts) = (ByClass::default(), ByClass::default());
        for site in genes.iter().flat_map(|gene| &gene.sites) {
            sums[site.class] += site.weight;
            counts[site.class] += 1.0;
        }
        for site in genes.iter_mut().flat_map(|gene| &mut gene.sites) {
            site.weight *= counts[site.class] / sums[site.class];
        }
        let patients = coverage.patients.max(cohort.patients.len());
        let has_panels = 2 * coverage.exomes() < coverage.patients;
        Ok(Self { genes, patients, has_panels, spectrum: Spectrum::of(cohort), supply: weights.supply })
    }
}

/// Where a mutation lies, as well as that is known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spot {
    Residue(u32),
    Base(u32),
    /// Shared with no other mutation.
    Unknown(usize),
}

impl Tally {
    fn of(mutations: &[Mutation], places: &Places, weights: &Weights, cohort: &Cohort) -> Self {
        let mut tally = Self { hotspots: places.hotspots(), ..Self::default() };
        mutations.iter().for_each(|mutation| tally.mutations[mutation.effect.class()] += 1.0);
        tally.patients = altered_patients(mutations);

        let key = |(index, mutation): (usize, &Mutation)| {
            let spot = match (places.residue_of(mutation), mutation.position, mutation.protein_position) {
                (Some(residue), ..) => Spot::Residue(residue),
                (_, Some(position), _) => Spot::Base(position),
                (.., Some(residue)) => Spot::Residue(residue as u32),
                _ => Spot::Unknown(index),
            };
            (mutation.effect.class(), spot, mutation.patient)
        };
        let mut events: Vec<_> = events(mutations).into_iter().enumerate().map(|it| (key(it), it.1)).collect();
        events.sort_by_key(|event| event.0);
        events.dedup_by_key(|event| event.0);
        for shared in events.chunk_by(|(a, _), (b, _)| (a.0, a.1) == (b.0, b.1)) {
            let (((class, spot, _), first), patients) = (shared[0], shared.len());
            let change = |it: &Mutation| (it.position, it.alternate, it.new_residue);
            let own = || shared.iter().map(|event| event.1);
            let place = match spot {
                _ if first.effect != Effect::Missense => Place::ANYWHERE,
                Spot::Residue(residue) => places.at(residue),
                _ => places.unmatched(),
            };
            let is_best = tally.hotspot.as_ref().is_none_or(|best| patients > best.patients);
            let is_hotspot = patients >= 3 || (place.is_known_hotspot() && 3 * patients >= tally.patients);
            if first.effect == Effect::Missense && is_best && is_hotspot {
                let names = own().filter_map(|it| Some((it.protein_position.is_none(), name(it, cohort)?)));
                tally.hotspot = names.min().map(|(_, name)| Hotspot { name, patients });
            }
            tally.counts[class] += 1.0;
            tally.sites.push(Site {
                class,
                patients,
                is_mixed: class == MISSENSE && own().any(|it| change(it) != change(first)),
                is_at_cpg: class == MISSENSE && own().any(protein::is_at_cpg),
                weight: own().map(|it| weights.of_mutation(it)).sum::<f64>() / patients as f64,
                crowding: 0.0,
                place,
            });
        }
        let crowding = (tally.counts[MISSENSE] / places.length()).min(0.98);
        tally.sites.iter_mut().for_each(|site| site.crowding = crowding);
        tally
    }
}

/// How many patients have a protein-altering one of a gene's mutations.
pub fn altered_patients(mutations: &[Mutation]) -> usize {
    by_patient(mutations).filter(|own| own.iter().any(|it| it.effect.alters())).count()
}

/// The most severe of each run of close mutations. Silent ones are kept apart: they are what shows a run to be no
/// sign of selection.
fn events(mutations: &[Mutation]) -> Vec<&Mutation> {
    let mut sorted: Vec<&Mutation> = mutations.iter().collect();
    sorted.sort_by_key(|it| (it.patient, it.effect.alters(), it.position, it.protein_position, it.new_residue));
    let is_run = |a: &&Mutation, b: &&Mutation| {
        (a.patient, a.effect.alters()) == (b.patient, b.effect.alters())
            && a.position.zip(b.position).is_some_and(|(a, b)| b - a < CLOSE)
    };
    sorted.chunk_by(is_run).filter_map(|run| run.iter().copied().max_by_key(|it| it.effect)).collect()
}

fn name(mutation: &Mutation, cohort: &Cohort) -> Option<String> {
    match mutation.protein_position {
        Some(number) => {
            Some(mutation.residue.iter().map(|&it| char::from(it)).collect::<String>() + &number.to_string())
        }
        None => Some(format!("{}:{}", cohort.text(mutation.chromosome)?, mutation.position?)),
    }
}
