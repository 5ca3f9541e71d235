//! Factorisations, by faer. Only this file instantiates its generic code, which is slow to compile.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::ldlt::factor::{LdltRegularization, cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::cholesky::ldlt::solve::solve_in_place;
use faer::{Mat, MatMut, Par};

/// Stands in for the pivot of a dependent column, and is so large that the column's unknown vanishes.
const HUGE_PIVOT: f64 = 1e200;

/// Solves symmetric positive semi-definite systems. The form is LDLᵀ, since faer's LLᵀ gives NaN past a zero pivot.
pub struct Cholesky {
    /// Of the matrix scaled to a diagonal of ones, so that one tolerance suits columns in any unit.
    /// None if the matrix was not finite.
    factor: Option<Mat<f64>>,
    scales: Vec<f64>,
    dependent: usize,
}

impl Cholesky {
    /// Takes the rows of the matrix's lower triangle. A column whose pivot is at most `tolerance` times its diagonal
    /// entry depends on the earlier ones, and its unknown is left at zero.
    pub fn new(lower: &[Vec<f64>], tolerance: f64) -> Self {
        let size = lower.len();
        let scale = |j: usize| if lower[j][j] > 0.0 { lower[j][j].sqrt().recip() } else { 0.0 };
        let scales: Vec<f64> = (0..size).map(scale).collect();
        let mut factor =
            Mat::from_fn(size, size, |i, j| if j <= i { lower[i][j] * scales[i] * scales[j] } else { 0.0 });
        let signs = vec![1; size];
        let regularization = LdltRegularization {
            dynamic_regularization_signs: Some(&signs),
            dynamic_regularization_delta: HUGE_PIVOT,
            // faer takes zero to mean that no pivot is replaced.
            dynamic_regularization_epsilon: tolerance.max(f64::MIN_POSITIVE),
        };
        let mut scratch = MemBuffer::new(cholesky_in_place_scratch::<f64>(size, Par::Seq, Default::default()));
        let stack = MemStack::new(&mut scratch);
        match cholesky_in_place(factor.as_mut(), regularization, Par::Seq, stack, Default::default()) {
            Ok(info) => Self { factor: Some(factor), scales, dependent: info.dynamic_regularization_count },
            Err(_) => Self { factor: None, scales, dependent: size },
        }
    }

    pub fn has_full_rank(&self) -> bool {
        self.dependent == 0
    }

    pub fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        let Some(factor) = &self.factor else { return vec![0.0; values.len()] };
        let scale = |values: &mut [f64]| values.iter_mut().zip(&self.scales).for_each(|(x, scale)| *x *= scale);
        scale(&mut values);
        let column = MatMut::from_column_major_slice_mut(&mut values, self.scales.len(), 1);
        solve_in_place(factor.as_ref(), factor.diagonal(), column, Par::Seq, MemStack::new(&mut []));
        scale(&mut values);
        values
    }
}

/// Makes the columns of a matrix, given row by row, orthonormal. Each keeps the direction that is left of it once the
/// earlier ones are taken out. The columns past the matrix's rank become zero.
pub fn orthonormalise(values: &mut [f64], width: usize) {
    let qr = Mat::from_fn(values.len() / width, width, |i, j| values[i * width + j]).qr();
    let (q, r) = (qr.compute_thin_Q(), qr.thin_R());
    let sign = |j: usize| (j < r.nrows() && r[(j, j)].abs() > 1e-10).then(|| r[(j, j)].signum());
    let signs: Vec<Option<f64>> = (0..width).map(sign).collect();
    for (i, row) in values.chunks_mut(width).enumerate() {
        row.iter_mut().enumerate().for_each(|(j, x)| *x = signs[j].map_or(0.0, |sign| sign * q[(i, j)]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_close(values: &[f64], expected: &[f64]) {
        assert!(values.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9), "{values:?} is not {expected:?}");
    }

    #[test]
    fn a_system_is_solved_at_any_size_and_a_repeated_column_is_left_out() {
        // Large enough for faer's blocked code too. The matrix is min(i, j) + 1, whose factor is all ones.
        for size in [3, 70, 300] {
            let lower: Vec<Vec<f64>> = (0..size).map(|i| (0..=i).map(|j| j as f64 + 1.0).collect()).collect();
            let last_column: Vec<f64> = (0..size).map(|i| i as f64 + 1.0).collect();
            let unit: Vec<f64> = (0..size).map(|i| f64::from(i == size - 1)).collect();
            let factor = Cholesky::new(&lower, 1e-12);
            assert!(factor.has_full_rank());
            assert_close(&factor.solve(last_column), &unit);

            // Now the second column repeats the first.
            let entry = |i: usize, j: usize| i.min(j).max(1) as f64;
            let lower: Vec<Vec<f64>> = (0..size).map(|i| (0..=i).map(|j| entry(i, j)).collect()).collect();
            let factor = Cholesky::new(&lower, 1e-12);
            assert!(!factor.has_full_rank());
            let expected: Vec<f64> = (0..size).map(|i| f64::from(i == 0 || i == size - 1)).collect();
            assert_close(&factor.solve((0..size).map(|i| entry(i, 1) + entry(i, size - 1)).collect()), &expected);
        }
    }

    #[test]
    fn a_zero_or_infinite_matrix_gives_no_step() {
        for diagonal in [0.0, f64::INFINITY, f64::NAN] {
            let factor = Cholesky::new(&[vec![diagonal]], 0.0);
            assert!(!factor.has_full_rank());
            assert_eq!(factor.solve(vec![1.0]), [0.0], "{diagonal}");
        }
    }

    #[test]
    fn columns_keep_their_directions_and_those_past_the_rank_vanish() {
        let mut wide = [3.0, 1.0, 5.0, -4.0, 2.0, 7.0];
        orthonormalise(&mut wide, 3);
        assert_close(&wide, &[0.6, 0.8, 0.0, -0.8, 0.6, 0.0]);
        let mut repeated = [1.0, 2.0, 2.0, 4.0, 2.0, 4.0];
        orthonormalise(&mut repeated, 2);
        assert_close(&repeated, &[1.0 / 3.0, 0.0, 2.0 / 3.0, 0.0, 2.0 / 3.0, 0.0]);
    }
}
