//! A `drivers` run's genes and summary as the API's messages.

use oncoprop_atlas::{About, Source};
use oncoprop_base::{Error, RecordBatch, Result};
use oncoprop_proto as proto;
use oncoprop_report::drivers::{Excess, Gene, Statement, Summary};
use oncoprop_report::folder::{RANKING, SUMMARY};

use crate::Files;
use crate::groups::{self, group_message, pair_message};

pub(crate) fn explain(files: Files, summary: &[u8], ranking: &RecordBatch, place: usize) -> Result<proto::Explanation> {
    let run: Summary =
        serde_json::from_slice(summary).map_err(|error| Error::bad_input(format!("{SUMMARY} is damaged: {error}")))?;
    if run.genes != ranking.num_rows() {
        return Err(Error::bad_input(format!("{SUMMARY} is not from the same run as {RANKING}")));
    }
    let gene = Gene::at(ranking, place, &run);
    let mut said = gene.statements(&run);
    let in_groups = run.groups.as_ref().map(|all| groups::of_gene(files, all, &gene.name)).transpose()?;
    said.extend(run.groups.iter().zip(&in_groups).filter_map(|(all, own)| groups::untested(all, own)));
    Ok(proto::Explanation {
        gene: gene.name.clone(),
        rank: gene.rank as u64,
        genes: run.genes as u64,
        score: gene.score,
        known: gene.known,
        called: gene.called,
        role: gene.role.clone().unwrap_or_default(),
        cautions: gene.cautions(),
        statements: statements(said),
        groups: in_groups.unwrap_or_default(),
        driver: Some(gene_message(gene)),
        ..Default::default()
    })
}

pub fn drivers_message(run: Summary, genes: Vec<Gene>) -> proto::Drivers {
    proto::Drivers {
        genes: genes.into_iter().map(gene_message).collect(),
        called: run.called as u64,
        known: run.known.map(|known| known as u64),
        fdr: run.rule.fdr,
        expected_false: run.expected_false,
        groups: run.groups.iter().flat_map(|all| &all.groups).map(group_message).collect(),
        pairs: run.pairs.iter().map(pair_message).collect(),
        headline: run.headline(),
        statements: statements(run.statements()),
        cohort: run.cohort.map(|cohort| proto::Cohort {
            patients: cohort.patients as u64,
            mutations: cohort.mutations as u64,
            detectable_known: cohort.detectable_known,
            detectable_new: cohort.detectable_new,
        }),
        atlas: run.atlas.map(atlas_message),
        atlas_cohorts_left_out: run.left_out,
    }
}

pub fn atlas_message(About { version, genes, known_drivers, sources, cohorts }: About) -> proto::Atlas {
    let source = |Source { name, files, licence, citation }| proto::AtlasSource { name, files, licence, citation };
    let cohort = |(name, patients)| proto::AtlasCohort { name, patients: patients as u64 };
    proto::Atlas {
        version,
        genes: genes as u64,
        known: known_drivers as u64,
        sources: sources.into_iter().map(source).collect(),
        cohorts: cohorts.into_iter().map(cohort).collect(),
    }
}

fn gene_message(gene: Gene) -> proto::DriverGene {
    let counts = gene.counts.as_ref();
    let (hotspot, hotspot_patients) = counts.and_then(|counts| counts.hotspot.clone()).unwrap_or_default();
    let effects = counts.iter().flat_map(|counts| &counts.effects).map(|own| proto::EffectCount {
        effect: own.effect.name().into(),
        observed: own.observed as u64,
        expected: own.expected,
    });
    proto::DriverGene {
        gene: gene.name,
        rank: gene.rank as u64,
        score: gene.score,
        known: gene.known,
        called: gene.called,
        patients: counts.map(|counts| counts.patients as u64),
        frequency: counts.map(|counts| counts.frequency),
        q: gene.q,
        prior: gene.prior,
        bayes_factor: gene.bayes_factor,
        role: gene.role.unwrap_or_default(),
        hotspot,
        hotspot_patients: hotspot_patients as u64,
        q_without_prior: gene.q_without_prior,
        excess: counts.and_then(|own| own.excess).map(|Excess { ratio, low, high }| proto::Excess { ratio, low, high }),
        effects: effects.collect(),
        p: gene.p,
        network_score: gene.network_score,
        other_cancers: gene.other_cancers,
        given: gene.given.into_iter().collect(),
    }
}

fn statements(all: Vec<Statement>) -> Vec<proto::Statement> {
    all.into_iter().map(|Statement { topic, text }| proto::Statement { topic: topic.into(), text }).collect()
}
