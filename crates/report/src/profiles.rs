//! `profiles.parquet`: what is worth knowing of each gene, besides its score and the reasons.

use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::{ArrayRef, Int64Array, StringArray};
use oncoprop_base::table::{self, of_counts, of_numbers};
use oncoprop_base::{RecordBatch, Result};

use crate::cautions;
use crate::mutations::{Gene, Mutations};
use crate::neighbours::Network;
use crate::ranking::Ranking;
use crate::reasons::Told;

/// The known neighbours that a profile names.
const NAMED: usize = 10;
pub const NAMES: &str = "best_known_neighbours";
/// What raised the gene's score and what lowered it, as sentences, from the strongest.
pub const RAISED: &str = "raised_by";
pub const LOWERED: &str = "lowered_by";

/// A column with a list of texts in each row.
pub fn of_lists(lists: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>) -> ArrayRef {
    let mut column = ListBuilder::new(StringBuilder::new());
    lists.into_iter().for_each(|list| column.append_value(list.into_iter().map(Some)));
    Arc::new(column.finish())
}

pub fn table(
    votes: &RecordBatch,
    ranking: &Ranking,
    network: Option<&Network>,
    mutations: Option<&Mutations>,
    least_q: &[Option<f64>],
    told: &[Told],
) -> Result<RecordBatch> {
    let (schema, places) = (votes.schema(), || 0..ranking.genes.len());
    let mut columns: Vec<(&str, ArrayRef)> =
        schema.fields().iter().map(|field| field.name().as_str()).zip(votes.columns().iter().cloned()).collect();
    if let Some(network) = network {
        let known = |place| network.neighbours(place, ranking, true);
        columns.extend([
            ("degree", of_counts(network.edges.iter().map(Vec::len))),
            ("known_neighbours", of_counts(places().map(|place| known(place).count()))),
            (NAMES, of_lists(places().map(|place| known(place).take(NAMED).map(|other| ranking.genes[other])))),
        ]);
    }
    if let Some(Mutations { genes, .. }) = mutations {
        let counts = |count: fn(&Gene) -> Option<usize>| -> ArrayRef {
            Arc::new(genes.iter().map(|gene| count(gene).map(|count| count as i64)).collect::<Int64Array>())
        };
        let hotspots: StringArray = genes.iter().map(|gene| gene.hotspot().map(|site| site.name())).collect();
        columns.extend([
            ("tumours", counts(|gene| Some(gene.tumours))),
            ("altering", counts(|gene| Some(gene.altering))),
            ("truncating", counts(|gene| Some(gene.truncating))),
            ("silent", counts(|gene| Some(gene.silent))),
            ("hotspot", Arc::new(hotspots)),
            ("hotspot_mutations", counts(|gene| gene.hotspot().map(|site| site.count))),
            ("residues", counts(|gene| gene.residues)),
            ("q", of_numbers(least_q.iter().copied())),
        ]);
    }
    let residues = |place: usize| mutations.map(|all| all.genes[place].residues.unwrap_or(all.genes[place].reach()));
    columns.push(("cautions", of_lists(places().map(|place| cautions::of(ranking.genes[place], residues(place))))));
    columns.push((RAISED, of_lists(told.iter().map(|own| &own.raised))));
    columns.push((LOWERED, of_lists(told.iter().map(|own| &own.lowered))));
    table::new(columns)
}
