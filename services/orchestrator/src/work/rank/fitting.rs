//! Fits every classifier and baseline on every split.

use std::sync::atomic::{AtomicUsize, Ordering};

use arrow_buffer::ScalarBuffer;
use oncoprop_plugin::{Host, Matrix, Prepared, Result};
use oncoprop_protocol::{self as protocol, Fit, Split};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::features::Features;
use super::learner::{Learner, Role, View};
use crate::recipe::Recipe;
use crate::work::conversion::Conversion;
use crate::work::evidence::Column;
use crate::work::job::{Job, Key};

pub struct Fitted<'a> {
    pub learner: &'a Learner,
    pub views: Vec<View>,
    /// For each split, from the first on.
    pub fits: Vec<Saved>,
}

/// A [`Fit`] with its model as bytes. It is one unit of work.
#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub model: Vec<u8>,
    pub choice: (usize, usize),
    pub threshold: Option<f64>,
    pub scores: Vec<f64>,
    pub probabilities: Vec<f64>,
    pub calls: Vec<bool>,
}

pub fn fit_all<'a>(
    job: &Job,
    recipe: &Recipe,
    learners: &'a [Learner],
    features: &Features,
    splits: &[Split],
) -> Result<Vec<Fitted<'a>>> {
    let columns = &features.evidence.columns;
    let convert = |column: &Column| {
        Conversion::of(column, recipe).apply(if column.by_split.is_none() { &column.values } else { &[] })
    };
    let fitter = Fitter { job, recipe, columns, fixed: columns.iter().map(convert).collect() };
    let views = learners.iter().map(|learner| learner.views(features)).collect::<Result<Vec<_>>>()?;
    let fit = |(learner, views): (&'a Learner, Vec<View>)| {
        Ok(Fitted { learner, fits: fitter.fit(learner, &views, learner.splits(splits))?, views })
    };
    learners.iter().zip(views).map(fit).collect()
}

struct Fitter<'a> {
    job: &'a Job<'a>,
    recipe: &'a Recipe,
    columns: &'a [Column],
    /// The label-free columns as classifiers see them.
    fixed: Vec<ScalarBuffer<f64>>,
}

impl Fitter<'_> {
    fn fit(&self, learner: &Learner, views: &[View], splits: &[Split]) -> Result<Vec<Saved>> {
        let (job, plugin) = (self.job, &learner.plugin.description().name);
        let stage =
            if learner.name.ends_with(plugin) { learner.name.clone() } else { format!("{} ({plugin})", learner.name) };
        let steps = job.with_host(|host| learner.tuner(self.recipe, host, &|| ()).steps(views.len()));
        let label_aware: Vec<_> =
            views.iter().flat_map(|view| &view.columns).filter_map(|&i| self.columns[i].by_split.as_ref()).collect();
        let split_only = !label_aware.is_empty();
        let prepare = |split: Option<(usize, &Split)>, host: &Host| {
            views.iter().map(|view| self.prepare(view, split, learner, host)).collect::<Result<Vec<_>>>()
        };
        let key = self.key(learner, views)?;

        job.stage(&stage, splits.len() * steps, |step| {
            let shared = if split_only { Vec::new() } else { job.with_host(|host| prepare(None, host))? };
            let fit = |(index, split): (usize, &Split)| {
                let key = label_aware
                    .iter()
                    .fold(key.clone(), |key, values| key.and_bytes(bytemuck::cast_slice(&values[index])));
                let left = AtomicUsize::new(steps);
                let count = || step(left.fetch_sub(1, Ordering::Relaxed).min(1));
                let saved = job.unit(&key.and_split(split)?, |host| {
                    let own = if split_only { prepare(Some((index, split)), host)? } else { Vec::new() };
                    let choices = shared.iter().chain(&own).map(|(matrix, prepared)| protocol::Features {
                        matrix,
                        prepared,
                        split_only,
                    });
                    let Fit { model, choice, threshold, predictions, calls } =
                        learner.tuner(self.recipe, host, &count).fit(&choices.collect::<Vec<_>>(), split)?;
                    let model = if learner.role == Role::Votes { model.save(host)? } else { Vec::new() };
                    Ok(Saved {
                        model,
                        choice,
                        threshold,
                        scores: predictions.scores,
                        probabilities: predictions.probabilities,
                        calls,
                    })
                });
                step(left.into_inner());
                saved
            };
            splits.par_iter().enumerate().with_max_len(1).map(fit).collect()
        })
    }

    /// All that a learner's fits depend on but the split and its label-aware values.
    fn key(&self, learner: &Learner, views: &[View]) -> Result<Key> {
        let Recipe { call, tuning_folds, .. } = self.recipe;
        let settings =
            (&learner.plugin.description().name, &learner.grid, learner.training_size, learner.role == Role::Votes);
        let mut key = self.job.key("fit").and((settings, call, tuning_folds))?;
        for view in views {
            key = key.and(view.columns.len())?;
            for &i in &view.columns {
                key = key.and(Conversion::of(&self.columns[i], self.recipe))?.and_bytes(self.fixed[i].inner());
            }
        }
        Ok(key)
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
            (Some((index, _)), Some(by_split)) => Conversion::of(&self.columns[i], self.recipe).apply(&by_split[index]),
            (Some((_, split)), None) => {
                split.training.rows.iter().chain(&split.scored).map(|&row| self.fixed[i][row as usize]).collect()
            }
        };
        let names: Vec<String> = view.columns.iter().map(|&i| self.columns[i].name.clone()).collect();
        let matrix = Matrix::new(names, view.columns.iter().map(column).collect())?;
        let prepared = learner.plugin.prepare(&matrix, host)?;
        Ok((matrix, prepared))
    }
}
