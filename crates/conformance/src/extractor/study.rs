//! A simulated study, read by the same input layer as a user's files.

use std::sync::LazyLock;

use oncoprop_inputs::{Options, Role, Source};
use oncoprop_plugin::{Error, Labels, RecordBatch, Result, Tables, table};
use oncoprop_selection::{Elsewhere, Gene, Protein, table as atlas};
use oncoprop_simulate::cohort;

const GENES: usize = 600;
const FOLDS: u64 = 5;

pub struct Study {
    /// By the names that extractors ask for.
    pub tables: Tables,
    pub genes: Vec<String>,
    drivers: Vec<bool>,
}

impl Study {
    pub fn get() -> Result<&'static Self> {
        static STUDY: LazyLock<Result<Study>> = LazyLock::new(Study::simulate);
        STUDY.as_ref().map_err(|error| error.clone().within("the inputs could not be simulated"))
    }

    /// Every gene, with the labels of one fold hidden.
    pub fn labels(&self, fold: u64) -> Labels {
        let rows = self.genes.iter().zip(&self.drivers).zip(0..);
        Labels::new(rows.map(|((gene, &label), row)| (gene.as_str(), (row % FOLDS != fold).then_some(label))))
    }

    fn simulate() -> Result<Self> {
        let oncoprop_simulate::Study { genes, drivers, files } = oncoprop_simulate::study(GENES, 1);
        let mut sources = Vec::new();
        for (name, text) in files.into_iter().chain(cohort::files(&genes, &drivers, 1)) {
            let source = Source::from_bytes(&name, enriched(&name, text));
            sources.extend(roles(&name).iter().map(|&role| (role, source.clone())));
        }
        for seed in [2, 3] {
            let scores = oncoprop_simulate::study(GENES, seed).files.into_iter().find(|(name, _)| name == "scores.tsv");
            sources
                .extend(scores.map(|(_, text)| (Role::Scores, Source::from_bytes(format!("scores_{seed}.tsv"), text))));
        }
        let study = oncoprop_inputs::Study::read(sources, &Options::default()).map_err(Error::failed)?;
        let mut tables = study.tables();
        tables.extend(study.scores.as_ref().map(significance).transpose()?.map(|table| ("significance".into(), table)));
        tables.extend(study.reference.get("proteins").map(atlas).transpose()?.map(|table| (atlas::NAME.into(), table)));
        Ok(Self { tables: Tables(tables.into_iter().collect()), genes, drivers })
    }
}

/// Adds what real inputs have and the demo's lack, so that every described feature can get a value.
fn enriched(file: &str, text: String) -> String {
    const DOMAIN: &str = "HRDLKPENILVDSDFGLARYTGYVATRWYRAPEI";
    let append = |header: &str, more: fn(usize, &str) -> String| {
        let line = |(row, line)| format!("{line}{}\n", if row == 0 { header.into() } else { more(row, line) });
        text.lines().enumerate().map(line).collect()
    };
    match file {
        "cohort.maf" => {
            append("\tcohort", |_, line| if line.contains("\tTUMOUR0") { "\tFIRST" } else { "\tSECOND" }.into())
        }
        "reference/gene_covariates.tsv" => {
            append("\tnoncoding_mutation_rate\tlocal_gene_density", |row, _| format!("\t{}\t{}", row % 17, row % 23))
        }
        // The sequence is the last column, so these become a family.
        "reference/proteins.tsv" => append("", |row, _| if row % 20 == 0 { DOMAIN } else { "" }.into()),
        _ => text,
    }
}

fn roles(file: &str) -> &'static [Role] {
    match file {
        "network.tsv" => &[Role::Network],
        "functional_network.tsv" => &[Role::FunctionalNetwork, Role::Network],
        "scores.tsv" => &[Role::Scores, Role::Features],
        "pathways.gmt" => &[Role::GeneSets],
        "cohort.maf" => &[Role::Mutations],
        _ if file.starts_with("reference/") => &[Role::Reference],
        _ => &[],
    }
}

/// Stands for the output of a frequency test, which a recipe wires to the input `significance`.
fn significance(scores: &RecordBatch) -> Result<RecordBatch> {
    let p = table::numbers(scores, scores.schema_ref().field(1).name())?.values();
    table::new([
        ("gene", scores.column(0).clone()),
        ("p", table::of_numbers(p.iter().copied())),
        ("q", table::of_numbers(oncoprop_stats::benjamini_hochberg(p))),
    ])
}

/// An atlas that has the proteins, and no other cohort.
fn atlas(proteins: &RecordBatch) -> Result<RecordBatch> {
    let rows = table::texts(proteins, "gene")?.iter().zip(table::texts(proteins, "sequence")?).zip(0..);
    let genes = rows.filter_map(|((name, sequence), place)| {
        let protein = Protein::of(sequence?.as_bytes())?;
        Some(Gene { name: name?, protein, place: Some(place), elsewhere: Elsewhere::default() })
    });
    atlas::write(&genes.collect::<Vec<_>>())
}
