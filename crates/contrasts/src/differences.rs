//! Whether a gene is more strongly selected in one group than in the rest.
//!
//! A group can have a gene mutated more often with no difference in selection: its passengers grow in step with its
//! load, and a higher load also supplies drivers somewhat faster. That gives an odds ratio, and Fisher's exact test is
//! made against it, or against 1 if that is greater. A group with a high load must thus have more than its load
//! explains, and one with a low load gains nothing from that.

use std::collections::BTreeMap;

use oncoprop_base::table::{self, of_counts, of_flags, of_numbers, of_texts};
use oncoprop_base::{RecordBatch, Result};
use oncoprop_genome::Effect;
use oncoprop_stats::{Tilted, benjamini_hochberg, root};
use rayon::prelude::*;

use crate::Tumours;

/// Up to so many times its expected mutations, a gene's are all taken for passengers.
const MOST_PASSENGERS: f64 = 2.0;
/// A gene's passenger rate may be this much higher or lower in one tissue than the group's test expects.
const BY_TISSUE: f64 = 1.5;

pub struct Group<'a> {
    pub name: &'a str,
    pub tumours: &'a Tumours<'a>,
    /// For each gene that is tested, the protein-altering mutations that it would have here as a passenger.
    pub expected: Vec<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub gene: String,
    pub group: String,
    /// Those with a protein-altering mutation, in the group and in the rest.
    pub patients: [usize; 2],
    pub sequenced: [usize; 2],
    /// The highest odds ratio that the mutation loads could give by themselves.
    pub by_load: f64,
    /// What is left of the odds ratio once that is allowed for.
    pub odds_ratio: f64,
    /// Its 95 % interval, whose upper end may be infinite.
    pub interval: [f64; 2],
    pub p: f64,
    pub q: f64,
    pub called: bool,
}

/// Each gene in each group in which it was sequenced, the clearest first.
pub fn test(genes: &[&str], groups: &[Group], fdr: f64) -> Vec<Difference> {
    let whole = Vec::from_iter(groups.iter().filter(|group| !group.tumours.lacks_indels()));
    let mut all = against_rest(genes, &whole, Effect::alters);
    // A group whose indels were not called can be compared only by its substitutions.
    if whole.len() < groups.len() {
        let is_left = |row: &Difference| whole.len() < 2 || whole.iter().all(|group| group.name != row.group);
        let rows = against_rest(genes, &Vec::from_iter(groups), |effect| effect.alters() && !effect.is_indel());
        all.extend(rows.into_iter().filter(is_left));
    }
    let q = benjamini_hochberg(&Vec::from_iter(all.iter().map(|row| row.p)));
    all.iter_mut().zip(q).for_each(|(row, q)| (row.q, row.called) = (q, q <= fdr));
    all.sort_by(|a, b| a.p.total_cmp(&b.p).then(b.odds_ratio.total_cmp(&a.odds_ratio)));
    all
}

fn against_rest(genes: &[&str], groups: &[&Group], counts_in: fn(Effect) -> bool) -> Vec<Difference> {
    let of_gene = |(place, gene): (usize, &&str)| {
        let counts = Vec::from_iter(groups.iter().map(|own| Counts::of(gene, own, own.expected[place], counts_in)));
        let sum = |count: fn(&Counts) -> usize| counts.iter().map(count).sum::<usize>();
        let (patients, sequenced) = (sum(|it| it.patients), sum(|it| it.sequenced));
        let reached = |rates| counts.iter().map(|own| own.reached(rates)).sum::<f64>();
        let rates = Rates::at(root(-12.0, 20.0, |log| reached(Rates::at(log)) - patients as f64));
        let all = reached(rates);
        let compare = |(group, own): (&&Group, &Counts)| {
            let (sizes, rest) = ([own.sequenced, sequenced - own.sequenced], (all - own.reached(rates)).max(0.0));
            let due = |factor: f64| own.reached(Rates { passengers: factor * rates.passengers, ..rates });
            let [least, most] = [1.0 / BY_TISSUE, BY_TISSUE].map(|factor| odds_ratio([due(factor), rest], sizes, 1e-6));
            let patients = [own.patients, patients - own.patients];
            Difference::new(gene, group.name, patients, sizes, [least.min(1.0), most.max(1.0)])
        };
        let compared = groups.iter().zip(&counts).filter(|(_, own)| (1..sequenced).contains(&own.sequenced));
        Vec::from_iter(compared.map(compare))
    };
    genes.par_iter().enumerate().flat_map_iter(of_gene).collect()
}

