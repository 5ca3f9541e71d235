//! Tunes and fits every classifier and baseline on every split.

use arrow_buffer::ScalarBuffer;
use oncoprop_plugin::{Host, Matrix, Prepared, Result};
use oncoprop_protocol::{self as protocol, Fit, Split, Trial};
use oncoprop_recipe::Recipe;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::learner::{Learner, Role, View};
use crate::evidence::Column;
use crate::evidence::features::Features;
use crate::runner::Key;
use crate::scorer::conversion::Conversion;
use crate::shard::Share;
use crate::{Runner, Stage};

pub struct Fitted {
    pub learner: Learner,
    pub views: Vec<View>,
    /// For each split, from the first on.
    pub fits: Vec<Saved>,
}

/// A [`Fit`] with its model as bytes, and the choices behind it.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub view: usize,
    pub trial: Trial,
    pub model: Vec<u8>,
    pub scores: Vec<f64>,
    pub probabilities: Vec<f64>,
    pub calls: Vec<bool>,
}

impl Fitted {
    /// With no fits yet.
    pub fn new(learner: Learner, features: &Features) -> Result<Self> {
        Ok(Self { views: learner.views(features)?, learner, fits: Vec::new() })
    }

    /// How many units its tuning has: one for each view in each split, if there is anything to tune.
    pub fn trials(&self, splits: &[Split]) -> usize {
        if self.learner.tuner.searches(self.views.len()) {
            self.views.len() * self.learner.splits(splits).len()
        } else {
            0
        }
    }
}

pub fn fit_all(
    runner: &Runner,
    share: &Share,
    recipe: &Recipe,
    columns: &[Column],
    splits: &[Split],
    models: &mut [Fitted],
) -> Result<()> {
    let convert = |column: &Column| {
        Conversion::of(column, recipe).apply(if column.by_split.is_none() { &column.values } else { &[] })
    };
    let fitter = Fitter { runner, share, recipe, columns, splits, fixed: columns.iter().map(convert).collect() };
    let chosen = models.iter().map(|model| fitter.tune(model)).collect::<Result<Vec<_>>>()?;
    if !share.ends_with(Stage::Tuning) {
        for (model, chosen) in models.iter_mut().zip(chosen) {
            model.fits = fitter.fit(model, &chosen)?;
        }
    }
    Ok(())
}

struct Fitter<'a> {
    runner: &'a Runner<'a>,
    share: &'a Share,
    recipe: &'a Recipe,
    columns: &'a [Column],
    splits: &'a [Split],
    /// The label-free columns as classifiers see them.
    fixed: Vec<ScalarBuffer<f64>>,
}

