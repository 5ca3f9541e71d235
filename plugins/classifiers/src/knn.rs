//! The `knn` plugin, on smartcore's neighbour search.

use oncoprop_plugin::{Classifier, Description, Error, Host, Matrix, Predictions, Result, Settings, Training, json};
use serde::{Deserialize, Serialize};
use smartcore::algorithm::neighbour::linear_search::LinearKNNSearch;
use smartcore::metrics::distance::Distance;

use crate::guard::saved_by_serde;
use crate::scaler::{Scaler, Scaling};
use crate::{VERSION, search};

#[derive(Serialize, Deserialize)]
pub struct Knn {
    k: usize,
    by_distance: bool,
    scaler: Scaler,
    points: Vec<Point>,
    labels: Vec<bool>,
}

/// A row's scaled values, padded with zeros to whole groups, and its number if it is a training row.
#[derive(Serialize, Deserialize)]
struct Point(Vec<[f32; 8]>, u32);

impl Classifier for Knn {
    type Features = Matrix;

    fn describe() -> Description {
        Description::classifier("knn", VERSION, "The share of positives among the nearest training rows")
            .integer("k", 15, 1, 100_000, "The number of neighbours")
            .choice("weights", "uniform", &["uniform", "distance"], "Count neighbours equally, or by 1 / distance")
            .flag("scale", true, "Standardise each column from the training rows")
            .grid(&[("k", &[json!(5), json!(15), json!(45), json!(135)])])
    }

    fn fit(features: &Matrix, training: &Training, settings: &Settings, _: &Host) -> Result<Self> {
        let rows = features.take(&training.rows);
        let scaler = Scaler::learn(&rows, Scaling::standard_if(settings.flag("scale")?));
        Ok(Self {
            k: settings.integer("k")?,
            by_distance: settings.choice("weights")? == "distance",
            points: points(&rows, &scaler),
            scaler,
            labels: training.labels.clone(),
        })
    }

    fn search(
        features: &Matrix,
        training: &Training,
        grid: &[Settings],
        validation: &Matrix,
        host: &Host,
    ) -> Result<Vec<Vec<f64>>> {
        search::prefixes(grid, "k", |largest, ks| {
            Self::fit(features, training, largest, host)?.shares(validation, ks, host)
        })
    }

    fn predict(&self, features: &Matrix, host: &Host) -> Result<Predictions> {
        Ok(Predictions::from_probabilities(self.shares(features, &[self.k], host)?.remove(0)))
    }

    saved_by_serde!();
}

impl Knn {
    /// For each of `ks`, none above the model's own, each row's share of positive neighbours.
    fn shares(&self, features: &Matrix, ks: &[usize], host: &Host) -> Result<Vec<Vec<f64>>> {
        let queries: Vec<_> = points(features, &self.scaler).into_iter().map(|point| Point(point.0, 0)).collect();
        let index = LinearKNNSearch::new(self.points.iter().collect(), Squared).map_err(Error::failed)?;
        let mut columns = vec![Vec::new(); ks.len()];
        for query in &queries {
            host.check_cancelled()?;
            let mut nearest = index.find(&query, self.k.min(self.points.len())).map_err(Error::failed)?;
            nearest.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
            for (&k, column) in ks.iter().zip(&mut columns) {
                let mut weights = [0.0; 2];
                for &(row, squared, _) in nearest.iter().take(k) {
                    let weight = if self.by_distance { squared.max(1e-60).sqrt().recip() } else { 1.0 };
                    weights[usize::from(self.labels[row])] += weight;
                }
                column.push(weights[1] / (weights[0] + weights[1]));
            }
        }
        Ok(columns)
    }
}

fn points(rows: &Matrix, scaler: &Scaler) -> Vec<Point> {
    let blank = |row| Point(vec![[0.0; 8]; rows.width().div_ceil(8)], row);
    let mut points: Vec<_> = (0..rows.rows() as u32).map(blank).collect();
    for (j, column) in scaler.apply(rows).enumerate() {
        points.iter_mut().zip(column).for_each(|(point, x)| point.0[j / 8][j % 8] = x as f32);
    }
    points
}

/// The squared Euclidean distance, with ties broken by row so that fewer neighbours are always a prefix of more.
#[derive(Clone)]
struct Squared;

impl Distance<&Point> for Squared {
    fn distance(&self, a: &&Point, b: &&Point) -> f64 {
        let mut sums = [0.0; 8];
        for (a, b) in a.0.iter().zip(&b.0) {
            (0..8).for_each(|lane| sums[lane] += (a[lane] - b[lane]) * (a[lane] - b[lane]));
        }
        // Widening leaves the last 29 bits zero.
        f64::from_bits(f64::from(sums.iter().sum::<f32>()).to_bits() + u64::from(a.1) + u64::from(b.1))
    }
}
