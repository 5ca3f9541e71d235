//! Makes an atlas from a study. The same inputs give the same bytes.

mod repeats;
mod sources;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use oncoprop_base::columns::{Input, Texts};
use oncoprop_base::{Error, Result};
use oncoprop_genome::{Cohort, Coverage, Effect, Mutation, coverage};
use oncoprop_inputs::Study;
use oncoprop_selection::{Elsewhere, Protein, Serial};
use rayon::prelude::*;

use crate::content::{self, FACTOR_STEP, Gene, NETWORK_STEP, Stored};
use crate::known::Known;
use crate::missense::Entry;
use crate::{About, Content, file, prior};

/// Log Bayes factors beyond these say no more, and a gene's way of driving is kept from the last up.
const FACTORS: (f64, f64) = (-4.0, 40.0);
const LEAST_FOR_MODES: f64 = 2.0;

/// The study needs mutations and proteins. `network` has each gene's score from networks alone.
pub fn build(study: &Study, network: &[(String, f64)]) -> Result<Vec<u8>> {
    let lacks = |what: &str| Error::bad_input(format!("an atlas needs {what}"));
    let all = Cohort::read(study.mutations.as_ref().ok_or_else(|| lacks("cohorts; give their MAFs with --maf"))?)?;
    if study.panels.is_some() {
        return Err(lacks(
            "exomes or genomes, and some of these patients were sequenced on a panel; `oncoprop check` shows which",
        ));
    }
    let proteins = study.reference.get("proteins").ok_or_else(|| lacks("proteins.tsv; give it with --reference"))?;
    let input = Input::new("proteins", proteins);
    let sequences: Texts = input.required("sequence")?;
    let sequences = input.genes()?.filter_map(|(row, gene)| Some((gene, sequences.get(row)?.as_bytes())));

    let mut names: Vec<&String> = all.cohorts.iter().collect();
    names.sort();
    let mut stored = Stored { genes: genes(&sequences.collect(), &all, network), ..Stored::default() };
    let patients = Input::new(coverage::PATIENTS, study.patients.as_ref().ok_or_else(|| lacks("patients"))?);
    let cohort = |name: &&String| {
        let own = all.keeping(|patient| all.cohorts[all.cohort_of[patient]] == **name);
        summarise(name, &own, barcodes(&patients, name)?, &stored.genes)
    };
    let (cohorts, patients) =
        names.par_iter().map(cohort).collect::<Vec<_>>().into_iter().collect::<Result<(Vec<_>, Vec<_>)>>()?;
    stored.cohorts = cohorts;
    let numbers: Vec<u32> =
        all.cohort_of.iter().map(|&own| names.partition_point(|name| **name < all.cohorts[own]) as u32).collect();
    stored.genes.iter().for_each(|gene| stored.missense.push(&entries(all.of(&gene.name), &numbers)));
    let mut known = Known::all(study, &stored.cohorts)?;
    stored.genes.iter_mut().for_each(|gene| gene.known = known.remove(gene.name.as_str()));

    let about = About {
        version: String::new(),
        genes: stored.genes.len(),
        known_drivers: stored.genes.iter().filter(|gene| gene.known.is_some()).count(),
        cohorts: names.into_iter().cloned().zip(patients).collect(),
        sources: sources::of(study, all.patients.iter().all(|name| is_barcode(name)), proteins),
    };
    let content = Content::new(stored.clone()).ok_or_else(|| Error::failed("the atlas's parts disagree"))?;
    file::write(about, &content.view(&[]).drivers(), study.symbols().map(|symbols| &**symbols), &stored)
}

fn is_barcode(patient: &str) -> bool {
    patient.starts_with("TCGA-")
}

