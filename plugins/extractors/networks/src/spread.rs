//! Sums over neighbours, with the weights scaled so that their unit does not matter.

use oncoprop_network::Graph;
use oncoprop_plugin::{Error, FEATURES, Result, Shared, Tables, table};

/// How many steps heat takes, halving at each.
const HEAT_STEPS: usize = 4;

pub struct Spread {
    pub graph: Shared<Graph>,
    /// Makes the heaviest edge weigh 1.
    pub unit: f64,
    /// Each gene's total weight.
    pub strengths: Vec<f64>,
}

impl Spread {
    pub fn open(inputs: &Tables) -> Result<Self> {
        let graph = crate::graph(inputs, "network")?;
        let unit = 1.0 / (0..graph.len()).flat_map(|gene| graph.weights(gene)).copied().fold(0.0, f64::max);
        if !unit.is_normal() {
            return Err(Error::bad_input("the network's weights are too small or too large to use; rescale them"));
        }
        let strength = |gene| graph.weights(gene).iter().map(|weight| weight * unit).sum::<f64>().max(1e-12);
        Ok(Self { strengths: (0..graph.len()).map(strength).collect(), graph, unit })
    }

    /// The weighted sum of the values of one gene's neighbours.
    pub fn sum<const N: usize>(&self, gene: usize, values: &[[f64; N]]) -> [f64; N] {
        let add = |sums: [f64; N], (from, weight): (usize, f64)| {
            let (values, weight) = (&values[from], weight * self.unit);
            std::array::from_fn(|i| sums[i] + weight * values[i])
        };
        self.graph.edges(gene).fold([0.0; N], add)
    }

    pub fn sums<const N: usize>(&self, values: &[[f64; N]]) -> Vec<[f64; N]> {
        (0..self.graph.len()).map(|gene| self.sum(gene, values)).collect()
    }

    pub fn means<const N: usize>(&self, values: &[[f64; N]]) -> Vec<[f64; N]> {
        (0..self.graph.len()).map(|gene| self.sum(gene, values).map(|sum| sum / self.strengths[gene])).collect()
    }

    /// What reaches each gene along short walks, with the hubs damped at both ends.
    pub fn heat(&self, start: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut now: Vec<[f64; 1]> = start.zip(&self.strengths).map(|(x, strength)| [x / strength.sqrt()]).collect();
        let mut total = vec![0.0; now.len()];
        for step in 1..=HEAT_STEPS {
            now = self.means(&now);
            total.iter_mut().zip(&now).for_each(|(total, [heat])| *total += heat / f64::from(1 << step));
        }
        total
            .iter()
            .zip(&self.strengths)
            .map(|(total, strength)| total * (strength / (strength + 1.0)).sqrt())
            .collect()
    }

    /// The table `features`, from each gene's row.
    pub fn features<const N: usize>(
        &self,
        names: [impl AsRef<str>; N],
        row: impl Fn(usize) -> [f64; N],
    ) -> Result<Tables> {
        let rows: Vec<[f64; N]> = (0..self.graph.len()).map(row).collect();
        let columns = (0..N).map(|i| (names[i].as_ref(), table::of_numbers(rows.iter().map(|row| row[i]))));
        let genes = ("gene", table::of_texts(self.graph.genes()));
        Ok(Tables::default().with(FEATURES, table::new([genes].into_iter().chain(columns))?))
    }
}
