//! The embedding in terms of tables: checks them, joins them, and names the result.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, Float64Array, RecordBatch, StringArray};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::DataType;

use super::Options;
use super::scores::Scores;
use crate::{Error, Graph};

/// `network` has `gene_a`, `gene_b` and perhaps `weight`; `scores` has `gene` and numeric columns.
pub fn embed_tables(
    network: RecordBatch,
    scores: &RecordBatch,
    p_value_columns: &[String],
    options: Options,
    cancelled: &(dyn Fn() -> bool + Sync),
) -> Result<RecordBatch, Error> {
    let genes = column(scores, "scores", "gene", &DataType::Utf8)?;
    let scores = Scores::new(scores, genes.as_string(), p_value_columns)?;
    let graph = scored_graph(network, &scores, &genes)?;
    let columns = super::embed(&graph, &scores.of(graph.genes()), options, cancelled)?;
    let features = options.column_names(&scores.names).into_iter().zip(columns.into_iter().map(nullable));
    let genes = ("gene".to_owned(), Arc::new(StringArray::from_iter_values(graph.genes())) as ArrayRef);
    RecordBatch::try_from_iter(std::iter::once(genes).chain(features)).map_err(|error| invalid("scores", error))
}

/// The edges between scored genes. It takes the table, so that its memory is free before the embedding starts.
fn scored_graph(network: RecordBatch, scores: &Scores, genes: &ArrayRef) -> Result<Graph, Error> {
    let mut edges = vec![];
    for (name, kind) in [("gene_a", DataType::Utf8), ("gene_b", DataType::Utf8), ("weight", DataType::Float64)] {
        if name != "weight" || network.column_by_name(name).is_some() {
            edges.push((name, column(&network, "network", name, &kind)?));
        }
    }
    let edges = RecordBatch::try_from_iter(edges).map_err(|error| invalid("network", error))?;
    let graph = Graph::from_table_where(&edges, |gene| scores.has(gene))?;
    if graph.is_empty() {
        let message = format!(
            "the scores and the network have no overlap: no edge joins two genes with a score. The scores name genes \
             such as {}, and the network such as {}. Use one kind of identifier in both, or resolve them with an HGNC \
             table (--symbols).",
            examples(genes),
            examples(edges.column(0)),
        );
        return Err(invalid("scores", message));
    }
    Ok(graph)
}

/// Other languages write large, view and dictionary strings and narrower numbers, so a column is cast.
pub fn column(table: &RecordBatch, table_name: &'static str, name: &str, kind: &DataType) -> Result<ArrayRef, Error> {
    let column = table
        .column_by_name(name)
        .ok_or_else(|| invalid(table_name, format!("`{table_name}` has no column `{name}`")))?;
    cast_with_options(column, kind, &CastOptions { safe: false, ..CastOptions::default() })
        .map_err(|error| invalid(table_name, format!("`{name}` of `{table_name}`: {error}")))
}

fn nullable(values: Vec<f64>) -> ArrayRef {
    Arc::new(if values.iter().fold(false, |has_gap, x| has_gap | x.is_nan()) {
        values.into_iter().map(|x| (!x.is_nan()).then_some(x)).collect()
    } else {
        Float64Array::from(values)
    })
}

fn examples(genes: &ArrayRef) -> String {
    let mut shown: Vec<&str> = genes.as_string::<i32>().iter().flatten().take(100).collect();
    shown.dedup();
    shown.truncate(3);
    shown.join(", ")
}

pub fn invalid(table: &'static str, problem: impl ToString) -> Error {
    Error::Table(table, problem.to_string())
}

#[cfg(test)]
mod tests {
    use arrow_array::types::Float64Type;
    use arrow_array::{Int32Array, LargeStringArray};

    use super::*;
    use crate::mopro::PathRule;

    fn run(genes: Vec<&str>, p: Vec<Option<f64>>) -> Result<RecordBatch, Error> {
        let texts = |genes: Vec<&str>| Arc::new(LargeStringArray::from(genes)) as ArrayRef;
        let weights = Arc::new(Int32Array::from(vec![2, 1])) as ArrayRef;
        let network = [("gene_a", texts(vec!["A", "B"])), ("gene_b", texts(vec!["B", "C"])), ("weight", weights)];
        let scores = [("gene", texts(genes)), ("p", Arc::new(Float64Array::from(p)) as _)];
        let options = Options { hops: 1, steps: 0, path: PathRule::Max };
        let [network, scores] =
            [network.to_vec(), scores.to_vec()].map(|columns| RecordBatch::try_from_iter(columns).unwrap());
        embed_tables(network, &scores, &["p".into()], options, &|| false)
    }

    #[test]
    fn other_languages_types_are_cast_and_untested_genes_dropped() {
        let features = run(vec!["C", "B", "A"], vec![None, Some(0.0), Some(0.01)]).unwrap();
        assert_eq!(features.column(0).as_string::<i32>(), &StringArray::from(vec!["A", "B"]));
        assert_eq!(features.column_by_name("mean_k1_t0").unwrap().as_primitive::<Float64Type>().values(), &[32.0, 4.0]);
    }

    #[test]
    fn bad_scores_are_named() {
        let message = |genes, p| run(genes, p).unwrap_err().to_string();
        assert_eq!(message(vec!["A", "B"], vec![Some(1.5), None]), "`p` holds 1.5, which is not a P-value");
        assert_eq!(message(vec!["A", "A"], vec![Some(0.5), None]), "the scores list A twice");
        assert!(
            message(vec!["X", "A"], vec![Some(0.5), Some(0.5)]).contains("such as X, A, and the network such as A, B")
        );
    }
}
