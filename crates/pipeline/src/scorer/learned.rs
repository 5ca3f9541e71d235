//! The scorer that learns from known drivers. A gene's score comes only from models that were not trained on it.

mod fitting;
mod joint;
mod label_aware;
mod learner;
mod plan;
mod verdict;

use oncoprop_inputs::Study;
use oncoprop_network::Graph;
use oncoprop_plugin::{Error, Result};
use oncoprop_protocol::{Split, measured};
use oncoprop_recipe::{Calibration, Combine, Recipe};

use crate::evidence::Evidence;
use crate::evidence::features::Features;
use crate::shard::Share;
use crate::{Extracted, Method, Runner, Stage};
pub use fitting::Fitted;
use joint::Joiner;
pub use joint::Vote;
pub use label_aware::fill as fill_label_aware;
pub use learner::{Learner, Role};
use verdict::Verdicts;
pub use verdict::{FEWEST_FOR_INTERVAL, Verdict, mean_by_gene};

pub fn check_labels(study: &Study) -> Result<()> {
    if study.labels.is_none() && study.folds.as_ref().is_none_or(|folds| folds.labels.is_none()) {
        return Err(Error::bad_input(
            "ranking learns from known driver genes; give a list of them with --labels, or run `oncoprop data pull starter`",
        ));
    }
    Ok(())
}

/// The splits, and the classifiers that are yet to be fitted on them.
pub struct Training<'a> {
    recipe: &'a Recipe,
    features: Features,
    known: Vec<bool>,
    splits: Vec<Split>,
    drawn: Option<f64>,
    models: Vec<Fitted>,
    /// How many of the last `models` are the voters without the user's data. None if there is no such comparison.
    twins: Option<usize>,
}

impl<'a> Training<'a> {
    pub fn new(
        runner: &Runner,
        recipe: &'a Recipe,
        mut learners: Vec<Learner>,
        study: &Study,
        features: Features,
        seed: u64,
    ) -> Result<Self> {
        let (known, plan) = plan::make(recipe, study, &features.evidence, seed)?;
        plan.notes.iter().for_each(|note| runner.note(note));
        Learner::retain_able(&mut learners, &features.evidence)?;
        learners.extend(Learner::baselines(recipe, &features.evidence, runner.registry)?);
        let models = learners.into_iter().map(|learner| Fitted::new(learner, &features)).collect::<Result<_>>()?;
        let drawn =
            plan.drawn.filter(|_| (recipe.combine, recipe.calibration) == (Combine::Stack, Calibration::AllGenes));
        Ok(Self { recipe, features, known, splits: plan.splits, drawn, models, twins: None })
    }

    /// Fits the voters a second time, without the user's mutations and scores.
    pub fn compared_without_data(mut self) -> Result<Self> {
        let learners = self.models.iter().map(|model| &model.learner);
        let twins = Learner::without_data(learners, &self.features.evidence);
        self.twins = twins.as_ref().map(Vec::len);
        for twin in twins.into_iter().flatten() {
            self.models.push(Fitted::new(twin, &self.features)?);
        }
        Ok(self)
    }

    /// The stages of [`Self::fit`], with their numbers of units.
    pub fn stages(&self, extracted: &Extracted) -> [(Stage, usize); 3] {
        let Self { models, splits, .. } = self;
        [
            (Stage::LabelAware, extracted.waiting.len() * splits.len()),
            (Stage::Tuning, models.iter().map(|model| model.trials(splits)).sum()),
            (Stage::Fits, models.iter().map(|model| model.learner.splits(splits).len()).sum()),
        ]
    }

    /// None if the share is one shard's.
    pub fn fit(self, runner: &Runner, extracted: &Extracted, share: &Share) -> Result<Option<Learned>> {
        let Self {
            recipe,
            features: Features { mut evidence, roles, graph, .. },
            known,
            splits,
            drawn,
            mut models,
            twins,
        } = self;
        if share.ends_with(Stage::Features) {
            return Ok(None);
        }
        label_aware::fill(runner, share, extracted, &splits, &mut evidence)?;
        if share.ends_with(Stage::LabelAware) {
            return Ok(None);
        }
        fitting::fit_all(runner, share, recipe, &evidence.columns, &splits, &mut models)?;
        if share.ends_with(Stage::Tuning) || share.ends_with(Stage::Fits) {
            return Ok(None);
        }
        let twins = twins.map(|count| models.split_off(models.len() - count));
        let joiner = Joiner { recipe, genes: known.len(), drawn };
        let verdicts = Verdicts::new(&joiner, &evidence, &splits, &models, twins.as_deref());
        Ok(Some(Learned {
            recipe: recipe.clone(),
            evidence,
            known,
            roles,
            graph,
            splits,
            drawn,
            fitted: models,
            verdicts,
        }))
    }
}

/// Every model in every split, and what they say of each gene.
pub struct Learned {
    pub(crate) recipe: Recipe,
    pub(crate) evidence: Evidence,
    /// For each gene, whether it is a known driver.
    pub known: Vec<bool>,
    pub(crate) roles: Vec<Option<String>>,
    pub(crate) graph: Option<Graph>,
    pub(crate) splits: Vec<Split>,
    /// If the scores are calibrated for all genes: the share of the unlabeled ones that a split draws.
    pub(crate) drawn: Option<f64>,
    pub(crate) fitted: Vec<Fitted>,
    pub(crate) verdicts: Verdicts,
}

impl Learned {
    /// The scores that a ranking of the study would have. It fits only the voters, and neither measures nor explains.
    pub fn of(runner: &Runner, recipe: &Recipe, study: &Study, seed: u64) -> Result<Self> {
        check_labels(study)?;
        let mut recipe = recipe.clone();
        recipe.classifier.retain(|classifier| classifier.votes());
        recipe.baselines = Default::default();
        let methods = Method::resolve(&recipe.steps(study.networks.len())?, &Default::default(), runner.registry)?;
        let learners = Learner::all(&recipe, runner.registry)?;

        let mut extracted = Extracted::of_study(runner, &methods, study, Default::default(), seed)?;
        let features = Features::of(runner, &recipe, study, &mut extracted)?;
        let training = Training::new(runner, &recipe, learners, study, features, seed)?;
        training.fit(runner, &extracted, &Share::default())?.ok_or_else(|| Error::failed("the training ended early"))
    }

    pub fn genes(&self) -> &[String] {
        &self.evidence.genes
    }

    /// For each gene, the voters' joint probability.
    pub fn scores(&self) -> &[f64] {
        &self.verdicts.consensus.scores
    }

    /// The genes' positions, best first.
    pub fn order(&self) -> &[usize] {
        &self.verdicts.order
    }

    pub(crate) fn positives(&self) -> usize {
        self.known.iter().filter(|&&known| known).count()
    }

    /// The number of hold-out sets.
    pub(crate) fn rounds(&self) -> usize {
        measured(&self.splits).last().map_or(0, |split| split.round + 1)
    }

    pub(crate) fn voters(&self) -> impl Iterator<Item = &Fitted> + Clone {
        verdict::voters(&self.fitted)
    }

    /// The model that `score` comes from: the voters together, or the only one if nothing is done to its score.
    pub(crate) fn main_model(&self) -> &str {
        match self.voters().collect::<Vec<_>>()[..] {
            [only] if self.recipe.combine == Combine::Mean => &only.learner.name,
            _ => &self.verdicts.consensus.name,
        }
    }
}
