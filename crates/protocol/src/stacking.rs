//! Stacking: a calibrated sum of several classifiers' scores, learned from their out-of-fold scores.
//!
//! A logistic regression on the standardised scores gives the weights, which cannot be negative.

use oncoprop_stats::mean_and_sd;

use crate::CallRule;
use crate::metrics::Curve;

/// Pulls the members' weights toward each other. Their scores are so alike that a few positives cannot tell them apart.
const SHRINKAGE: f64 = 20.0;
/// Keeps the weights finite when the classes do not overlap.
const RIDGE: f64 = 0.5;
const MOST_ROUNDS: usize = 50;
const SWEEPS: usize = 500;

pub struct Member<'a> {
    /// For each training row, the score of a model that did not see it.
    pub scores: &'a [f64],
    /// The share of the whole weight that it keeps whatever the data say.
    pub least_share: f64,
}

/// The log odds of a gene are `offset` plus the sum of the members' scores by their `weights`.
#[derive(Debug, Clone, Default)]
pub struct Blend {
    pub weights: Vec<f64>,
    pub offset: f64,
    /// The weights of the standardised scores, as shares of their sum.
    pub shares: Vec<f64>,
    /// Genes are called from this probability on.
    pub threshold: f64,
}

pub fn probability(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// A probability among all genes, as it is in a sample of all their positives and the share `drawn` of the others.
pub fn in_sample(probability: f64, drawn: f64) -> f64 {
    probability / (probability + drawn * (1.0 - probability))
}

impl Blend {
    /// The rows hold only the share `drawn` of the negatives that would go with their positives, which the offset undoes.
    pub fn fit(members: &[Member], labels: &[bool], drawn: f64, call: CallRule) -> Self {
        // A member that scores every gene alike gets no weight.
        let scales = members.iter().map(|member| mean_and_sd(member.scores));
        let scales: Vec<_> = scales.map(|(mean, sd)| (mean, if sd > 1e-9 { 1.0 / sd } else { 0.0 })).collect();
        // Each free weight goes partly to its member and partly to all by their least shares, so those always hold.
        let free = 1.0 - members.iter().map(|member| member.least_share).sum::<f64>();
        let design = |row: usize| {
            let standard = members.iter().zip(&scales).map(move |(m, (mean, scale))| (m.scores[row] - mean) * scale);
            let held: f64 = standard.clone().zip(members).map(|(z, member)| z * member.least_share).sum();
            [1.0].into_iter().chain(standard.map(|z| held + free * z)).collect()
        };
        let fitted = regress(&(0..labels.len()).map(design).collect::<Vec<_>>(), labels);
        let total: f64 = fitted[1..].iter().sum();
        let standard: Vec<f64> =
            fitted[1..].iter().zip(members).map(|(u, m)| free * u + m.least_share * total).collect();
        let weights: Vec<f64> = standard.iter().zip(&scales).map(|(weight, (_, scale))| weight * scale).collect();
        let offset = fitted[0] - weights.iter().zip(&scales).map(|(weight, (mean, _))| weight * mean).sum::<f64>();
        let shares = standard.iter().map(|weight| weight / total.max(f64::MIN_POSITIVE)).collect();

        let blend = Self { weights, offset: offset + drawn.ln(), shares, threshold: 0.0 };
        let threshold = match call {
            CallRule::Probability(level) => level,
            CallRule::Recall(recall) => {
                let own = |row: usize| probability(blend.log_odds(members.iter().map(|member| member.scores[row])));
                Curve::of((0..labels.len()).map(|row| (labels[row], own(row)))).at_recall(recall).0
            }
        };
        Self { threshold, ..blend }
    }

    pub fn log_odds(&self, scores: impl IntoIterator<Item = f64>) -> f64 {
        self.offset + self.weights.iter().zip(scores).map(|(weight, score)| weight * score).sum::<f64>()
    }
}

/// Penalised logistic regression in which every weight but the first, the intercept, is 0 or more.
fn regress(rows: &[Vec<f64>], labels: &[bool]) -> Vec<f64> {
    let width = rows.first().map_or(1, Vec::len);
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let cell = |i: usize, j: usize| match i.min(j) {
        0 => 0.0,
        _ => f64::from(i == j) * (SHRINKAGE + RIDGE) - SHRINKAGE / (width - 1) as f64,
    };
    let penalty: Vec<Vec<f64>> = (0..width).map(|i| (0..width).map(|j| cell(i, j)).collect()).collect();
    let loss = |weights: &[f64]| {
        let margins = rows.iter().zip(labels).map(|(row, &label)| dot(row, weights) * if label { -1.0 } else { 1.0 });
        let misfit: f64 = margins.map(|margin| margin.max(0.0) + (-margin.abs()).exp().ln_1p()).sum();
        misfit + penalty.iter().zip(weights).map(|(row, weight)| weight * dot(row, weights)).sum::<f64>() / 2.0
    };

    let mut weights = vec![0.0; width];
    for _ in 0..MOST_ROUNDS {
        let mut slope: Vec<f64> = penalty.iter().map(|row| dot(row, &weights)).collect();
        let mut curvature = penalty.clone();
        for (row, &label) in rows.iter().zip(labels) {
            let p = probability(dot(row, &weights));
            for i in 0..width {
                slope[i] += (p - f64::from(label)) * row[i];
                curvature[i].iter_mut().zip(row).for_each(|(sum, x)| *sum += p * (1.0 - p) * row[i] * x);
            }
        }
        // Newton's step within the bounds, one weight at a time.
        let mut step = vec![0.0; width];
        for i in (0..width).cycle().take(SWEEPS * width) {
            let best = step[i] - (slope[i] + dot(&curvature[i], &step)) / curvature[i][i].max(1e-12);
            step[i] = if i == 0 { best } else { best.max(-weights[i]) };
        }
        let (now, along) = (loss(&weights), |by: f64| weights.iter().zip(&step).map(|(w, s)| w + by * s).collect());
        let mut tries = (0..20).map(|halvings| -> Vec<f64> { along(0.5_f64.powi(halvings)) });
        let Some(better) = tries.find(|tried| loss(tried) < now - 1e-9) else { break };
        weights = better;
    }
    weights
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::sampling::{Stream, rng};

    /// Labels with log odds of 2a + b − 2, beside the scores 10a, b, noise and −a.
    fn simulated() -> (Vec<Vec<f64>>, Vec<bool>) {
        let (mut rng, mut scores, mut labels) = (rng(1, Stream::Splits), vec![Vec::new(); 4], Vec::new());
        for _ in 0..40_000 {
            let [a, b, noise]: [f64; 3] = std::array::from_fn(|_| rng.random_range(-2.0..2.0));
            labels.push(rng.random_bool(probability(2.0 * a + b - 2.0)));
            scores.iter_mut().zip([10.0 * a, b, noise, -a]).for_each(|(all, score)| all.push(score));
        }
        (scores, labels)
    }

    fn fit(scores: &[Vec<f64>], least: &[f64], labels: &[bool], call: CallRule) -> Blend {
        let members = scores.iter().zip(least).map(|(scores, &least_share)| Member { scores, least_share });
        Blend::fit(&members.collect::<Vec<_>>(), labels, 1.0, call)
    }

    #[test]
    fn the_true_weights_are_found_and_none_is_negative() {
        let (scores, labels) = simulated();
        let blend = fit(&scores[..3], &[0.0; 3], &labels, CallRule::Probability(0.5));
        for (found, truth) in [(blend.weights[0] * 10.0, 2.0), (blend.weights[1], 1.0), (blend.weights[2], 0.0)] {
            assert!((found - truth).abs() < 0.08 && (blend.offset + 2.0).abs() < 0.08, "{blend:?}");
        }
        assert_eq!(fit(&scores[1..], &[0.0; 3], &labels, CallRule::Probability(0.5)).weights[2], 0.0);
    }

    #[test]
    fn a_least_share_holds_and_the_blend_stays_calibrated() {
        let (scores, labels) = simulated();
        let blend = fit(&scores[..3], &[0.0, 0.0, 0.3], &labels, CallRule::Recall(0.25));
        assert!((blend.shares[2] - 0.3).abs() < 1e-9, "{blend:?}");
        let all: Vec<f64> =
            (0..labels.len()).map(|row| probability(blend.log_odds(scores.iter().map(|own| own[row])))).collect();
        let positives = labels.iter().filter(|&&label| label).count() as f64;
        let found = all.iter().zip(&labels).filter(|&(&p, &label)| label && p >= blend.threshold).count() as f64;
        assert!((all.iter().sum::<f64>() / positives - 1.0).abs() < 1e-4 && (found / positives - 0.25).abs() < 1e-3);
    }

    #[test]
    fn a_sample_of_the_negatives_gives_the_odds_of_the_whole() {
        let (scores, labels) = simulated();
        let kept: Vec<usize> = (0..labels.len()).filter(|&row| labels[row] || row % 4 == 0).collect();
        let sample = [0, 1].map(|member| Vec::from_iter(kept.iter().map(|&row| scores[member][row])));
        let members = sample.each_ref().map(|scores| Member { scores, least_share: 0.0 });
        let labels: Vec<bool> = kept.iter().map(|&row| labels[row]).collect();
        let [whole, own] = [0.25, 1.0].map(|drawn| Blend::fit(&members, &labels, drawn, CallRule::Probability(0.5)));
        assert!((whole.offset + 2.0).abs() < 0.1, "{whole:?}");
        assert!((in_sample(probability(whole.offset), 0.25) - probability(own.offset)).abs() < 1e-12);
    }

    #[test]
    fn constant_and_perfect_members_give_finite_weights() {
        let labels: Vec<bool> = (0..50).map(|row| row < 10).collect();
        let scores = [vec![3.0; 50], labels.iter().map(|&label| f64::from(label)).collect()];
        let blend = fit(&scores, &[0.0; 2], &labels, CallRule::Probability(0.5));
        assert!(blend.weights[0] == 0.0 && (0.0..9.0).contains(&blend.log_odds([3.0, 1.0])), "{blend:?}");
        let alone = fit(&scores[..1], &[0.0], &labels, CallRule::Probability(0.5));
        assert!((probability(alone.log_odds([3.0])) - 0.2).abs() < 1e-5);
    }
}
