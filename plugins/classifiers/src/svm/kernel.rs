//! The radial kernel: rows of it on demand, and weighted sums of it.

use oncoprop_plugin::{Host, Matrix, Result};
use serde::{Deserialize, Serialize};

use crate::scaler::Scaler;
use crate::vector::{Aligned, CHUNK, exp, vectorised};

/// The most that one fit keeps of kernel rows: for all training rows, and for a subset of them.
const CACHE_BYTES: usize = 112 << 20;
const SUBSET_CACHE_BYTES: usize = 32 << 20;
/// The points whose distances are summed together, in registers.
const TILE: usize = 64;

/// Scaled rows in tiles, each with one column after another. Zeros pad them to whole chunks.
struct Points {
    tiles: Vec<Aligned<f32, TILE>>,
    width: usize,
}

impl Points {
    fn zeros(count: usize, width: usize) -> Self {
        Self { tiles: vec![Aligned([0.0; TILE]); count.next_multiple_of(CHUNK) / TILE * width], width }
    }

    fn new(rows: &Matrix, scaler: &Scaler) -> Self {
        let mut points = Self::zeros(rows.rows(), rows.width());
        for (j, column) in scaler.apply(rows).enumerate() {
            column.into_iter().enumerate().for_each(|(row, x)| points.set(row, j, x as f32));
        }
        points
    }

    fn set(&mut self, row: usize, column: usize, x: f32) {
        self.tiles[row / TILE * self.width + column].0[row % TILE] = x;
    }

    fn chunks(&self) -> impl ExactSizeIterator<Item = &[Aligned<f32, TILE>]> {
        self.tiles.chunks(CHUNK / TILE * self.width)
    }

    fn point(&self, row: usize) -> impl Iterator<Item = f32> {
        self.tiles[row / TILE * self.width..][..self.width].iter().map(move |tile| tile.0[row % TILE])
    }
}

/// The kernel between `point` and each point of a chunk.
#[inline(always)]
fn evaluate(gamma: f32, point: &[f32], chunk: &[Aligned<f32, TILE>], out: &mut [f32; CHUNK]) {
    for (tile, out) in chunk.chunks_exact(point.len()).zip(out.as_chunks_mut::<TILE>().0) {
        let mut squares = [0.0; TILE];
        for (Aligned(column), x) in tile.iter().zip(point) {
            for i in 0..TILE {
                squares[i] += (column[i] - x) * (column[i] - x);
            }
        }
        *out = squares;
    }
    for value in out {
        *value = exp(-gamma * *value);
    }
}

/// The kernel matrix of the training rows. When the cache is full, the row unused for longest gives way.
pub struct KernelRows {
    points: Points,
    gamma: f32,
    /// For each training row, its place in `cache`.
    places: Vec<Option<usize>>,
    cache: Vec<Cached>,
    capacity: usize,
    clock: u64,
}

struct Cached {
    row: usize,
    last_used: u64,
    values: Vec<Aligned<f32>>,
}

impl KernelRows {
    pub fn new(rows: &Matrix, scaler: &Scaler, gamma: f32) -> Self {
        Self::within(CACHE_BYTES, Points::new(rows, scaler), gamma)
    }

    /// The kernel matrix of these rows alone.
    pub fn subset(&self, rows: &[usize]) -> Self {
        let mut points = Points::zeros(rows.len(), self.points.width);
        for (place, &row) in rows.iter().enumerate() {
            self.points.point(row).enumerate().for_each(|(column, x)| points.set(place, column, x));
        }
        Self::within(SUBSET_CACHE_BYTES, points, self.gamma)
    }

    fn within(bytes: usize, points: Points, gamma: f32) -> Self {
        let length = points.chunks().len() * CHUNK;
        let capacity = (bytes / (length * size_of::<f32>())).max(2);
        Self { points, gamma, places: vec![None; length], cache: Vec::new(), capacity, clock: 0 }
    }

    pub fn get<const N: usize>(&mut self, rows: [usize; N]) -> [&[Aligned<f32>]; N] {
        rows.map(|row| self.load(row)).map(|place| &self.cache[place].values[..])
    }

    fn load(&mut self, row: usize) -> usize {
        let place = self.places[row].unwrap_or_else(|| self.compute(row));
        self.clock += 1;
        self.cache[place].last_used = self.clock;
        place
    }

    fn compute(&mut self, row: usize) -> usize {
        let place = if self.cache.len() < self.capacity {
            self.cache.push(Cached {
                row,
                last_used: 0,
                values: vec![Aligned([0.0; CHUNK]); self.points.chunks().len()],
            });
            self.cache.len() - 1
        } else {
            (0..self.cache.len()).min_by_key(|&place| self.cache[place].last_used).unwrap_or(0)
        };
        let (cached, point) = (&mut self.cache[place], self.points.point(row).collect::<Vec<_>>());
        self.places[std::mem::replace(&mut cached.row, row)] = None;
        self.places[row] = Some(place);
        vectorised!(for (chunk, Aligned(out)) in self.points.chunks().zip(&mut cached.values) {
            evaluate(self.gamma, &point, chunk, out);
        });
        place
    }

    /// Keeps the rows whose multiplier is not zero.
    pub fn expansion(&self, multipliers: &[f64], intercept: f64) -> Expansion {
        let support = || (0..multipliers.len()).filter(|&row| multipliers[row] != 0.0);
        Expansion {
            gamma: self.gamma,
            vectors: support().flat_map(|row| self.points.point(row)).collect(),
            multipliers: support().map(|row| multipliers[row]).collect(),
            intercept,
        }
    }
}

/// An intercept plus a weighted sum of kernels around the support vectors.
#[derive(Serialize, Deserialize)]
pub struct Expansion {
    gamma: f32,
    vectors: Vec<f32>,
    multipliers: Vec<f64>,
    intercept: f64,
}

impl Expansion {
    pub fn scores(&self, features: &Matrix, scaler: &Scaler, host: &Host) -> Result<Vec<f64>> {
        let mut scores = Vec::new();
        for chunk in Points::new(features, scaler).chunks() {
            host.check_cancelled()?;
            let (mut sums, mut kernel) = ([self.intercept; CHUNK], [0.0; CHUNK]);
            vectorised!(for (vector, multiplier) in self.vectors.chunks(features.width()).zip(&self.multipliers) {
                evaluate(self.gamma, vector, chunk, &mut kernel);
                for i in 0..CHUNK {
                    sums[i] += multiplier * f64::from(kernel[i]);
                }
            });
            scores.extend(sums);
        }
        scores.truncate(features.rows());
        Ok(scores)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scaler::Scaling;

    #[test]
    fn a_full_cache_stays_full_and_right() {
        let rows = Matrix::unnamed(vec![(0..300).map(f64::from).collect()]).unwrap();
        let mut kernel = KernelRows::new(&rows, &Scaler::learn(&rows, Scaling::Centre), 1e-4);
        kernel.capacity = 2;
        for pair in [[0, 299], [299, 5], [0, 5], [7, 0], [299, 8]] {
            for (row, values) in pair.into_iter().zip(kernel.get(pair)) {
                let expected = (-1e-4 * (row as f32 - 280.0).powi(2)).exp();
                assert!((values[1].0[280 - CHUNK] - expected).abs() < 1e-6);
            }
        }
        assert_eq!(kernel.cache.len(), 2);
    }
}
