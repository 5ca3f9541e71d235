//! Joins the voting classifiers' predictions: by their mean, or by stacking.

use oncoprop_protocol::stacking::{Blend, probability};

/// Some classifiers answer 0 or 1, which have no log odds.
const SUREST: f64 = 1e-4;

/// One voter's predictions for some genes. A gene that it may not score has NaN.
#[derive(Clone, Copy)]
pub struct Ballot<'a> {
    pub scores: &'a [f64],
    pub probabilities: &'a [f64],
}

impl<'a> From<&'a oncoprop_plugin::Predictions> for Ballot<'a> {
    fn from(own: &'a oncoprop_plugin::Predictions) -> Self {
        Self { scores: &own.scores, probabilities: &own.probabilities }
    }
}

pub enum Rule {
    /// Of the voters' probabilities.
    Mean,
    /// Of their scores.
    Stack(Blend),
}

impl Rule {
    /// The joint probability of each gene.
    pub fn probabilities(&self, ballots: &[Ballot]) -> Vec<f64> {
        let genes = 0..ballots.first().map_or(0, |ballot| ballot.probabilities.len());
        genes.map(|gene| self.probability(ballots, gene)).collect()
    }

    fn probability(&self, ballots: &[Ballot], gene: usize) -> f64 {
        match self {
            Self::Mean => mean(ballots.iter().map(|ballot| ballot.probabilities[gene])),
            Self::Stack(_) => probability(self.log_odds(ballots, gene)),
        }
    }

    pub fn log_odds(&self, ballots: &[Ballot], gene: usize) -> f64 {
        match self {
            Self::Stack(blend) => blend.log_odds(ballots.iter().map(|ballot| ballot.scores[gene])),
            Self::Mean => {
                let p = self.probability(ballots, gene).clamp(SUREST, 1.0 - SUREST);
                (p / (1.0 - p)).ln()
            }
        }
    }

    pub fn blend(&self) -> Option<&Blend> {
        if let Self::Stack(blend) = self { Some(blend) } else { None }
    }
}

/// The joint probabilities of voters that have each been averaged over their fits.
pub fn of_means<'a>(voters: impl IntoIterator<Item = &'a [f64]>) -> Vec<f64> {
    let ballots: Vec<_> = voters.into_iter().map(|means| Ballot { scores: means, probabilities: means }).collect();
    Rule::Mean.probabilities(&ballots)
}

/// Of the values that are not NaN.
pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.filter(|x| !x.is_nan()).fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
    sum / count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_takes_probabilities_and_the_stack_takes_scores() {
        let ballots = [
            Ballot { scores: &[1.0, 0.0], probabilities: &[0.5, f64::NAN] },
            Ballot { scores: &[-2.0, 4.0], probabilities: &[1.0, 1.0] },
        ];
        assert_eq!(Rule::Mean.probabilities(&ballots), [0.75, 1.0]);
        assert_eq!(Rule::Mean.log_odds(&ballots, 0), 3.0_f64.ln());
        assert!((Rule::Mean.log_odds(&ballots, 1) - 9999.0_f64.ln()).abs() < 1e-9);
        let stack = Rule::Stack(Blend { weights: vec![2.0, 0.5], offset: -1.0, ..Blend::default() });
        assert_eq!((stack.probabilities(&ballots)[0], stack.log_odds(&ballots, 1)), (0.5, 1.0));
    }
}
