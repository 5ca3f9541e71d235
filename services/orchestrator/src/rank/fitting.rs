//! Fits every classifier and baseline on every split.

use arrow_buffer::ScalarBuffer;
use oncoprop_host::Registry;
use oncoprop_plugin::{ClassifierHandle, Error, FeatureKind, Grid, Host, Matrix, Prepared, Result, Settings};
use oncoprop_protocol::{self as protocol, Fit, Split, Tuner};
use oncoprop_stats::significance;
use rayon::prelude::*;

use super::features::Features;
use crate::embedding;
use crate::evidence::{Column, Evidence};
use crate::job::Job;
use crate::recipe::{Classifier, Recipe, Scale};

const MOST_GRID_POINTS: usize = 1000;

/// A classifier of the recipe, or a baseline's, ready to fit.
pub struct Learner {
    pub name: String,
    pub plugin: ClassifierHandle,
    pub grid: Vec<Settings>,
    pub role: Role,
    training_size: Option<usize>,
    splits: Option<usize>,
    features: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Votes,
    /// Measured, but with no say in the ranking.
    Compared,
    /// As `Compared`, on the one column at this position.
    Baseline(usize),
}

/// A set of columns that tuning may choose.
pub struct View {
    /// The settings of the embedding, if it has a part in it.
    pub settings: Settings,
    pub columns: Vec<usize>,
}

pub struct Fitted<'a> {
    pub learner: &'a Learner,
    pub views: Vec<View>,
    /// For each split, from the first on.
    pub fits: Vec<Saved>,
}

/// A [`Fit`] with its model as bytes, which are far smaller.
pub struct Saved {
    pub model: Vec<u8>,
    pub choice: (usize, usize),
    pub threshold: Option<f64>,
    pub scores: Vec<f64>,
    pub probabilities: Vec<f64>,
    pub calls: Vec<bool>,
}

impl Learner {
    /// The recipe's classifiers.
    pub fn all(recipe: &Recipe, registry: &Registry) -> Result<Vec<Self>> {
        if !recipe.classifier.iter().any(Classifier::votes) {
            return Err(Error::bad_input(format!("recipe {} has no classifier that votes; add one", recipe.name)));
        }
        recipe.baselines.classifier.iter().try_for_each(|name| registry.classifier(name).map(drop))?;
        recipe.classifier.iter().map(|classifier| Self::new(classifier, recipe, registry)).collect()
    }

    /// The baselines' classifier, on each of their columns alone.
    pub fn baselines(recipe: &Recipe, evidence: &Evidence, registry: &Registry) -> Result<Vec<Self>> {
        let Some(plugin) = &recipe.baselines.classifier else { return Ok(Vec::new()) };
        let columns =
            evidence.select(&recipe.baselines.features).into_iter().filter(|&i| !evidence.columns[i].is_empty());
        let learner = |index: usize| {
            let name = format!("{}-{plugin}", evidence.columns[index].name);
            if recipe.classifier.iter().any(|own| own.name() == name) {
                return Err(Error::bad_input(format!(
                    "`{name}` is the name of a baseline; give the classifier another"
                )));
            }
            Ok(Self { name, role: Role::Baseline(index), ..Self::new(&Classifier::new(plugin), recipe, registry)? })
        };
        columns.map(learner).collect()
    }

    fn new(classifier: &Classifier, recipe: &Recipe, registry: &Registry) -> Result<Self> {
        let (name, plugin) = (classifier.name(), registry.classifier(&classifier.plugin)?);
        let mut grids = classifier.grid.clone().unwrap_or_else(|| plugin.description().grid.clone());
        if grids.is_empty() {
            grids.push(Grid::default());
        }
        for grid in &mut grids {
            grid.0.extend(classifier.vary.0.clone());
            grid.0.extend(classifier.settings.0.iter().map(|(name, value)| (name.clone(), vec![value.clone()])));
        }
        if !(1..=MOST_GRID_POINTS).contains(&grids.iter().map(Grid::size).fold(0, usize::saturating_add)) {
            return Err(Error::bad_input(format!("the grid of {name} must have from 1 to {MOST_GRID_POINTS} points")));
        }
        let mut grid = Vec::new();
        for point in grids.iter().flat_map(Grid::points) {
            let point = plugin.description().complete(&point)?;
            if !grid.contains(&point) {
                grid.push(point);
            }
        }
        Ok(Self {
            name: name.into(),
            plugin: plugin.clone(),
            grid,
            role: if classifier.votes() { Role::Votes } else { Role::Compared },
            training_size: classifier.training_size,
            splits: classifier.splits,
            features: classifier.features.as_ref().unwrap_or(&recipe.features).clone(),
        })
    }

    fn views(&self, Features { evidence, shapes, .. }: &Features) -> Result<Vec<View>> {
        let selected =
            if let Role::Baseline(index) = self.role { vec![index] } else { evidence.select(&self.features) };
        if selected.iter().all(|&i| evidence.columns[i].is_empty()) {
            return Err(Error::bad_input(format!(
                "{} has nothing to learn from: none of its features ({}) has a value; give the inputs that they need",
                self.name,
                self.features.join(", ")
            )));
        }
        let is_embedded = |i: usize| evidence.columns[i].group == embedding::GROUP;
        if !selected.iter().any(|&i| is_embedded(i)) {
            return Ok(vec![View { settings: Settings::default(), columns: selected }]);
        }
        let mut views: Vec<View> = Vec::new();
        for shape in shapes {
            let fits = |&i: &usize| !is_embedded(i) || shape.columns.contains(&evidence.columns[i].name);
            let columns: Vec<usize> = selected.iter().copied().filter(fits).collect();
            if !columns.is_empty() && views.iter().all(|view| view.columns != columns) {
                views.push(View { settings: shape.settings.clone(), columns });
            }
        }
        Ok(views)
    }

