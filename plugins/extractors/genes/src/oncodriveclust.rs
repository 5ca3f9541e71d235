//! OncodriveCLUST: mutations that cluster along the protein more than silent ones do.
//!
//! A gene's score is the share of its mutations in clusters, discounted by their distance from the peak. `p` compares
//! it with a normal distribution of the silent scores. Those are mostly zeros, so nearly any cluster is significant,
//! and the score ignores the amount of evidence.
//!
//! Departure from version 1.0.0: a gene's length comes from the site counts, or else from its protein. The original's
//! table knows other genes, which moves the background a little.

mod clusters;

use std::collections::HashMap;

use oncoprop_genome::{Effect, Mutation, references};
use oncoprop_plugin::columns::{Input, Numbers};
use oncoprop_plugin::{Description, Error, Host, RecordBatch, Result, Settings, Tables, table};
use oncoprop_stats::{mean_and_sd, normal_tail};

use self::clusters::{Cluster, Clustering, Rules};
use crate::method::{Method, Report, Tested, describe_test, named_values};
use crate::null::places::{Mutability, Places};
use crate::{mutations, proteins};

const ALTERING: [Effect; 2] = [Effect::Missense, Effect::Nonsense];
/// A cluster is tested at its peak, within this many residues of it, and whole.
const CORE: usize = 2;

pub struct OncodriveClust;

impl Method for OncodriveClust {
    fn describe() -> Description {
        describe_test("oncodriveclust", "Mutations that cluster along the protein", 0.05)
            .citation("Tamborero, Gonzalez-Perez and Lopez-Bigas, Bioinformatics 29:2238, 2013")
            .optional_input("site_counts", "Each gene's coding length, as `CDS_size`")
            .reference(references::site_counts())
            .optional_input("proteins", "Sequences, for the length of genes that the site counts lack")
            .reference(references::proteins())
            .integer("min_mutations", 5, 1, 1_000_000, "The fewest mutations in a scored gene")
            .integer("gap", 5, 0, 100_000, "The longest step between neighbouring positions of a cluster")
            .number("seed_probability", 0.01, 0.0, 1.0, "How unlikely a position's count must be to start a cluster")
            .integer("min_background", 100, 1, 1_000_000, "With fewer silent scores, the fixed background is used")
            .number("fixed_mean", 0.279, 0.0, 1.0, "The mean score of the fixed background")
            .number("fixed_sd", 0.13, 1e-6, 1.0, "The standard deviation of the fixed background")
            .output("clusters", "Each cluster of protein-altering mutations")
            .output("background", "The background that the scores were compared with")
    }

    fn run(inputs: &Tables, settings: &Settings, _: u64, host: &Host) -> Result<Tables> {
        let (cohort, lengths) = (mutations::read(inputs)?, lengths(inputs)?);
        let rules = Rules { gap: settings.integer("gap")?, seed_probability: settings.number("seed_probability")? };
        let fewest = settings.integer("min_mutations")?;
        let score_genes = |effects: &[Effect]| -> Vec<(&str, Clustering)> {
            let scored = cohort.by_gene().filter_map(|(gene, mutations)| {
                let positions: Vec<usize> = mutations.iter().filter_map(|one| position(one, effects)).collect();
                let length = lengths.get(gene).filter(|_| positions.len() >= fewest)?;
                Some((gene, rules.apply(positions, *length)))
            });
            scored.collect()
        };
        let altering = score_genes(&ALTERING);
        if altering.is_empty() {
            return Err(Error::not_applicable(format!(
                "no gene of known length has {fewest} missense or nonsense mutations with a protein position"
            )));
        }

        host.check_cancelled()?;
        let silent: Vec<f64> = score_genes(&[Effect::Silent]).iter().map(|(_, gene)| gene.score).collect();
        let (mut mean, mut sd) = mean_and_sd(&silent);
        // Equal scores leave a standard deviation of mere rounding error.
        let fixed = silent.len() < settings.integer("min_background")? || sd < 1e-12;
        if fixed {
            (mean, sd) = (settings.number("fixed_mean")?, settings.number("fixed_sd")?);
        }
        let mutability = Mutability::fit(&cohort, |gene| lengths.get(gene).copied(), host)?;
        let background = [
            ("silent_genes", silent.len() as f64),
            ("fixed", fixed.into()),
            ("mean", mean),
            ("sd", sd),
            ("mutability_shape", mutability.shape),
        ];

        let z = |gene: &Clustering| if gene.clusters.is_empty() { f64::NAN } else { (gene.score - mean) / sd };
        let rows = altering.into_iter().map(|(gene, detail)| Tested {
            gene,
            p: if detail.clusters.is_empty() { f64::NAN } else { normal_tail(z(&detail)) },
            calibrated: calibrate(cohort.of(gene), &detail, mutability),
            detail,
        });
        let report = Report::new(rows.collect(), settings)?;
        let clusters = cluster_table(report.rows())?;
        let tables = report
            .number("score", |gene| gene.score)
            .number("z", z)
            .count("mutations", |gene| gene.mutations)
            .count("clustered", |gene| gene.clusters.iter().map(|cluster| cluster.mutations).sum())
            .count("clusters", |gene| gene.clusters.len())
            .number("length", |gene| gene.length)
            .finish()?;
        let background = named_values(&background.map(|(name, value)| (name.to_string(), value)))?;
        Ok(tables.with("clusters", clusters).with("background", background))
    }
}

