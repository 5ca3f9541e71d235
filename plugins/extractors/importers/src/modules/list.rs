//! FLN and FLNP have no file format, so their result is a list of the called genes.

use oncoprop_inputs::{Source, Table};
use oncoprop_network_extractors::Linkage;
use oncoprop_plugin::{Description, FEATURES, Host, Result, Settings, Tables};

use super::Modules;
use crate::{Importer, files};

/// Name, summary and citation.
const METHODS: [[&str; 3]; 2] = [
    ["fln", "Reads FLN's top genes from a list", "Linghu et al., Genome Biology 10:R91, 2009"],
    ["flnp", "Reads the genes of FLNP's module from a list", "Liu et al., Scientific Reports 5:10204, 2015"],
];

/// The importer of this entry of [`METHODS`].
pub struct GeneList<const METHOD: usize>;

impl<const METHOD: usize> Importer for GeneList<METHOD> {
    fn describe() -> Description {
        let [method, summary, citation] = METHODS[METHOD];
        Linkage::describe(crate::description(method, summary, citation))
    }

    fn read(inputs: &Tables, settings: &Settings, host: &Host) -> Result<Tables> {
        let lists = super::read(inputs, "a list of genes", host, parse)?;
        let called = super::borrowed(&lists).concat();
        let features = Linkage::open(inputs, settings)?.features(METHODS[METHOD][0], &called, host)?;
        Ok(Tables::default().with(FEATURES, features))
    }
}

fn parse(source: &Source) -> oncoprop_inputs::Result<Option<Modules>> {
    let (mut table, mut genes) = (Table::open(source)?, Vec::new());
    if table.preview().next().is_some() {
        let column = files::gene_column(&table)?;
        while let Some(row) = table.next_row()? {
            // A table with a row for each module has all its genes in one cell.
            let names = row.get(column).split([',', ';']).map(str::trim);
            genes.extend(names.filter(|name| !name.is_empty()).map(String::from));
        }
    }
    Ok(Some(vec![genes]))
}