    fn splits<'s>(&self, splits: &'s [Split]) -> &'s [Split] {
        &splits[..splits.partition_point(|split| self.splits.is_none_or(|rounds| split.round < rounds))]
    }

    fn tuner<'a>(&'a self, recipe: &Recipe, host: &'a Host, step: &'a (dyn Fn() + Sync)) -> Tuner<'a> {
        Tuner {
            grid: &self.grid,
            folds: recipe.tuning_folds,
            call: recipe.call,
            training_size: self.training_size,
            host,
            step,
        }
    }
}

/// The evidence as classifiers see it.
struct Inputs<'a> {
    recipe: &'a Recipe,
    columns: &'a [Column],
    /// The label-free columns, filled and scaled.
    fixed: Vec<ScalarBuffer<f64>>,
}

impl<'a> Inputs<'a> {
    fn new(recipe: &'a Recipe, columns: &'a [Column]) -> Self {
        let mut inputs = Self { recipe, columns, fixed: Vec::new() };
        let fixed = |c: &Column| inputs.convert(c.kind, if c.by_split.is_none() { &c.values } else { &[] });
        inputs.fixed = columns.iter().map(fixed).collect();
        inputs
    }

    fn convert(&self, kind: FeatureKind, values: &[f64]) -> ScalarBuffer<f64> {
        let is_p = kind == FeatureKind::PValue;
        let filled = values.iter().map(|&x| if x.is_nan() && self.recipe.fill { f64::from(is_p) } else { x });
        filled.map(|x| if is_p && self.recipe.p_values == Scale::Log { significance(x) } else { x }).collect()
    }

    /// The view for every gene or, given a split and its position, for its training rows and then its scored rows.
    fn prepare(
        &self,
        view: &View,
        split: Option<(usize, &Split)>,
        learner: &Learner,
        host: &Host,
    ) -> Result<(Matrix, Prepared)> {
        let column = |&i: &usize| match (split, &self.columns[i].by_split) {
            (None, _) => self.fixed[i].clone(),
            (Some((index, _)), Some(by_split)) => self.convert(self.columns[i].kind, &by_split[index]),
            (Some((_, split)), None) => {
                split.training.rows.iter().chain(&split.scored).map(|&row| self.fixed[i][row as usize]).collect()
            }
        };
        let names: Vec<String> = view.columns.iter().map(|&i| self.columns[i].name.clone()).collect();
        let matrix = Matrix::new(names, view.columns.iter().map(column).collect())?;
        let prepared = learner.plugin.prepare(&matrix, host)?;
        Ok((matrix, prepared))
    }

    fn fit(&self, learner: &Learner, views: &[View], splits: &[Split], tuner: &Tuner) -> Result<Vec<Saved>> {
        let prepare =
            |split| views.iter().map(|view| self.prepare(view, split, learner, tuner.host)).collect::<Result<Vec<_>>>();
        let split_only = views.iter().flat_map(|view| &view.columns).any(|&i| self.columns[i].by_split.is_some());
        let shared = if split_only { Vec::new() } else { prepare(None)? };
        let fit = |(index, split)| {
            let own = if split_only { prepare(Some((index, split)))? } else { Vec::new() };
            let choices =
                shared.iter().chain(&own).map(|(matrix, prepared)| protocol::Features { matrix, prepared, split_only });
            let Fit { model, choice, threshold, predictions, calls } =
                tuner.fit(&choices.collect::<Vec<_>>(), split)?;
            let model = if learner.role == Role::Votes { model.save(tuner.host)? } else { Vec::new() };
            Ok(Saved {
                model,
                choice,
                threshold,
                scores: predictions.scores,
                probabilities: predictions.probabilities,
                calls,
            })
        };
        splits.par_iter().enumerate().with_max_len(1).map(fit).collect()
    }
}

pub fn fit_all<'a>(
    job: &Job,
    host: &Host,
    recipe: &Recipe,
    learners: &'a [Learner],
    features: &Features,
    splits: &[Split],
) -> Result<Vec<Fitted<'a>>> {
    let inputs = Inputs::new(recipe, &features.evidence.columns);
    let views = learners.iter().map(|learner| learner.views(features)).collect::<Result<Vec<_>>>()?;
    let fit = |(learner, views): (&'a Learner, Vec<View>)| {
        let splits = learner.splits(splits);
        let steps = splits.len() * learner.tuner(recipe, host, &|| ()).steps(views.len());
        let work = |step: &(dyn Fn() + Sync)| inputs.fit(learner, &views, splits, &learner.tuner(recipe, host, step));
        Ok(Fitted { learner, fits: job.stage(&learner.name, steps, work)?, views })
    };
    learners.iter().zip(views).map(fit).collect()
}
