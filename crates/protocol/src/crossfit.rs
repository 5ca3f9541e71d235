//! Runs an extractor that uses labels so that no gene's value depends on its own label.

use std::collections::HashMap;

use oncoprop_plugin::arrow_array::{Array, BooleanArray};
use oncoprop_plugin::{Error, FEATURES, Host, Labels, Opened, Result, table};

use crate::Split;
use crate::sampling::{Stream, rng, stratified_folds};

/// Many folds, so that training genes get values much like those of the genes that all training labels inform.
const FOLDS: usize = 10;
/// In a repeat the scored genes are dealt among the folds as well, so a few give all genes like values.
const FOLDS_OF_REPEAT: usize = 5;

/// An extractor's output for a split's training rows and then its scored rows.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Values {
    /// One column for each described feature. NaN where the extractor gave nothing.
    pub columns: Vec<Vec<f64>>,
    /// Absent if the extractor calls no genes.
    pub called: Option<Vec<bool>>,
}

/// Scored rows get values from the training labels, and each training row from those of the other inner folds.
///
/// A method that does not apply to some of these labels tests no gene in this split. Other splits must not hear of that.
pub fn values(extractor: &Opened, genes: &[String], split: &Split, host: &Host) -> Result<Values> {
    let (training, features) = (&split.training, &extractor.description().features);
    let names: Vec<&str> = split.rows().map(|row| genes[row as usize].as_str()).collect();
    let folds = if split.is_repeat { FOLDS_OF_REPEAT } else { FOLDS };
    let mut fold_of = stratified_folds(&training.labels, folds, &mut rng(training.seed, Stream::FeatureFolds));
    fold_of.extend(split.scored.iter().map(|&row| if split.is_repeat { row as usize % folds } else { folds }));

    let untested = || Values { columns: vec![vec![f64::NAN; names.len()]; features.len()], called: None };
    let mut values = untested();
    for fold in 0..folds + usize::from(!split.is_repeat) {
        host.check_cancelled()?;
        let hidden: HashMap<&str, usize> =
            (0..names.len()).filter(|&i| fold_of[i] == fold).map(|i| (names[i], i)).collect();
        let listed = (0..names.len()).filter(|&i| fold_of[i] == fold || i < training.rows.len());
        let labels = Labels::new(listed.map(|i| (names[i], (fold_of[i] != fold).then(|| training.labels[i]))));
        let outputs = match extractor.extract(Some(&labels), training.seed, host) {
            Err(Error::NotApplicable(reason)) => {
                host.warn(&format!("Skipped in one or more splits: {reason}"));
                return Ok(untested());
            }
            outputs => outputs?,
        };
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

#[cfg(test)]
mod tests {
    use oncoprop_host::{Registry, Session};
    use oncoprop_plugin::{Description, Extractor, FeatureKind, Plugin, Settings, Tables};

    use super::*;
    use crate::{Balanced, Population, PositiveUnlabeled};

    /// Gives away all that it is told: each gene's own label, and how many positives it saw.
    struct Gossip;

    impl Extractor for Gossip {
        fn describe() -> Description {
            let description = Description::extractor("gossip", "1", "").uses_labels();
            description.feature("own", FeatureKind::Score).feature("seen", FeatureKind::Score)
        }

        fn open(_: Tables, _: &Settings, _: &Host) -> Result<Self> {
            Ok(Self)
        }

        fn extract(&self, labels: Option<&Labels>, _: u64, _: &Host) -> Result<Tables> {
            let labels = labels.unwrap();
            let seen = labels.positives().count() as f64;
            let features = table::new([
                ("gene", table::of_texts(labels.iter().map(|(gene, _)| gene))),
                ("own", table::of_numbers(labels.iter().map(|(_, label)| label.map_or(-1.0, f64::from)))),
                ("seen", table::of_numbers(labels.iter().map(|_| seen))),
            ]);
            Ok(Tables::default().with(FEATURES, features?))
        }
    }

    #[test]
    fn no_gene_gets_a_value_from_its_own_label_or_from_a_held_out_one() {
        let registry = Registry::linked(&[&[Plugin::extractor::<Gossip>()]]).unwrap();
        let session = Session::new(&registry);
        let host = session.host();
        let opened =
            registry.extractor("gossip").unwrap().open(Tables::default(), &Settings::default(), &host).unwrap();
        let genes: Vec<String> = (0..200).map(|gene| format!("G{gene}")).collect();
        let population = Population {
            known: (0..200).map(|row| row < 40).collect(),
            pool: (40..200).collect(),
            pool_is_negative: false,
        };

        let plan = Balanced { draws: 1, folds: 4, ratio: 1.0 }.plan(&population, 1).unwrap();
        for (split, positives) in plan.splits.iter().zip([30.0, 30.0, 30.0, 30.0, 40.0]) {
            let Values { columns, .. } = values(&opened, &genes, split, &host).unwrap();
            assert!(columns[0].iter().all(|&own| own == -1.0));
            let (training, scored) = columns[1].split_at(split.training.rows.len());
            assert!(
                training.iter().all(|&seen| seen == positives * 9.0 / 10.0)
                    && scored.iter().all(|&seen| seen == positives)
            );
        }

        // In a repeat, not even the number of labels seen tells a training gene from a scored one.
        let population = Population { known: (0..200).map(|row| row < 25).collect(), ..population };
        let plan = PositiveUnlabeled { repeats: 1, ..Default::default() }.plan(&population, 1).unwrap();
        let Values { columns, .. } = values(&opened, &genes, plan.splits.last().unwrap(), &host).unwrap();
        assert_eq!(columns, [vec![-1.0; 200], vec![16.0; 200]]);
    }
}
