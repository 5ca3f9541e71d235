//! What each model says of the genes that were held out from it.

use oncoprop_protocol::metrics::Curve;
use oncoprop_protocol::stacking::in_sample;
use rayon::prelude::*;

use crate::Learned;
use crate::scorer::learned::{Verdict, Vote};

/// One prediction for one held-out gene.
pub struct Held {
    pub round: usize,
    pub row: usize,
    pub known: bool,
    pub score: f64,
    pub called: bool,
}

pub struct Holdout {
    /// As in `metrics.tsv`.
    pub name: String,
    pub held: Vec<Held>,
    /// For each round.
    pub curves: Vec<Curve>,
}

pub struct Holdouts {
    /// Each fitted model. The voters together come first, if they are the main model. The second is the ranking's model
    /// without the user's data, if it has any.
    pub models: Vec<Holdout>,
    /// Each baseline's column as it is, if the recipe has no classifier for them.
    pub unfitted: Vec<Holdout>,
}

impl Holdout {
    /// On the hold-out rows of the first `splits`, with a score and a call for each split and place in it.
    fn new(run: &Learned, name: &str, splits: usize, predict: impl Fn(usize, usize) -> (f64, bool)) -> Self {
        let mut held = Vec::new();
        for (index, split) in run.splits[..splits].iter().enumerate() {
            held.extend(split.holdout_rows().iter().enumerate().map(|(place, &row)| {
                let ((score, called), row) = (predict(index, place), row as usize);
                Held { round: split.round, row, known: run.known[row], score, called }
            }));
        }
        let curves = rounds(&held).map(|round| Curve::of(round.iter().map(|held| (held.known, held.score)))).collect();
        Self { name: name.into(), held, curves }
    }

    /// Hold-out rows have fewer negatives than all genes do, and the probabilities are given for that mix.
    fn of_votes(run: &Learned, name: &str, votes: &[Vote]) -> Self {
        Self::new(run, name, votes.len(), |split, place| {
            let probability = votes[split].probabilities[place];
            (run.drawn.map_or(probability, |drawn| in_sample(probability, drawn)), votes[split].calls[place])
        })
    }

    /// Each round's predictions, with their curve.
    pub fn rounds(&self) -> impl Iterator<Item = (&[Held], &Curve)> {
        rounds(&self.held).zip(&self.curves)
    }

    /// What a fitted model says of all genes.
    pub fn verdict<'a>(&self, run: &'a Learned) -> &'a Verdict {
        let without_data = run.verdicts.without_data.iter().map(|joint| &joint.verdict);
        run.verdicts
            .models
            .iter()
            .chain(without_data)
            .find(|verdict| verdict.name == self.name)
            .unwrap_or(&run.verdicts.consensus)
    }
}

fn rounds(held: &[Held]) -> impl Iterator<Item = &[Held]> {
    held.chunk_by(|a, b| a.round == b.round)
}

impl Holdouts {
    pub fn of(run: &Learned) -> Self {
        let (name, votes) = (&run.verdicts.consensus.name, &run.verdicts.votes);
        let main = (run.main_model() == name).then(|| Holdout::of_votes(run, name, votes));
        let without_data = run.verdicts.without_data.as_ref();
        let without_data = without_data.map(|joint| Holdout::of_votes(run, &joint.verdict.name, &joint.votes));
        let fitted = run.fitted.par_iter().map(|model| {
            let own = |split: usize, place: usize| (model.fits[split].scores[place], model.fits[split].calls[place]);
            Holdout::new(run, &model.learner.name, model.fits.len(), own)
        });
        let unfitted = run.verdicts.baselines.par_iter().filter(|_| run.recipe.baselines.classifier.is_none());
        let unfitted = unfitted.map(|baseline| {
            let own = |split: usize, place: usize| (baseline.scores[run.splits[split].scored[place] as usize], false);
            Holdout::new(run, &baseline.name, run.splits.len(), own)
        });
        let mut models: Vec<Holdout> = main.into_par_iter().chain(fitted).collect();
        models.splice(1..1, without_data);
        Self { models, unfitted: unfitted.collect() }
    }

    pub fn all(&self) -> impl Iterator<Item = &Holdout> {
        self.models.iter().chain(&self.unfitted)
    }

    pub fn named(&self, name: &str) -> Option<&Holdout> {
        self.all().find(|holdout| holdout.name == name)
    }
}
