//! The ranking beside its baselines, always on the same genes: precision-recall curves.

use oncoprop_plugin::{Error, Result};
use oncoprop_protocol::metrics::Curve;
use oncoprop_recipe::WITHOUT_DATA;
use oncoprop_stats::mean_and_sd;
use oncoprop_tables::column::Origin;
use rayon::prelude::*;
use serde::Serialize;

use super::{Holdouts, curve};
use crate::Learned;
use crate::scorer::learned::Role;

/// A curve has a point at each hundredth of recall.
const STEPS: usize = 100;
/// The best baselines that are drawn, besides degree.
const DRAWN: usize = 4;

#[derive(Serialize)]
pub struct Accuracy {
    /// On each split's hold-out rows.
    pub holdout: Comparison,
    /// The final ranking and each method alone, on all genes.
    pub genome: Comparison,
}

#[derive(Serialize)]
pub struct Comparison {
    /// The share of positives.
    pub chance: f64,
    pub own: Line,
    /// The same model without the user's mutations and scores.
    pub without_data: Option<Line>,
    /// The best first.
    pub baselines: Vec<Line>,
}

#[derive(Serialize)]
pub struct Line {
    pub name: String,
    /// Its name in `metrics.tsv`.
    #[serde(skip)]
    pub model: String,
    #[serde(skip)]
    is_degree: bool,
    pub auprc: f64,
    pub sd: f64,
    /// In thousandths, as a mean over the splits.
    precision: Vec<u16>,
}

impl Line {
    fn new(name: &str, model: &str, curves: &[Curve]) -> Self {
        let (auprc, sd) = mean_and_sd(&curves.iter().map(Curve::auprc).collect::<Vec<_>>());
        let precision = |step: usize| {
            let each = curves.iter().map(|curve| curve.at_recall(step as f64 / STEPS as f64).1.precision());
            (1000.0 * each.sum::<f64>() / curves.len() as f64).round() as u16
        };
        Self {
            name: name.into(),
            model: model.into(),
            is_degree: false,
            auprc,
            sd,
            precision: (1..=STEPS).map(precision).collect(),
        }
    }
}

impl Comparison {
    fn new(labels: impl Iterator<Item = bool> + Clone, own: Line, mut baselines: Vec<Line>) -> Self {
        baselines.sort_by(|a, b| b.auprc.total_cmp(&a.auprc));
        let drawn = baselines.into_iter().enumerate().filter(|(place, line)| *place < DRAWN || line.is_degree);
        Self {
            chance: labels.clone().filter(|&label| label).count() as f64 / labels.count() as f64,
            own,
            without_data: None,
            baselines: drawn.map(|(_, line)| line).collect(),
        }
    }
}

impl Accuracy {
    /// `alone` has each baseline's curve over all genes.
    pub fn of(run: &Learned, holdouts: &Holdouts, alone: &[Curve]) -> Result<Self> {
        let (main, methods) = (run.main_model(), &run.verdicts.baselines);
        let line = |column: usize, model: &str, curves: &[Curve]| {
            let column = &run.evidence.columns[column];
            Line { is_degree: column.origin == Origin::Degree, ..Line::new(&column.name, model, curves) }
        };
        let ours = holdouts.named(main).ok_or_else(|| Error::failed("the ranking has no hold-out predictions"))?;
        let baselines = methods.par_iter().filter_map(|method| {
            // The column through the baselines' classifier, or as it is if the recipe has none.
            let fitted = run.fitted.iter().find(|model| model.learner.role == Role::Baseline(method.column));
            let own = holdouts.named(fitted.map_or(&method.name, |model| &model.learner.name))?;
            Some(line(method.column, &own.name, &own.curves))
        });
        let own = Line::new(main, main, &ours.curves);
        let holdout = Comparison {
            without_data: holdouts.named(WITHOUT_DATA).map(|twin| Line::new(&twin.name, &twin.name, &twin.curves)),
            ..Comparison::new(ours.held.iter().map(|held| held.known), own, baselines.collect())
        };

        let alone = methods.iter().zip(alone.chunks(1)).map(|(method, own)| line(method.column, &method.name, own));
        let own = Line::new(main, main, &[curve(run, run.scores())]);
        Ok(Self { holdout, genome: Comparison::new(run.known.iter().copied(), own, alone.collect()) })
    }
}