fn genes(sequences: &BTreeMap<&str, &[u8]>, cohort: &Cohort, network: &[(String, f64)]) -> Vec<Gene> {
    let network: HashMap<&str, f64> = network.iter().map(|(gene, score)| (gene.as_str(), *score)).collect();
    let middle = |gene: &str| {
        let mut places: Vec<_> =
            cohort.of(gene).iter().filter_map(|it| cohort.text(it.chromosome).zip(it.position)).collect();
        places.sort_unstable();
        places.get(places.len() / 2).copied()
    };
    let middles: Vec<_> = sequences.keys().map(|gene| middle(gene)).collect();
    let mut order: Vec<_> = middles.iter().flatten().collect();
    order.sort_unstable();
    let repetitive = repeats::repetitive(&sequences.values().copied().collect::<Vec<_>>());
    let gene = |(index, (&name, sequence)): (usize, (&&str, &&[u8]))| {
        Some(Gene {
            name: name.into(),
            composition: Protein::of(sequence)?.composition,
            is_repetitive: repetitive[index],
            place: middles[index].map(|own| order.partition_point(|&&other| other < own) as u32),
            network: network.get(name).map(|&score| (prior::log_odds(score) / NETWORK_STEP).round() as i8),
            known: None,
        })
    };
    sequences.iter().enumerate().filter_map(gene).collect()
}

/// Also those of the tumours that are set aside, since they helped to make the lists of known drivers.
fn barcodes(patients: &Input, cohort: &str) -> Result<Vec<String>> {
    let (names, cohorts): (Texts, Texts) = (patients.required("patient")?, patients.required("cohort")?);
    let own = (0..patients.rows()).filter(|&row| cohorts.get(row).unwrap_or_default() == cohort);
    let barcodes: BTreeSet<&str> = own.filter_map(|row| names.get(row)).filter(|name| is_barcode(name)).collect();
    Ok(barcodes.into_iter().map(String::from).collect())
}

/// Tests a cohort alone, so that leaving another one out later leaves no trace of it. Also gives its patients.
fn summarise(name: &str, cohort: &Cohort, barcodes: Vec<String>, genes: &[Gene]) -> Result<(content::Cohort, usize)> {
    let alone = genes.iter().map(|gene| oncoprop_selection::Gene {
        name: &gene.name,
        protein: gene.protein(),
        place: gene.place,
        elsewhere: Elsewhere::default(),
    });
    let tested = oncoprop_selection::test(cohort, &Coverage::whole(cohort), alone.collect(), &Serial)
        .map_err(|error| error.within(format!("cohort {name}")))?;
    let evident = (0..).zip(&tested.genes).filter(|(_, gene)| gene.log_factor >= LEAST_FOR_MODES);
    let summary = content::Cohort {
        name: name.into(),
        barcodes,
        spectrum: tested.spectrum.0,
        sites: std::array::from_fn(|class| tested.genes.iter().map(|gene| gene.sites[class] as u16).collect()),
        factors: tested
            .genes
            .iter()
            .map(|it| (it.log_factor.clamp(FACTORS.0, FACTORS.1) / FACTOR_STEP).round() as i8)
            .collect(),
        modes: evident.map(|(index, gene)| (index, gene.modes.map(|share| (255.0 * share).round() as u8))).collect(),
    };
    Ok((summary, cohort.patients.len()))
}

/// `numbers` has each patient's cohort.
fn entries(mutations: &[Mutation], numbers: &[u32]) -> Vec<Entry> {
    let missense = mutations.iter().filter(|mutation| mutation.effect == Effect::Missense);
    let mut all: Vec<_> =
        missense.filter_map(|it| Some((it.position?, numbers[it.patient], it.protein_position? as u32))).collect();
    all.sort_unstable();
    let mut entries = Vec::new();
    for base in all.chunk_by(|a, b| a.0 == b.0) {
        // Cohorts may number a base by different transcripts.
        let mut residues: Vec<u32> = base.iter().map(|it| it.2).collect();
        residues.sort_unstable();
        let residue = residues[residues.len() / 2];
        let entry = |own: &[(u32, u32, u32)]| Entry {
            residue,
            position: own[0].0,
            cohort: own[0].1,
            patients: own.len() as u32,
        };
        entries.extend(base.chunk_by(|a, b| a.1 == b.1).map(entry));
    }
    entries.sort_unstable();
    entries
}