fn position(mutation: &Mutation, effects: &[Effect]) -> Option<usize> {
    mutation.protein_position.filter(|_| effects.contains(&mutation.effect))
}

/// A bound on the chance that passengers crowd anywhere as they do in the gene's best cluster.
fn calibrate(mutations: &[Mutation], gene: &Clustering, mutability: Mutability) -> f64 {
    let places = Places::new(mutations, gene.length, |one| position(one, &ALTERING));
    let best = |&Cluster { start, end, peak, .. }: &Cluster| {
        // The three widths share the error rate, and a whole cluster's part is shared by all the widths that it may have.
        let width = (end - start + 1) as f64;
        let spans = [
            (peak, peak, 3.0),
            (peak.saturating_sub(CORE), peak + CORE, 3.0),
            (start, end, 3.0 * width * (width + 1.0)),
        ];
        spans.map(|(from, to, price)| price * mutability.anywhere(&places, places.within(from..=to), to - from + 1))
    };
    gene.clusters.iter().flat_map(best).fold(1.0, f64::min)
}

/// Each gene's length in codons, the stop included.
fn lengths(inputs: &Tables) -> Result<HashMap<&str, f64>> {
    let mut lengths = HashMap::new();
    if let Some(input) = Input::find(inputs, "site_counts") {
        let bases: Numbers = input.required(oncoprop_genome::sites::LENGTH)?;
        for (row, gene) in input.genes()? {
            if let Some(bases) = bases.get(row).filter(|&bases| bases >= 3.0) {
                let longest = lengths.entry(gene).or_insert(0.0_f64);
                *longest = longest.max(bases / 3.0);
            }
        }
    }
    for (gene, protein) in proteins::read(Input::find(inputs, "proteins"))? {
        lengths.entry(gene).or_insert(protein.sequence.len() as f64 + 1.0);
    }
    if lengths.is_empty() {
        return Err(Error::not_applicable(
            "gene lengths are missing: give the reference table `site_counts` or `proteins`",
        ));
    }
    Ok(lengths)
}

fn cluster_table(genes: &[Tested<Clustering>]) -> Result<RecordBatch> {
    let rows = || genes.iter().flat_map(|row| row.detail.clusters.iter().map(|cluster| (row.gene, cluster)));
    let counts = |value: fn(&Cluster) -> usize| table::of_counts(rows().map(|(_, cluster)| value(cluster)));
    table::new([
        ("gene", table::of_texts(rows().map(|(gene, _)| gene))),
        ("start", counts(|cluster| cluster.start)),
        ("end", counts(|cluster| cluster.end)),
        ("peak", counts(|cluster| cluster.peak)),
        ("mutations", counts(|cluster| cluster.mutations)),
        ("score", table::of_numbers(rows().map(|(_, cluster)| cluster.score))),
    ])
}
