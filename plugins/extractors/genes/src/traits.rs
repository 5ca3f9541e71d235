//! What a gene is like whatever the tumours did to it: the facts that set its background of passenger mutations.
//!
//! Phosphosite counts and kinase domains are left out, since they mark the well-studied genes.

use std::collections::BTreeMap;

use oncoprop_genome::references;
use oncoprop_plugin::columns::{Input, Numbers};
use oncoprop_plugin::{Description, FEATURES, FeatureKind, Host, Result, Settings, Tables, table};

use crate::method::Method;
use crate::{proteins, sites};

const OWN: [&str; 6] = ["length", "span", "splice_sites", "gc", "cpg", "disorder"];
/// Each feature with its column in the covariates.
const COVARIATES: [(&str, &str); 6] = [
    ("expression", "expression_CCLE"),
    ("replication", "replication_time"),
    ("background", "noncoding_mutation_rate"),
    ("local_gc", "local_GC_content"),
    ("compartment", "HiC_compartment"),
    ("density", "local_gene_density"),
];

pub struct Traits;

impl Method for Traits {
    fn describe() -> Description {
        let summary = "The gene's length, make-up, expression and place in the genome";
        let description = Description::extractor("traits", crate::VERSION, summary)
            .input("site_counts", sites::SITE_COUNTS_HELP)
            .reference(references::site_counts())
            .optional_input("gene_covariates", "Expression, replication time and the like")
            .reference(references::gene_covariates())
            .optional_input("proteins", "Protein sequences with their disordered stretches")
            .reference(references::proteins());
        let names = OWN.into_iter().chain(COVARIATES.map(|(name, _)| name));
        names.fold(description, |description, name| description.feature(name, FeatureKind::Score))
    }

    fn run(inputs: &Tables, _: &Settings, _: u64, _: &Host) -> Result<Tables> {
        let (sites, proteins) = (sites::all(inputs)?, proteins::read(Input::find(inputs, "proteins"))?);
        let values = |input: Option<Input<'_>>, name: &str| -> Result<Vec<f64>> {
            let mut found = BTreeMap::new();
            if let Some(input) = input {
                let column: Numbers = input.optional(name)?;
                input.genes()?.for_each(|(row, gene)| _ = found.entry(gene).or_insert(column.get(row)));
            }
            Ok(sites.keys().map(|gene| found.get(gene).copied().flatten().unwrap_or(f64::NAN)).collect())
        };
        let [starts, ends] = ["cds_st", "cds_end"].map(|name| values(Input::find(inputs, "site_counts"), name));
        let spans = starts?.into_iter().zip(ends?).map(|(start, end)| (end - start).abs().ln_1p());
        // A base can change in three ways.
        let share_from = |first: usize| {
            let changes = |own: &oncoprop_genome::Sites| {
                [own.silent, own.missense, own.nonsense].map(|t| t[first..].iter().sum())
            };
            table::of_numbers(sites.values().map(|own| changes(own).iter().sum::<f64>() / (3.0 * own.bases)))
        };
        let disorder = |gene: &&str| {
            let flags = proteins.get(gene).map(proteins::Protein::disordered).transpose()?;
            Ok(flags.map(|flags| flags.iter().filter(|&&flag| flag).count() as f64 / flags.len() as f64))
        };
        let own = [
            table::of_numbers(sites.values().map(|own| own.bases.ln())),
            table::of_numbers(spans),
            table::of_numbers(sites.values().map(|own| own.splice.iter().sum::<f64>().ln_1p())),
            share_from(3),
            share_from(6),
            table::of_numbers(sites.keys().map(disorder).collect::<Result<Vec<_>>>()?),
        ];
        let mut columns = vec![("gene", table::of_texts(sites.keys()))];
        columns.extend(OWN.into_iter().zip(own));
        for (name, source) in COVARIATES {
            let ranks = oncoprop_stats::rank_shares(&values(Input::find(inputs, "gene_covariates"), source)?);
            columns.push((name, table::of_numbers(ranks)));
        }
        Ok(Tables::default().with(FEATURES, table::new(columns)?))
    }
}
