//! An undirected weighted network in compressed rows.

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, RecordBatch};
use foldhash::{HashMap, HashMapExt};

use crate::Error;

/// Genes are numbered in the order of their names, ignoring case, and every gene has a neighbour.
#[derive(Debug, Clone)]
pub struct Graph {
    genes: Vec<String>,
    index: HashMap<String, u32>,
    starts: Vec<usize>,
    neighbours: Vec<u32>,
    weights: Vec<f64>,
}

/// Sorts genes by name so that the order does not depend on how a file spells their case.
pub fn gene_order(a: &str, b: &str) -> std::cmp::Ordering {
    let upper = |byte: u8| byte.to_ascii_uppercase();
    a.bytes().map(upper).cmp(b.bytes().map(upper)).then(a.cmp(b))
}

impl Graph {
    /// Reads the columns `gene_a`, `gene_b` and, if it is there, `weight`.
    pub fn from_table(table: &RecordBatch) -> Result<Self, Error> {
        Self::from_table_where(table, |_| true)
    }

    /// As [`Self::from_table`], for the edges whose genes both pass `keep`.
    pub fn from_table_where(table: &RecordBatch, keep: impl Fn(&str) -> bool) -> Result<Self, Error> {
        let genes = |name| {
            let column = table.column_by_name(name).and_then(|column| column.as_string_opt::<i32>());
            column.filter(|column| column.null_count() == 0).ok_or(Error::Column(name, "text"))
        };
        let (a, b) = (genes("gene_a")?, genes("gene_b")?);
        let weights = table.column_by_name("weight").map(|column| {
            let column = column.as_primitive_opt::<Float64Type>().filter(|column| column.null_count() == 0);
            column.ok_or(Error::Column("weight", "float64"))
        });
        let weights = weights.transpose()?;
        let edge = |row| (a.value(row), b.value(row), weights.map_or(1.0, |weights| weights.value(row)));
        Self::from_edges((0..table.num_rows()).map(edge), keep)
    }

    /// Drops self-loops and edges of weight 0. A pair that is listed twice keeps its highest weight.
    pub fn from_edges<'a>(
        edges: impl IntoIterator<Item = (&'a str, &'a str, f64)>,
        keep: impl Fn(&str) -> bool,
    ) -> Result<Self, Error> {
        let (mut ids, mut names, mut pairs) = (HashMap::new(), Vec::new(), Vec::new());
        let mut latest = [(None, None); 2];
        for (a, b, weight) in edges {
            if !(weight >= 0.0 && weight.is_finite()) {
                return Err(Error::Weight { a: a.into(), b: b.into(), weight });
            }
            let [a, b] = [(a, 0), (b, 1)].map(|(gene, side)| {
                // Edge lists are mostly sorted by one side, which then needs no look-up.
                let (name, id) = &mut latest[side];
                if name.replace(gene) != Some(gene) {
                    *id = *ids.entry(gene).or_insert_with(|| {
                        keep(gene).then(|| {
                            names.push(gene);
                            names.len() as u32 - 1
                        })
                    });
                }
                *id
            });
            if let Some((a, b)) = a.zip(b).filter(|(a, b)| a != b && weight > 0.0) {
                pairs.push((a, b, weight));
            }
        }
        Ok(Self::compress(&names, &pairs))
    }

    fn compress(names: &[&str], pairs: &[(u32, u32, f64)]) -> Self {
        let mut listed = vec![0; names.len()];
        for &(a, b, _) in pairs {
            listed[a as usize] += 1;
            listed[b as usize] += 1;
        }
        let mut order: Vec<usize> = (0..names.len()).filter(|&id| listed[id] > 0).collect();
        order.sort_unstable_by(|&a, &b| gene_order(names[a], names[b]));
        let (mut number, mut bounds) = (vec![0; names.len()], vec![0]);
        for (new, &id) in order.iter().enumerate() {
            number[id] = new;
            bounds.push(bounds[new] + listed[id]);
        }

        let (mut rows, mut ends) = (vec![(0, 0.0); 2 * pairs.len()], bounds.clone());
        for &(a, b, weight) in pairs {
            let (a, b) = (number[a as usize], number[b as usize]);
            for (from, to) in [(a, b), (b, a)] {
                rows[ends[from]] = (to as u32, weight);
                ends[from] += 1;
            }
        }
        let (mut starts, mut neighbours, mut weights) =
            (vec![0], Vec::with_capacity(rows.len()), Vec::with_capacity(rows.len()));
        for bounds in bounds.windows(2) {
            let row = &mut rows[bounds[0]..bounds[1]];
            row.sort_unstable_by_key(|&(to, _)| to);
            for copies in row.chunk_by(|a, b| a.0 == b.0) {
                neighbours.push(copies[0].0);
                weights.push(copies.iter().map(|copy| copy.1).fold(0.0, f64::max));
            }
            starts.push(neighbours.len());
        }
        let genes: Vec<String> = order.iter().map(|&id| names[id].into()).collect();
        Self { index: genes.iter().cloned().zip(0..).collect(), genes, starts, neighbours, weights }
    }

    pub fn len(&self) -> usize {
        self.genes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.genes.is_empty()
    }

    pub fn edge_count(&self) -> usize {
        self.neighbours.len() / 2
    }

    pub fn genes(&self) -> &[String] {
        &self.genes
    }

    pub fn find(&self, gene: &str) -> Option<usize> {
        self.index.get(gene).map(|&number| number as usize)
    }

    pub fn degree(&self, gene: usize) -> usize {
        self.starts[gene + 1] - self.starts[gene]
    }

    /// In rising order.
    pub fn neighbours(&self, gene: usize) -> &[u32] {
        &self.neighbours[self.starts[gene]..self.starts[gene + 1]]
    }

    /// The weights that go with [`Self::neighbours`].
    pub fn weights(&self, gene: usize) -> &[f64] {
        &self.weights[self.starts[gene]..self.starts[gene + 1]]
    }

    /// Each neighbour with the weight of its edge.
    pub fn edges(&self, gene: usize) -> impl Iterator<Item = (usize, f64)> {
        self.neighbours(gene).iter().map(|&to| to as usize).zip(self.weights(gene).iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_loops_and_stranded_genes_are_dropped() {
        let edges =
            [("c", "A", 0.2), ("A", "c", 0.7), ("D", "D", 1.0), ("B", "A", 0.5), ("E", "X", 1.0), ("F", "A", 0.0)];
        let graph = Graph::from_edges(edges, |gene| gene != "X").unwrap();
        assert_eq!(graph.genes(), ["A", "B", "c"]);
        assert_eq!(graph.edges(0).collect::<Vec<_>>(), [(1, 0.5), (2, 0.7)]);
        assert_eq!((graph.edge_count(), graph.find("c"), graph.find("E")), (2, Some(2), None));
    }

    #[test]
    fn a_weight_must_be_a_non_negative_number() {
        for weight in [f64::NAN, -0.1, f64::INFINITY] {
            assert!(matches!(Graph::from_edges([("A", "B", weight)], |_| true), Err(Error::Weight { .. })));
        }
    }
}
