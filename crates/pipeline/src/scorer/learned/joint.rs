//! Several classifiers as one model: in each split, and over the splits that give the scores.

use oncoprop_protocol::stacking::{Blend, Member};
use oncoprop_protocol::{Split, scoring};
use oncoprop_recipe::{Combine, Recipe};
use rayon::prelude::*;

use super::fitting::Fitted;
use super::verdict::{Verdict, mean_by_gene, mean_by_row};
use crate::scorer::vote::{self, Ballot, Rule};

/// The joint prediction for one split's scored rows.
pub struct Vote {
    pub rule: Rule,
    pub probabilities: Vec<f64>,
    pub calls: Vec<bool>,
}

pub struct Joint {
    pub verdict: Verdict,
    /// For each split.
    pub votes: Vec<Vote>,
}

/// What joins the members.
pub struct Joiner<'a> {
    pub recipe: &'a Recipe,
    pub genes: usize,
    /// The share of the unlabeled genes that the splits draw, if the scores are to be calibrated for all genes.
    pub drawn: Option<f64>,
}

impl Joiner<'_> {
    /// With no members, all genes tie.
    pub fn join(&self, name: &str, splits: &[Split], members: &[&Fitted]) -> Joint {
        let vote = |(index, split)| self.vote(index, split, members);
        let votes: Vec<Vote> = splits.par_iter().enumerate().map(vote).collect();
        let counted = || scoring(splits).map(|index| (&splits[index], &votes[index]));
        let (scores, calls) = match self.recipe.combine {
            _ if members.is_empty() => (vec![0.0; self.genes], vec![false; self.genes]),
            Combine::Mean => {
                let each: Vec<Verdict> = members.iter().map(|model| Verdict::of(model, self.genes, splits)).collect();
                let calls = (0..self.genes).map(|row| each.iter().all(|own| own.calls[row])).collect();
                (vote::of_means(each.iter().map(|own| &own.scores[..])), calls)
            }
            Combine::Stack => {
                let scores = mean_by_gene(self.genes, counted().map(|(split, vote)| (split, &vote.probabilities[..])));
                let thresholds = counted().filter_map(|(split, vote)| Some((split, vote.rule.blend()?.threshold)));
                let thresholds = thresholds.flat_map(|(split, own)| split.scored.iter().map(move |&row| (row, own)));
                let thresholds = mean_by_row(self.genes, thresholds);
                let calls = scores.iter().zip(thresholds).map(|(&score, threshold)| score >= threshold).collect();
                (scores, calls)
            }
        };
        Joint { verdict: Verdict { name: name.into(), scores, calls }, votes }
    }

    fn vote(&self, index: usize, split: &Split, members: &[&Fitted]) -> Vote {
        let places = split.scored.len();
        if members.is_empty() {
            return Vote { rule: Rule::Mean, probabilities: vec![0.0; places], calls: vec![false; places] };
        }
        let rule = match self.recipe.combine {
            Combine::Mean => Rule::Mean,
            Combine::Stack => {
                let members = members.iter().map(|model| Member {
                    scores: &model.fits[index].trial.out_of_fold,
                    least_share: model.learner.least_share,
                });
                let drawn = self.drawn.unwrap_or(1.0);
                Rule::Stack(Blend::fit(&Vec::from_iter(members), &split.training.labels, drawn, self.recipe.call))
            }
        };
        let fits = members.iter().map(|model| &model.fits[index]);
        let ballots = fits.clone().map(|fit| Ballot { scores: &fit.scores, probabilities: &fit.probabilities });
        let probabilities = rule.probabilities(&Vec::from_iter(ballots));
        let is_called = |place: usize| match &rule {
            Rule::Mean => fits.clone().all(|fit| fit.calls[place]),
            Rule::Stack(blend) => probabilities[place] >= blend.threshold,
        };
        Vote { calls: (0..places).map(is_called).collect(), probabilities, rule }
    }
}
