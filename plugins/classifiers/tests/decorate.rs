//! DECORATE's own logic, over members whose answers are known.

use std::sync::Mutex;

use oncoprop_host::{Registry, Session};
use oncoprop_plugin::{
    Classifier, Description, Error, Host, Matrix, Plugin, Predictions, Result, Settings, Training, json,
};

use crate::support::{Data, assert_close, host, settings};

#[test]
fn one_seat_is_the_mean_of_its_members() {
    let data = Data::simulated(100, 4, 1);
    let [a, b] = [("logistic", json!({"c": 0.01})), ("c45", json!({}))]
        .map(|(name, object)| data.predict(&data.fit(name, object)));
    let expected: Vec<_> = a.probabilities.iter().zip(b.probabilities).map(|(a, b)| (a + b) / 2.0).collect();
    for (limit, combine) in [("size", "vote"), ("iterations", "separate")] {
        let object = json!({"members": [{"plugin": "logistic", "c": 0.01}, "c45"], limit: 1, "combine": combine});
        assert_close(&data.predict(&data.fit("decorate", object)).scores, &expected, 1e-15, combine);
    }
}

#[test]
fn more_seats_never_add_training_errors() {
    let data = Data::simulated(80, 4, 1);
    let errors = [1, 2, 4, 8, 15].map(|size| {
        let scores = data.predict(&data.fit("decorate", json!({"members": ["c45"], "size": size}))).scores;
        scores.iter().zip(&data.labels).filter(|&(&p, &label)| (p > 0.5) != label).count()
    });
    assert!(errors.is_sorted_by(|a, b| a >= b) && errors[4] < errors[0], "{errors:?}");
}

#[test]
fn a_bad_member_is_named() {
    let data = Data::simulated(20, 2, 1);
    let error = |member| {
        data.prepare("decorate").fit(&data.training(1), &settings(json!({"members": [member]})), &host()).err().unwrap()
    };
    let unknown = "decorate: there is no classifier `oracle`; see `oncoprop plugins list`";
    assert_eq!(error(json!("oracle")), Error::bad_input(unknown));
    assert!(
        matches!(error(json!({"plugin": "smo", "k": 1})), Error::BadInput(text) if text.contains("no parameter `k`"))
    );
}

/// Gives 0.8 where the first column is positive and 0.1 elsewhere, and records what it was fitted to.
struct Recorder;

static SEEN: Mutex<Vec<Data>> = Mutex::new(Vec::new());

impl Classifier for Recorder {
    type Features = Matrix;

    fn describe() -> Description {
        Description::classifier("recorder", "1", "")
    }

    fn fit(features: &Matrix, training: &Training, _: &Settings, _: &Host) -> Result<Self> {
        SEEN.lock().unwrap().push(Data { features: features.take(&training.rows), labels: training.labels.clone() });
        Ok(Self)
    }

    fn predict(&self, features: &Matrix, _: &Host) -> Result<Predictions> {
        Ok(Predictions::from_probabilities(
            features.column(0).iter().map(|&x| if x > 0.0 { 0.8 } else { 0.1 }).collect(),
        ))
    }

    fn save(&self, _: &Host) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn load(_: &[u8], _: &Host) -> Result<Self> {
        Ok(Self)
    }
}

#[test]
fn artificial_rows_resemble_the_real_ones_and_contradict_the_committee() {
    let registry = Registry::linked(&[oncoprop_classifiers::PLUGINS, &[Plugin::classifier::<Recorder>()]]).unwrap();
    let session = Session::new(&registry);
    let data = Data::new(vec![vec![-3.0, -1.0, 1.0, 3.0], vec![7.0; 4]], [false, false, true, true]);
    let object = json!({"members": ["recorder"], "size": 400, "iterations": 500, "artificial": 2.6});
    data.prepare("decorate").fit(&data.training(1), &settings(object), &session.host()).unwrap();

    let seen = SEEN.lock().unwrap();
    assert_eq!((seen.len(), seen[0].labels.len()), (400, 4));
    let mut rows = Vec::new();
    for fit in &seen[1..] {
        assert_eq!((&fit.features.column(0)[..4], fit.features.column(1)), (data.features.column(0), &[7.0; 14][..]));
        rows.extend(fit.features.column(0).iter().copied().zip(fit.labels.iter().copied()).skip(4));
    }
    let (mean, sd) = oncoprop_stats::mean_and_sd(&rows.iter().map(|row| row.0).collect::<Vec<_>>());
    assert_close(&[mean, sd], &[0.0, (20.0_f64 / 3.0).sqrt()], 0.12, "mean and sd");
    let rates = [true, false].map(|high| {
        let side = || rows.iter().filter(|row| (row.0 > 0.0) == high);
        side().filter(|row| row.1).count() as f64 / side().count() as f64
    });
    assert_close(&rates, &[0.2, 0.9], 0.03, "shares of positives");
}
