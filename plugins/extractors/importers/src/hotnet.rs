//! Hierarchical HotNet's clusters: one on each line, single genes included.

use std::cmp::Reverse;
use std::collections::HashSet;

use oncoprop_inputs::{Row, Source, Table};
use oncoprop_plugin::{Description, FEATURES, FeatureKind, Host, Result, Settings, Tables, table};

use crate::modules::{self, Modules};
use crate::{Importer, files};

const WANTED: &str = "the clusters file that process_hierarchies.py writes";

pub struct HotNet;

impl Importer for HotNet {
    fn describe() -> Description {
        crate::description(
            "hotnet",
            "Reads Hierarchical HotNet's clusters",
            "Reyna, Leiserson and Raphael, Bioinformatics 34:i972, 2018",
        )
        .feature("cluster_size", FeatureKind::Score)
    }

    fn read(inputs: &Tables, _: &Settings, host: &Host) -> Result<Tables> {
        let mut clusters = modules::read(inputs, WANTED, host, parse)?;
        // A gene that is in several files keeps its largest cluster.
        clusters.sort_by_key(|genes| Reverse(genes.len()));
        let mut seen = HashSet::new();
        let rows =
            clusters.iter().zip(1..).flat_map(|(genes, number)| genes.iter().map(move |g| (g, number, genes.len())));
        let rows: Vec<_> = rows.filter(|&(gene, ..)| seen.insert(gene)).collect();
        if rows.iter().all(|&(.., size)| size == 1) {
            host.warn("hotnet: no cluster has more than one gene, so no gene is called");
        }
        let features = table::new([
            ("gene", table::of_texts(rows.iter().map(|&(gene, ..)| gene))),
            ("cluster_size", table::of_numbers(rows.iter().map(|&(.., size)| size as f64))),
            ("called", table::of_flags(rows.iter().map(|&(.., size)| size > 1))),
            ("cluster", table::of_counts(rows.iter().map(|&(_, number, _)| number))),
        ])?;
        Ok(Tables::default().with(FEATURES, features))
    }
}

fn parse(source: &Source) -> oncoprop_inputs::Result<Option<Modules>> {
    let mut table = Table::open_without_header(source, None)?;
    let is_edge = |row: Row| row.width() == 3 && (0..3).all(|column| files::is_number(&row, column));
    let is_index = |row: Row| row.width() == 2 && files::is_number(&row, 0) && !files::is_number(&row, 1);
    if table.preview().all(is_edge) || table.preview().all(is_index) {
        return Ok(None);
    }
    let (mut clusters, mut seen) = (Vec::new(), HashSet::new());
    while let Some(row) = table.next_row()? {
        let mut genes = Vec::new();
        for (column, gene) in row.cells().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            // A whole number may be an Entrez identifier.
            if files::is_number(&row, column) && files::whole_number(&row, column).is_none() {
                return Err(row.error(format!("`{gene}` is a number, not a gene"), format!("Give {WANTED}")));
            } else if !seen.insert(gene.to_owned()) {
                return Err(
                    row.error(format!("`{gene}` comes twice, and clusters do not overlap"), format!("Give {WANTED}"))
                );
            }
            genes.push(gene.to_owned());
        }
        clusters.push(genes);
    }
    Ok(Some(clusters))
}
