//! From prior odds and Bayes factors to calls at a stated false discovery rate.

use oncoprop_stats::P_FLOOR;

use crate::{log_sum, probability};

/// No prior odds are above its inverse, so no gene is likelier than not to drive unless its Bayes factor is above this.
pub const LEAST_FACTOR: f64 = 3.0;
/// A called gene's probability is above this, whatever the rate. Sure genes would otherwise carry doubtful ones along.
pub const LEAST_SCORE: f64 = 0.5;

/// No model is surer than this. The Bayes factor still tells such genes apart.
const MOST_SCORE: f64 = 0.9999;

/// The odds that any gene has beside what is known of it, so that a new driver can be found.
const FLOOR: f64 = 3e-4;
/// How far cohorts differ in their numbers of drivers: standard deviations of the log, downwards and upwards.
const KNOWN_SPREAD: [f64; 2] = [0.7, 0.3];
const FLOOR_SPREAD: [f64; 2] = [0.8, 0.5];
/// Without a prior, the floor must hold all the drivers.
const FLAT: f64 = 1e-3;
const FLAT_SPREAD: [f64; 2] = [1.2, 0.7];

fn capped(odds: f64) -> f64 {
    odds.min(1.0 / LEAST_FACTOR)
}

/// What the cohort says of each gene.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub log_factors: &'a [f64],
    /// The sure genes are ranked by these. Among them the factor says more of how a gene drives than of how much: one
    /// hotspot in every patient is less surprising than truncations all along a gene. May be empty.
    pub frequencies: &'a [f64],
}

/// Each list but `order` is in the order of the genes as they were given.
#[derive(Debug, Clone)]
pub struct Calls {
    /// The genes, best first.
    pub order: Vec<usize>,
    /// The probability of being a driver.
    pub score: Vec<f64>,
    /// The highest expected share of false calls in any list that ends with this gene or above it, or its own chance of
    /// being false if that is a half or more.
    pub q: Vec<f64>,
    pub called: Vec<bool>,
    /// The expected number of false calls.
    pub expected_false: f64,
    /// How many drivers the cohort has against a usual one, among the genes that the prior favours and among all.
    pub scales: [f64; 2],
    floor: f64,
    fdr: f64,
}

impl Calls {
    /// `odds` are what is known of each gene, without the floor.
    pub fn with_prior(odds: &[f64], evidence: Evidence, fdr: f64) -> Self {
        Self::new(odds, FLOOR, FLOOR_SPREAD, evidence, fdr)
    }

    pub fn without_prior(evidence: Evidence, fdr: f64) -> Self {
        Self::new(&vec![0.0; evidence.log_factors.len()], FLAT, FLAT_SPREAD, evidence, fdr)
    }

    /// The prior probability of a gene with these odds, before any scaling to this cohort.
    pub fn prior(&self, odds: f64) -> f64 {
        probability(capped(odds + self.floor).ln())
    }

    /// The log Bayes factor from which one more gene with these odds would be called.
    pub fn least_log_factor(&self, odds: f64) -> f64 {
        let calls = self.called.iter().filter(|&&called| called).count() as f64;
        let allowed = (self.fdr * (calls + 1.0) - self.expected_false).min(1.0 - LEAST_SCORE);
        ((1.0 - allowed) / allowed).ln() - self.log_prior(odds)
    }

    fn log_prior(&self, odds: f64) -> f64 {
        capped(capped(odds) * self.scales[0] + self.floor * self.scales[1]).ln()
    }

    fn new(odds: &[f64], floor: f64, spread: [f64; 2], evidence: Evidence, fdr: f64) -> Self {
        let Evidence { log_factors, frequencies } = evidence;
        let count = log_factors.len();
        let mut calls = Self {
            order: (0..count).collect(),
            score: Vec::new(),
            q: vec![1.0; count],
            called: vec![false; count],
            expected_false: 0.0,
            scales: scales(odds, floor, [KNOWN_SPREAD, spread], log_factors),
            floor,
            fdr,
        };
        let log_odds: Vec<f64> = odds.iter().zip(log_factors).map(|(&odds, log)| log + calls.log_prior(odds)).collect();
        calls.score = log_odds.iter().map(|&log| probability(log).min(MOST_SCORE)).collect();
        let frequency =
            |gene: usize| frequencies.get(gene).filter(|_| calls.score[gene] == MOST_SCORE).map_or(0.0, |it| *it);
        let compare =
            |a: usize, b: usize| frequency(b).total_cmp(&frequency(a)).then(log_odds[b].total_cmp(&log_odds[a]));
        calls.order.sort_by(|&a, &b| compare(a, b));
        let (mut false_calls, mut above, mut q) = (0.0, 0.0, 0.0_f64);
        // Equal genes are called together or not at all.
        for tied in calls.order.chunk_by(|&a, &b| compare(a, b).is_eq()) {
            let (local, is_likely) = (probability(-log_odds[tied[0]]), calls.score[tied[0]] > LEAST_SCORE);
            false_calls += local * tied.len() as f64;
            above += tied.len() as f64;
            q = q.max(if is_likely { false_calls / above } else { local });
            tied.iter().for_each(|&gene| (calls.q[gene], calls.called[gene]) = (q, is_likely && q <= fdr));
            if is_likely && q <= fdr {
                calls.expected_false = false_calls;
            }
        }
        calls
    }
}