/// A patient's mutations in a gene, for each that is expected of a passenger and for the square root of that number.
#[derive(Clone, Copy)]
struct Rates {
    passengers: f64,
    drivers: f64,
}

impl Rates {
    /// As `log` rises, first the passengers grow and then the drivers.
    fn at(log: f64) -> Self {
        Self { passengers: log.exp().min(MOST_PASSENGERS), drivers: (log.exp() - MOST_PASSENGERS).max(0.0) }
    }
}

/// One gene in one group.
struct Counts {
    patients: usize,
    sequenced: usize,
    /// The passenger mutations that a patient expects in it, each with the number of such patients.
    chances: Vec<(f64, f64)>,
}

impl Counts {
    fn of(gene: &str, Group { tumours, .. }: &Group, expected: f64, counts_in: fn(Effect) -> bool) -> Self {
        let mut loads: BTreeMap<usize, f64> = BTreeMap::new();
        // One more, since a patient without any mutation could have had one.
        tumours.loads_of(gene).for_each(|load| *loads.entry(load + 1).or_default() += 1.0);
        let all: f64 = loads.iter().map(|(&load, patients)| load as f64 * patients).sum();
        Self {
            patients: tumours.having(gene, counts_in).count(),
            sequenced: tumours.sequenced(gene),
            chances: loads.into_iter().map(|(load, patients)| (expected * load as f64 / all, patients)).collect(),
        }
    }

    /// The patients who would have a mutation.
    fn reached(&self, Rates { passengers, drivers }: Rates) -> f64 {
        let chance = |mean: f64| -(-passengers * mean - drivers * mean.sqrt()).exp_m1();
        self.chances.iter().map(|&(mean, patients)| patients * chance(mean)).sum()
    }
}

/// With `extra` patients of each kind, shared by the sides' sizes, so that an empty cell gives a number that leans to 1.
fn odds_ratio(patients: [f64; 2], sequenced: [usize; 2], extra: f64) -> f64 {
    let [own, rest] = [0, 1].map(|side| {
        let added = extra * sequenced[side] as f64 / (sequenced[0] + sequenced[1]) as f64;
        (patients[side] + added) / ((sequenced[side] as f64 - patients[side]).max(0.0) + added)
    });
    own / rest
}

impl Difference {
    /// Any odds ratio from `least` to `most` needs no difference in selection.
    fn new(gene: &str, group: &str, patients: [usize; 2], sequenced: [usize; 2], [least, most]: [f64; 2]) -> Self {
        let count = Tilted::hypergeometric(sequenced[0], patients[0] + patients[1], sequenced[0] + sequenced[1]);
        let ([low, high], plain) =
            (count.interval(patients[0]), odds_ratio(patients.map(|it| it as f64), sequenced, 1.0));
        Self {
            gene: gene.into(),
            group: group.into(),
            patients,
            sequenced,
            by_load: most,
            odds_ratio: plain / plain.clamp(least, most),
            interval: [low.exp() / most, high.exp() / least],
            p: count.at_least(patients[0], most.ln()).clamp(f64::MIN_POSITIVE, 1.0),
            q: 1.0,
            called: false,
        }
    }

    /// In the group for side 0, and in the rest for side 1.
    pub fn frequency(&self, side: usize) -> f64 {
        self.patients[side] as f64 / self.sequenced[side] as f64
    }
}

/// `differences.tsv`.
pub fn table(rows: &[Difference]) -> Result<RecordBatch> {
    let numbers = |value: fn(&Difference) -> f64| of_numbers(rows.iter().map(value));
    let counts = |value: fn(&Difference) -> usize| of_counts(rows.iter().map(value));
    table::new([
        ("gene", of_texts(rows.iter().map(|row| &row.gene))),
        ("group", of_texts(rows.iter().map(|row| &row.group))),
        ("p", numbers(|row| row.p)),
        ("q", numbers(|row| row.q)),
        ("called", of_flags(rows.iter().map(|row| row.called))),
        ("odds_ratio", numbers(|row| row.odds_ratio)),
        ("odds_ratio_low", numbers(|row| row.interval[0])),
        ("odds_ratio_high", numbers(|row| row.interval[1])),
        ("patients", counts(|row| row.patients[0])),
        ("sequenced", counts(|row| row.sequenced[0])),
        ("frequency", numbers(|row| row.frequency(0))),
        ("rest_patients", counts(|row| row.patients[1])),
        ("rest_sequenced", counts(|row| row.sequenced[1])),
        ("rest_frequency", numbers(|row| row.frequency(1))),
        ("odds_ratio_by_load", numbers(|row| row.by_load)),
    ])
}