impl Fitter<'_> {
    /// The best view and settings in each split.
    fn tune(&self, model @ Fitted { learner, views, .. }: &Fitted) -> Result<Vec<(usize, Trial)>> {
        let mut trials = vec![Vec::new(); learner.splits(self.splits).len()];
        if model.trials(self.splits) > 0 {
            self.runner.stage(&format!("tuning {}", learner.label()), model.trials(self.splits), |step| {
                for view in views {
                    let ours = self.share.take(Stage::Tuning, 0..trials.len());
                    let search = |features: &protocol::Features, split: usize, host: &Host| {
                        learner.tuner.search(features, &self.splits[split], host)
                    };
                    let results = self.units(learner, view, &ours, |key, _| key.and("tune"), search, step)?;
                    ours.into_iter().zip(results).for_each(|(split, trial)| trials[split].push(trial));
                }
                Ok(())
            })?;
        }
        Ok(trials.into_iter().map(|trials| Trial::best(trials).unwrap_or_default()).collect())
    }

    fn fit(&self, Fitted { learner, views, .. }: &Fitted, chosen: &[(usize, Trial)]) -> Result<Vec<Saved>> {
        let keeps_model = learner.role == Role::Votes;
        let fit = |features: &protocol::Features, split: usize, host: &Host| {
            let (view, trial) = &chosen[split];
            let Fit { model, predictions, calls } = learner.tuner.fit(features, &self.splits[split], trial, host)?;
            let model = if keeps_model { model.save(host)? } else { Vec::new() };
            Ok(Saved {
                view: *view,
                trial: trial.clone(),
                model,
                scores: predictions.scores,
                probabilities: predictions.probabilities,
                calls,
            })
        };
        self.runner.stage(&format!("fitting {}", learner.label()), chosen.len(), |step| {
            let mut fits = Vec::new();
            for (index, view) in views.iter().enumerate() {
                let ours = self.share.take(Stage::Fits, (0..chosen.len()).filter(|&split| chosen[split].0 == index));
                let saved = self.units(
                    learner,
                    view,
                    &ours,
                    |key, split| key.and(("fit", &chosen[split], keeps_model)),
                    fit,
                    step,
                )?;
                fits.extend(ours.into_iter().zip(saved));
            }
            fits.sort_by_key(|&(split, _)| split);
            Ok(fits.into_iter().map(|(_, saved)| saved).collect())
        })
    }

    /// One unit of `work` on a view for each of these splits. `extend` adds whatever else the work depends on to its key.
    fn units<T: Serialize + DeserializeOwned + Send>(
        &self,
        learner: &Learner,
        view: &View,
        splits: &[usize],
        extend: impl Fn(Key, usize) -> Result<Key> + Sync,
        work: impl Fn(&protocol::Features, usize, &Host) -> Result<T> + Sync,
        step: &(dyn Fn() + Sync),
    ) -> Result<Vec<T>> {
        if splits.is_empty() {
            return Ok(Vec::new());
        }
        let mut key = Key::new("model").and((&learner.plugin.description().name, &learner.tuner))?;
        for &i in &view.columns {
            key = key.and(Conversion::of(&self.columns[i], self.recipe))?.and_bytes(self.fixed[i].inner());
        }
        let label_aware: Vec<_> =
            view.columns.iter().map(|&i| &self.columns[i]).filter(|column| column.by_split.is_some()).collect();
        let shared = label_aware
            .is_empty()
            .then(|| self.runner.with_host(|host| self.prepare(view, None, learner, host)))
            .transpose()?;
        let unit = |&index: &usize| {
            let values = label_aware.iter().map(|column| column.in_split(index, &self.splits[index]));
            let key = values.fold(key.clone(), |key, values| key.and_bytes(bytemuck::cast_slice(&values)));
            let result = self.runner.unit(&extend(key.and_split(&self.splits[index])?, index)?, |host| {
                let (matrix, prepared) = match &shared {
                    Some(shared) => shared,
                    None => &self.prepare(view, Some((index, &self.splits[index])), learner, host)?,
                };
                work(&protocol::Features { matrix, prepared, split_only: shared.is_none() }, index, host)
            });
            result.inspect(|_| step())
        };
        splits.par_iter().with_max_len(1).map(unit).collect()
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
            (Some((index, split)), Some(_)) => {
                Conversion::of(&self.columns[i], self.recipe).apply(&self.columns[i].in_split(index, split))
            }
            (Some((_, split)), None) => split.rows().map(|row| self.fixed[i][row as usize]).collect(),
        };
        let names: Vec<String> = view.columns.iter().map(|&i| self.columns[i].name.clone()).collect();
        let matrix = Matrix::new(names, view.columns.iter().map(column).collect())?;
        // Only the training rows are fitted, and the repeats are too many to prepare all the others as well.
        let fitted = split.filter(|(_, split)| split.is_repeat).map(|(_, split)| split.training.rows.len() as u32);
        let fitted = fitted.map(|rows| matrix.take(&Vec::from_iter(0..rows)));
        let prepared = learner.plugin.prepare(fitted.as_ref().unwrap_or(&matrix), host)?;
        Ok((matrix, prepared))
    }
}
