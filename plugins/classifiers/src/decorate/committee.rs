//! Fills a committee's seats.

use oncoprop_plugin::{Host, Matrix, Result};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

use super::vote::{Learner, Vote, mean};
use crate::scaler::Summary;
use crate::vector::add_scaled;

/// Artificial rows are drawn for several attempts at once, up to about this many, because asking a model about a few
/// dozen rows costs nearly as much as asking about hundreds.
const BATCH_ROWS: usize = 512;

pub struct Plan {
    pub size: usize,
    pub iterations: usize,
    pub artificial_rows: usize,
}

impl Plan {
    pub fn build(
        &self,
        learners: &[Learner],
        real: &Matrix,
        labels: &[bool],
        seed: u64,
        host: &Host,
    ) -> Result<Vec<Vote>> {
        let summaries: Vec<_> = real.columns().map(Summary::of).collect();
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let mut seats = vec![Vote::fit(learners, real, labels, host)?];
        // The sum of the seats' probabilities for each real row.
        let mut sums = seats[0].probabilities(real, host)?;
        let mut attempts_left = self.iterations - 1;

        while attempts_left > 0 && seats.len() < self.size {
            let attempts = (BATCH_ROWS / self.artificial_rows).clamp(1, attempts_left);
            attempts_left -= attempts;
            let batch = draw(&summaries, real, attempts * self.artificial_rows, &mut random)?;
            let mut opinions = mean(&seats, &batch, |seat| seat.probabilities(&batch, host))?;
            for attempt in 0..attempts {
                let part = attempt * self.artificial_rows..(attempt + 1) * self.artificial_rows;
                let contrary = opinions[part.clone()].iter().map(|&positive| random.random::<f64>() >= positive);
                let all_labels: Vec<_> = labels.iter().copied().chain(contrary).collect();
                let columns = real.columns().zip(batch.columns()).map(|(a, b)| [a, &b[part.clone()]].concat());
                let candidate = Vote::fit(learners, &Matrix::new(real.names(), columns.collect())?, &all_labels, host)?;

                let mut new_sums = candidate.probabilities(real, host)?;
                add_scaled(&mut new_sums, 1.0, &sums);
                if errors(&new_sums, seats.len() + 1, labels) > errors(&sums, seats.len(), labels) {
                    continue;
                }
                for (opinion, own) in opinions.iter_mut().zip(candidate.probabilities(&batch, host)?) {
                    *opinion += (own - *opinion) / (seats.len() + 1) as f64;
                }
                sums = new_sums;
                seats.push(candidate);
                if seats.len() == self.size {
                    break;
                }
            }
        }
        Ok(seats)
    }
}

/// Independent normal values with each real column's mean and sample standard deviation.
fn draw(summaries: &[Summary], real: &Matrix, rows: usize, random: &mut Pcg64Mcg) -> Result<Matrix> {
    let correction = (real.rows() as f64 / (real.rows() - 1).max(1) as f64).sqrt();
    let column = |summary: &Summary| -> Vec<f64> {
        (0..rows).map(|_| summary.mean + summary.sd * (correction * random.sample::<f64, _>(StandardNormal))).collect()
    };
    Matrix::new(real.names(), summaries.iter().map(column).collect())
}

/// A tie counts as a negative.
fn errors(sums: &[f64], seats: usize, labels: &[bool]) -> usize {
    sums.iter().zip(labels).filter(|&(&sum, &label)| (sum > seats as f64 / 2.0) != label).count()
}
