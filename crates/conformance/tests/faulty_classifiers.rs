//! A classifier with one fault fails the check for that fault.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, Weak};

use oncoprop_plugin::{
    Classifier, Description, Error, Host, Matrix, Plugin, Predictions, Prepare, Result, Settings, Training, from_bytes,
    json, to_bytes,
};

use crate::support::Report;

const SOUND: u8 = 0;
const IMPROBABLE: u8 = 1;
const FALLING_PROBABILITY: u8 = 2;
const IGNORES_LABELS: u8 = 3;
const PASSES_NAN_ON: u8 = 4;
const DIVIDES_BY_ZERO: u8 = 5;
const NEEDS_BOTH_CLASSES: u8 = 6;
const NEEDS_TWO_COLUMNS: u8 = 7;
const UNSEEDED: u8 = 8;
const CENTRES_PREDICTIONS: u8 = 9;
const FAVOURS_LATE_ROWS: u8 = 10;
const SCALES_BY_ALL_ROWS: u8 = 11;
const TIED_TO_A_THREAD: u8 = 12;
const BORROWS_FEATURES: u8 = 13;
const SAVES_ROUNDED: u8 = 14;
const UNWRAPS_ON_LOAD: u8 = 15;
const BREAKS_ON_THE_GRID: u8 = 16;
const SEARCHES_WRONGLY: u8 = 17;
const SHARES_SCRATCH: u8 = 18;

struct Shared(Arc<Matrix>, std::thread::ThreadId);

impl Prepare for Shared {
    fn prepare(features: Matrix, _: &Host) -> Result<Self> {
        Ok(Self(Arc::new(features), std::thread::current().id()))
    }
}

/// Weighs each column by its covariance with the labels.
struct Toy<const FAULT: u8> {
    weights: Vec<f64>,
    features: Option<Weak<Matrix>>,
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.filter(|x| !x.is_nan()).fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
    sum / f64::max(count, 1.0)
}

impl<const FAULT: u8> Classifier for Toy<FAULT> {
    type Features = Shared;

    fn describe() -> Description {
        Description::classifier("toy", "1", "")
            .number("gain", 1.0, 0.0, 9.0, "")
            .grid(&[("gain", &[json!(1), json!(2)])])
    }

    fn fit(Shared(all, thread): &Shared, training: &Training, settings: &Settings, _: &Host) -> Result<Self> {
        static FITS: AtomicU32 = AtomicU32::new(0);
        let (gain, share) = (settings.number("gain")?, mean(training.labels.iter().map(|&label| label.into())));
        assert!(FAULT != NEEDS_BOTH_CLASSES || training.rows.len() == 1 || share > 0.0);
        assert!(FAULT != NEEDS_TWO_COLUMNS || all.width() > 1);
        assert!(FAULT != BREAKS_ON_THE_GRID || gain == 1.0);
        assert!(FAULT != TIED_TO_A_THREAD || *thread == std::thread::current().id());
        let weigh = |column: &[f64]| {
            let values = || training.rows.iter().map(|&row| column[row as usize]);
            let terms = || values().zip(&training.labels).map(|(x, &label)| x * (f64::from(label) - share));
            gain * match FAULT {
                IGNORES_LABELS => 1.0,
                UNSEEDED => mean(terms()) + 1e-12 * f64::from(FITS.fetch_add(1, Ordering::Relaxed)),
                FAVOURS_LATE_ROWS => mean(terms().skip(training.rows.len() / 2)),
                SCALES_BY_ALL_ROWS => mean(terms()) / (1.0 + mean(column.iter().map(|x| x.abs()))),
                DIVIDES_BY_ZERO if values().all(|x| x == 0.0) => f64::NAN,
                _ => mean(terms()),
            }
        };
        let mut weights: Vec<f64> = all.columns().map(weigh).collect();
        if FAULT == SHARES_SCRATCH {
            static SCRATCH: Mutex<Vec<f64>> = Mutex::new(Vec::new());
            *SCRATCH.lock().unwrap() = weights;
            std::thread::sleep(std::time::Duration::from_millis(5));
            weights = SCRATCH.lock().unwrap().clone();
        }
        let features = (FAULT == BORROWS_FEATURES).then(|| Arc::downgrade(all));
        Ok(Self { weights, features })
    }