/// The likeliest scales of the two parts of the prior. Where the famous genes show nothing, their fame counts for less.
fn scales(odds: &[f64], floor: f64, spreads: [[f64; 2]; 2], log_factors: &[f64]) -> [f64; 2] {
    let factors: Vec<f64> = log_factors.iter().map(|log| log.min(100.0).exp()).collect();
    let mut logs = [0.0_f64; 2];
    for _ in 0..40 {
        let (scales, mut slopes, mut curvatures) = (logs.map(f64::exp), [0.0; 2], [0.0; 2]);
        for (&odds, factor) in odds.iter().zip(&factors) {
            let parts = [capped(odds) * scales[0], floor * scales[1]];
            let sum = parts[0] + parts[1];
            let (before, after) = (1.0 / (1.0 + sum), factor / (1.0 + sum * factor));
            for part in 0..2 {
                slopes[part] += parts[part] * (after - before);
                curvatures[part] += parts[part] * before.max(after);
            }
        }
        let steps = [0, 1].map(|part| {
            let precision = spreads[part][usize::from(logs[part] > 0.0)].powi(-2);
            (slopes[part] - precision * logs[part]) / (curvatures[part] + precision)
        });
        logs = [logs[0] + steps[0], logs[1] + steps[1]];
        if steps.iter().all(|step| step.abs() < 1e-3) {
            break;
        }
    }
    logs.map(f64::exp)
}

/// The log Bayes factor of another tool's P-value. A driver's is taken to follow one of four beta distributions.
pub fn log_factor_of_p(p: f64) -> f64 {
    const STRENGTHS: [(f64, f64); 4] = [(0.4, 0.35), (0.2, 0.3), (0.1, 0.2), (0.03, 0.15)];
    // A tool that writes 0 has still put the gene above those with any other value.
    let log_p = p.clamp(P_FLOOR.powi(18), 1.0).ln();
    STRENGTHS
        .map(|(shape, share)| (share * shape).ln() + (shape - 1.0) * log_p)
        .into_iter()
        .fold(f64::NEG_INFINITY, log_sum)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(log_factors: &[f64]) -> Evidence<'_> {
        Evidence { log_factors, frequencies: &[] }
    }

    #[test]
    fn no_prior_calls_a_gene_without_evidence() {
        let (mut odds, mut logs) = (vec![1e6; 300], vec![50.0; 300]);
        (odds[0], logs[0], logs[1], logs[2]) = (0.0, 2.0, 2.99_f64.ln(), 3.01_f64.ln());
        let calls = Calls::with_prior(&odds, of(&logs), 0.1);
        assert_eq!(calls.called[..4], [false, false, true, true]);
        assert!(calls.order.windows(2).all(|pair| calls.q[pair[0]] <= calls.q[pair[1]]));
    }

    #[test]
    fn q_is_the_mean_chance_of_being_false_and_ties_stay_together() {
        let logs: Vec<f64> = [30.0, 8.0, 8.0, 8.0].into_iter().chain([-3.0; 2000]).collect();
        let calls = Calls::without_prior(of(&logs), 0.1);
        let local = 1.0 - calls.score[1];
        assert!(local < 0.5 && calls.q[1..4].iter().all(|q| (q - 0.75 * local).abs() < 1e-6));
        assert_eq!(calls.called[..5], [true, false, false, false, false]);
        assert!((Calls::without_prior(of(&logs), 0.4).expected_false - 3.0 * local).abs() < 1e-6);
    }

    #[test]
    fn sure_genes_come_by_their_frequency_and_no_q_falls() {
        let logs: Vec<f64> = [90.0, 20.0, 40.0, 9.0].into_iter().chain([-3.0; 2000]).collect();
        let before = Calls::without_prior(of(&logs), 0.1);
        let after = Calls::without_prior(Evidence { frequencies: &[0.1, 0.3, 0.4, 0.9], ..of(&logs) }, 0.1);
        assert_eq!((&before.order[..4], &after.order[..4]), (&[0, 2, 1, 3][..], &[2, 1, 0, 3][..]));
        assert!(after.order.is_sorted_by_key(|&gene| (-after.score[gene], after.q[gene])));
        assert!(after.called == before.called && (after.q[1] / before.q[1] - 1.5).abs() < 1e-6);
    }

    #[test]
    fn one_more_gene_is_called_from_the_least_factor_up() {
        for fdr in [0.001, 0.1] {
            let mut logs: Vec<f64> = [60.0; 30].into_iter().chain([-3.0; 20_000]).collect();
            let least = Calls::without_prior(of(&logs), fdr).least_log_factor(0.0);
            for (change, is_called) in [(-0.2, false), (0.2, true)] {
                logs[30] = least + change;
                assert_eq!(Calls::without_prior(of(&logs), fdr).called[30], is_called);
            }
        }
    }

    #[test]
    fn the_scale_is_the_share_of_drivers_where_each_gene_is_certain() {
        let logs: Vec<f64> = (0..100_000).map(|gene| if gene % 50 == 0 { 60.0 } else { -60.0 }).collect();
        assert!((Calls::without_prior(of(&logs), 0.1).scales[1] * FLAT - 1.0 / 49.0).abs() < 2e-4);
    }

    #[test]
    fn a_uniform_p_value_has_a_mean_factor_of_one() {
        let step = 0.01;
        let at = |i: i32| (-step * (f64::from(i) + 0.5)).exp();
        let mean: f64 = (0..60_000).map(|i| (log_factor_of_p(at(i)) + at(i).ln()).exp() * step).sum();
        assert!((mean - 1.0).abs() < 1e-4, "{mean}");
    }
}
