//! The number of protein-altering mutations in each gene: the baseline that a method has to beat.

use std::cmp::Reverse;

use oncoprop_genome::{Mutation, by_patient};
use oncoprop_plugin::{Description, FEATURES, FeatureKind, Host, Result, Settings, Tables, table};

use crate::method::{Method, describe};
use crate::mutations;

pub struct MutationCount;

impl Method for MutationCount {
    fn describe() -> Description {
        describe("mutation-count", "The number of the gene's protein-altering mutations")
            .feature("count", FeatureKind::Score)
    }

    fn run(inputs: &Tables, _: &Settings, _: u64, _: &Host) -> Result<Tables> {
        let cohort = mutations::read(inputs)?;
        let altering = |mutations: &[Mutation]| mutations.iter().filter(|mutation| mutation.effect.alters()).count();
        let patients = |mutations| by_patient(mutations).filter(|own| altering(own) > 0).count();
        let mut rows: Vec<_> = cohort.by_gene().map(|(gene, all)| (gene, altering(all), patients(all))).collect();
        rows.sort_by_key(|&(_, count, _)| Reverse(count));
        let features = table::new([
            ("gene", table::of_texts(rows.iter().map(|&(gene, ..)| gene))),
            ("count", table::of_numbers(rows.iter().map(|&(_, count, _)| count as f64))),
            ("patients", table::of_counts(rows.iter().map(|&(.., patients)| patients))),
        ])?;
        Ok(Tables::default().with(FEATURES, features))
    }
}