    fn predict(&self, features: &Matrix, _: &Host) -> Result<Predictions> {
        if self.features.as_ref().is_some_and(|features| features.upgrade().is_none()) {
            return Err(Error::failed("the features are gone"));
        }
        let known = |x: f64| if x.is_nan() && FAULT != PASSES_NAN_ON { 0.0 } else { x };
        let score = |row: usize| features.columns().zip(&self.weights).map(|(x, w)| known(x[row]) * w).sum::<f64>();
        let centre = if FAULT == CENTRES_PREDICTIONS { mean((0..features.rows()).map(score)) } else { 0.0 };
        let mut predictions = Predictions::from_log_odds((0..features.rows()).map(|row| score(row) - centre).collect());
        for p in &mut predictions.probabilities {
            match FAULT {
                IMPROBABLE => *p *= 2.0,
                FALLING_PROBABILITY => *p = 1.0 - *p,
                _ => {}
            }
        }
        Ok(predictions)
    }

    fn save(&self, _: &Host) -> Result<Vec<u8>> {
        let saved = |&weight: &f64| if FAULT == SAVES_ROUNDED { f64::from(weight as f32) } else { weight };
        to_bytes(&self.weights.iter().map(saved).collect::<Vec<_>>())
    }

    fn load(bytes: &[u8], _: &Host) -> Result<Self> {
        let weights = from_bytes(bytes);
        assert!(FAULT != UNWRAPS_ON_LOAD || weights.is_ok());
        Ok(Self { weights: weights?, features: None })
    }

    fn search(all: &Shared, rows: &Training, grid: &[Settings], test: &Matrix, host: &Host) -> Result<Vec<Vec<f64>>> {
        let scores = |point: usize| {
            let settings = &grid[if FAULT == SEARCHES_WRONGLY { 0 } else { point }];
            Ok(Self::fit(all, rows, settings, host)?.predict(test, host)?.scores)
        };
        (0..grid.len()).map(scores).collect()
    }
}

fn report<const FAULT: u8>() -> Report {
    Report::of_linked(Plugin::classifier::<Toy<FAULT>>())
}

#[test]
fn without_a_fault_it_passes_everything() {
    let report = report::<SOUND>();
    assert!(report.failed.is_empty() && report.skipped.is_empty(), "{report:?}");
}

#[test]
fn a_narrow_fault_fails_only_its_own_check() {
    assert_eq!(report::<FALLING_PROBABILITY>().failed_checks(), ["probability-order"]);
    assert_eq!(report::<PASSES_NAN_ON>().failed_checks(), ["missing-values"]);
    assert_eq!(report::<DIVIDES_BY_ZERO>().failed_checks(), ["constant-columns"]);
    assert_eq!(report::<NEEDS_BOTH_CLASSES>().failed_checks(), ["one-class"]);
    assert_eq!(report::<NEEDS_TWO_COLUMNS>().failed_checks(), ["small-and-wide"]);
    assert_eq!(report::<CENTRES_PREDICTIONS>().failed_checks(), ["predicted-row-order"]);
    assert_eq!(report::<FAVOURS_LATE_ROWS>().failed_checks(), ["training-row-order"]);
    assert_eq!(report::<SCALES_BY_ALL_ROWS>().failed_checks(), ["only-training-rows"]);
    assert_eq!(report::<TIED_TO_A_THREAD>().failed_checks(), ["concurrent-fits"]);
    assert_eq!(report::<SHARES_SCRATCH>().failed_checks(), ["concurrent-fits"]);
    assert_eq!(report::<SAVES_ROUNDED>().failed_checks(), ["save-and-load"]);
    assert_eq!(report::<UNWRAPS_ON_LOAD>().failed_checks(), ["damaged-model"]);
    assert_eq!(report::<SEARCHES_WRONGLY>().failed_checks(), ["search"]);
}

#[test]
fn a_wide_fault_is_named_by_its_own_check() {
    for (report, check, words) in [
        (report::<IMPROBABLE>(), "output-length-and-range", "toy: gave a probability outside 0 to 1"),
        (report::<IGNORES_LABELS>(), "easy-signal", "given positives that are lower: its AUROC is 0.0"),
        (report::<UNSEEDED>(), "determinism", "a second fit moved a score by"),
        (report::<BORROWS_FEATURES>(), "model-outlives-features", "given that the features were released"),
        (report::<BREAKS_ON_THE_GRID>(), "default-grid", "given {\"gain\":2}: toy: panicked"),
    ] {
        assert!(report.failed.get(check).is_some_and(|fault| fault.contains(words)), "{check}: {report:?}");
    }
}
