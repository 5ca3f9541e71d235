//! Runs an extractor that uses labels so that no gene's value depends on its own label.

use std::collections::HashMap;

use oncoprop_plugin::arrow_array::{Array, BooleanArray};
use oncoprop_plugin::{FEATURES, Host, Labels, Opened, Result, table};

use crate::Split;
use crate::sampling::{Stream, rng, stratified_folds};

/// Many folds, so that training genes get values much like those of the genes that all training labels inform.
const FOLDS: usize = 10;

/// An extractor's output for a split's training rows and then its scored rows.
pub struct Values {
    /// One column for each described feature. NaN where the extractor gave nothing.
    pub columns: Vec<Vec<f64>>,
    /// Absent if the extractor calls no genes.
    pub called: Option<Vec<bool>>,
}

/// Scored rows get values from the training labels, and each training row from those of the other inner folds.
pub fn values(extractor: &Opened, genes: &[String], split: &Split, host: &Host) -> Result<Values> {
    let (training, features) = (&split.training, &extractor.description().features);
    let names: Vec<&str> = training.rows.iter().chain(&split.scored).map(|&row| genes[row as usize].as_str()).collect();
    let mut fold_of = stratified_folds(&training.labels, FOLDS, &mut rng(training.seed, Stream::FeatureFolds));
    fold_of.resize(names.len(), FOLDS);

    let mut values = Values { columns: vec![vec![f64::NAN; names.len()]; features.len()], called: None };
    for fold in 0..=FOLDS {
        host.check_cancelled()?;
        let hidden: HashMap<&str, usize> =
            (0..names.len()).filter(|&i| fold_of[i] == fold).map(|i| (names[i], i)).collect();
        let listed = (0..names.len()).filter(|&i| fold_of[i] == fold || fold_of[i] < FOLDS);
        let labels = Labels::new(listed.map(|i| (names[i], (fold_of[i] != fold).then(|| training.labels[i]))));
        let outputs = extractor.extract(Some(&labels), training.seed, host)?;
        let output = outputs.get(FEATURES)?;

        let given = table::texts(output, "gene")?.iter().enumerate();
        let moves: Vec<(usize, usize)> = given.filter_map(|(from, gene)| Some((from, *hidden.get(gene?)?))).collect();
        for (feature, column) in features.iter().zip(&mut values.columns) {
            let given = table::numbers(output, &feature.name)?;
            moves
                .iter()
                .filter(|(from, _)| given.is_valid(*from))
                .for_each(|&(from, to)| column[to] = given.value(from));
        }
        if let Ok(given) = table::column::<BooleanArray>(output, "called") {
            let called = values.called.get_or_insert_with(|| vec![false; names.len()]);
            moves.iter().for_each(|&(from, to)| called[to] = given.is_valid(from) && given.value(from));
        }
    }
    Ok(values)
}
