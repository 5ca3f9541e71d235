//! The columns of the `scores` input.

use oncoprop_network::Graph;
use oncoprop_plugin::arrow_array::Float64Array;
use oncoprop_plugin::{Error, Result, Tables, table};

/// The genes that have a value in one column.
pub struct Scores<'a> {
    pub genes: Vec<&'a str>,
    pub values: Vec<f64>,
    pub are_p_values: bool,
}

impl Scores<'_> {
    /// Any other score becomes the share of the genes that score higher, ties counting half.
    pub fn p_values(&self) -> Vec<f64> {
        if self.are_p_values {
            return self.values.clone();
        }
        oncoprop_stats::rank_shares(&self.values).into_iter().map(|share| 1.0 - share).collect()
    }
}

/// The first column that suits the caller.
pub fn first<'a>(inputs: &'a Tables, suits: impl Fn(&Scores) -> bool) -> Result<Option<Scores<'a>>> {
    Ok(all(inputs)?.find(suits))
}

/// The numeric columns that have values.
pub fn all(inputs: &Tables) -> Result<impl Iterator<Item = Scores<'_>>> {
    let scores = inputs.get("scores")?;
    let genes = table::texts(scores, "gene").map_err(|error| error.within("scores"))?;
    let columns = scores.schema_ref().fields().iter().zip(scores.columns()).filter_map(move |(field, column)| {
        let column: &Float64Array = column.as_any().downcast_ref()?;
        let rows = genes.iter().zip(column).filter_map(|(gene, value)| gene.zip(value.filter(|x| x.is_finite())));
        let (genes, values) = rows.unzip();
        let are_p_values = field.metadata().get("kind").is_some_and(|kind| kind == "p_value");
        Some(Scores { genes, values, are_p_values })
    });
    Ok(columns.filter(|scores| !scores.values.is_empty()))
}

/// The values in the order of the network's genes, with 0 for a gene that has none.
pub fn spread(graph: &Graph, genes: &[&str], values: impl Iterator<Item = f64>) -> Result<Vec<f64>> {
    let found: Vec<_> = genes.iter().zip(values).filter_map(|(gene, value)| Some((graph.find(gene)?, value))).collect();
    if found.is_empty() {
        return Err(Error::not_applicable(
            "the network has none of the scored genes; check that both name genes the same way",
        ));
    }
    let mut spread = vec![0.0; graph.len()];
    found.into_iter().for_each(|(gene, value)| spread[gene] = value);
    Ok(spread)
}
