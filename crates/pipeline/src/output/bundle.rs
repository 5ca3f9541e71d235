//! Saves beside the models all that they need to compute their features for another cohort.

use oncoprop_inputs::{Symbol, Symbols};
use oncoprop_plugin::table::{self, of_texts};
use oncoprop_plugin::{Description, Error, RecordBatch, Result};
use oncoprop_protocol::scoring;
use oncoprop_report::folder::{BUNDLE, Folder, MODEL_INPUTS};

use super::Finished;
use crate::Given;
use crate::saved::{Bundle, SYMBOLS, p_values};

impl Finished<'_> {
    pub(super) fn put_bundle(&self, folder: &mut Folder) -> Result<()> {
        let Self { plan, learned: run, inputs, .. } = self;
        let (study, tables) = (&inputs.study, self.prior_tables()?);
        let plugin = |own: &Description| [own.name.clone(), own.version.clone()];
        let splits = &run.splits[scoring(&run.splits)];
        let bundle = Bundle {
            version: env!("CARGO_PKG_VERSION").into(),
            recipe_name: plan.recipe.name.clone(),
            recipe: plan.recipe.text()?,
            seed: plan.seed,
            members: run
                .voters()
                .map(|it| (it.learner.name.clone(), plugin(it.learner.plugin.description())))
                .collect(),
            steps: plan.methods.iter().map(|method| (method.step.name.clone(), plugin(method.description()))).collect(),
            skipped: self.extracted.skipped.iter().map(|(method, _)| method.step.name.clone()).collect(),
            given: Given::of(study).roles.iter().map(ToString::to_string).collect(),
            imported: inputs.imports.keys().cloned().collect(),
            inputs: tables.iter().map(|(name, _)| name.clone()).collect(),
            p_values: p_values(&self.extracted.shelf.found),
            genes: study.genes.clone(),
            known: run
                .genes()
                .iter()
                .zip(&run.known)
                .filter(|(_, known)| **known)
                .map(|(gene, _)| gene.clone())
                .collect(),
            split_seeds: splits.iter().map(|split| split.training.seed).collect(),
            repeats: splits.iter().any(|split| split.is_repeat),
        };
        folder.put(BUNDLE, serde_json::to_vec_pretty(&bundle).map_err(Error::failed)?)?;
        tables.iter().try_for_each(|(name, table)| folder.put_table(&format!("{MODEL_INPUTS}{name}.parquet"), table))
    }

    /// The networks in their order, the reference tables that a step read, and the symbols. None describes the cohort.
    fn prior_tables(&self) -> Result<Vec<(String, RecordBatch)>> {
        let study = &self.inputs.study;
        let networks = (1..).zip(&study.networks).map(|(place, network)| (format!("network_{place}"), network));
        let functional = study.functional_network.iter().map(|network| ("functional_network".to_owned(), network));
        let read = study.reference.iter().filter(|(name, _)| self.extracted.shelf.used.contains(*name));
        let tables = networks.chain(functional).chain(read.map(|(name, table)| (name.clone(), table)));
        let mut tables: Vec<_> = tables.map(|(name, table)| (name, table.clone())).collect();
        if let Some(symbols) = study.symbols().filter(|symbols| !symbols.is_empty()) {
            tables.push((SYMBOLS.into(), hgnc_table(symbols)?));
        }
        Ok(tables)
    }
}

/// In the layout of HGNC's complete set.
fn hgnc_table(symbols: &Symbols) -> Result<RecordBatch> {
    let genes: Vec<Symbol> = symbols.iter().collect();
    let column = |cell: for<'a> fn(&Symbol<'a>) -> &'a str| of_texts(genes.iter().map(cell));
    table::new([
        ("symbol", column(|gene| gene.approved)),
        ("prev_symbol", column(|gene| gene.previous)),
        ("alias_symbol", column(|gene| gene.aliases)),
        ("hgnc_id", column(|gene| gene.hgnc)),
        ("entrez_id", column(|gene| gene.entrez)),
        ("ensembl_gene_id", column(|gene| gene.ensembl)),
        ("uniprot_ids", column(|gene| gene.uniprot)),
        ("location", column(|gene| gene.location)),
        ("locus_group", column(|gene| if gene.is_protein_coding { "protein-coding gene" } else { "other" })),
    ])
}
