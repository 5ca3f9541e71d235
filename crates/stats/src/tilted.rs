//! The count in one cell of a two-by-two table with fixed margins, at any odds ratio.

use crate::root;

/// No table of counts tells odds ratios apart whose logarithms are beyond this.
const WIDEST: f64 = 30.0;

/// Fisher's noncentral hypergeometric distribution, or that of a sum of such counts with one odds ratio.
pub struct Tilted {
    least: usize,
    /// For each count from `least`, the logarithm of its chance at an odds ratio of 1, up to a constant.
    logs: Vec<f64>,
}

impl Tilted {
    /// The marked items among `drawn` of `total`.
    pub fn hypergeometric(drawn: usize, marked: usize, total: usize) -> Self {
        let (least, most) = ((drawn + marked).saturating_sub(total), drawn.min(marked));
        let mut logs = vec![0.0];
        for count in least..most {
            logs.push(logs[count - least] + crate::hypergeometric_step(count, drawn, marked, total).ln());
        }
        Self { least, logs }
    }

    /// The sum of independent counts, each given as its chances from 0.
    pub fn sum(parts: impl IntoIterator<Item = Vec<f64>>) -> Self {
        let (mut least, mut all) = (0, vec![1.0]);
        for part in parts {
            let mut sums = vec![0.0; all.len() + part.len() - 1];
            for (count, chance) in part.into_iter().enumerate().filter(|it| it.1 > 0.0) {
                sums[count..].iter_mut().zip(&all).for_each(|(sum, before)| *sum += chance * before);
            }
            // Ends that are too unlikely for a number would only make the next sum longer.
            let first = sums.iter().position(|&chance| chance > 0.0).unwrap_or(0);
            let last = sums.iter().rposition(|&chance| chance > 0.0).unwrap_or(0);
            (least, all) = (least + first, sums[first..=last].to_vec());
        }
        Self { least, logs: all.into_iter().map(f64::ln).collect() }
    }

    fn expect(&self, log_odds: f64, value: impl Fn(usize) -> f64) -> f64 {
        let logs = || self.logs.iter().enumerate().map(|(place, log)| log + place as f64 * log_odds);
        let most = logs().fold(f64::NEG_INFINITY, f64::max);
        let weights = (self.least..).zip(logs().map(|log| (log - most).exp()));
        let (part, all) = weights.fold((0.0, 0.0), |sums, (count, own)| (sums.0 + own * value(count), sums.1 + own));
        part / all
    }

    pub fn mean(&self, log_odds: f64) -> f64 {
        self.expect(log_odds, |count| count as f64)
    }

    pub fn at_least(&self, count: usize, log_odds: f64) -> f64 {
        self.expect(log_odds, |own| f64::from(own >= count))
    }

    pub fn at_most(&self, count: usize, log_odds: f64) -> f64 {
        self.expect(log_odds, |own| f64::from(own <= count))
    }

    /// The log odds ratio that gives this mean.
    pub fn with_mean(&self, mean: f64) -> f64 {
        root(-WIDEST, WIDEST, |log_odds| self.mean(log_odds) - mean)
    }

    /// The exact 95 % interval of the log odds ratio. An end is infinite if the count could go no further that way.
    pub fn interval(&self, count: usize) -> [f64; 2] {
        let low = (count > self.least).then(|| root(-WIDEST, WIDEST, |log| self.at_least(count, log) - 0.025));
        let is_most = count + 1 >= self.least + self.logs.len();
        let high = (!is_most).then(|| root(-WIDEST, WIDEST, |log| 0.025 - self.at_most(count, log)));
        [low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hypergeometric;

    #[test]
    fn the_tea_tasting_table_gives_its_exact_test_and_interval() {
        // The chances of 0 to 4 right cups are as 1, 16, 36, 16 and 1, each times a power of the odds ratio.
        let at = |odds: f64| [1.0, 16.0 * odds, 36.0 * odds.powi(2), 16.0 * odds.powi(3), odds.powi(4)];
        let share =
            |odds: f64, cups: &[usize]| cups.iter().map(|&n| at(odds)[n]).sum::<f64>() / at(odds).iter().sum::<f64>();
        let cups = Tilted::hypergeometric(4, 4, 8);
        assert!((cups.at_least(3, 0.0) - 17.0 / 70.0).abs() < 1e-12);
        assert!((cups.at_most(1, 2.5_f64.ln()) - share(2.5, &[0, 1])).abs() < 1e-12);
        let [low, high] = cups.interval(3).map(f64::exp);
        assert!((share(low, &[3, 4]) - 0.025).abs() < 1e-6 && (share(high, &[0, 1, 2, 3]) - 0.025).abs() < 1e-6);
        assert_eq!([cups.interval(0)[0], cups.interval(4)[1]], [f64::NEG_INFINITY, f64::INFINITY]);
    }

    #[test]
    fn a_sum_of_tables_with_one_drawn_item_each_is_binomial() {
        let sum = Tilted::sum((0..20).map(|_| hypergeometric(1, 1, 4)).chain([hypergeometric(3, 3, 3)]));
        assert!((sum.at_least(3 + 9, 0.0) - crate::binomial_tail(9, 20, 0.25)).abs() < 1e-12);
        assert!((sum.with_mean(3.0 + 10.0) - 3.0_f64.ln()).abs() < 1e-4);
    }
}
