//! The example plugins and the faulty ones, loaded as shared libraries.

use oncoprop_host::Session;
use oncoprop_plugin::{Labels, Matrix, Settings, Tables, Training, table};

use crate::support::{C_EXAMPLE, Report, assert_all_pass, compile, copy_built, in_repository, load, names};

fn examples() -> oncoprop_host::Registry {
    let folder = tempfile::tempdir().unwrap();
    compile(&in_repository(C_EXAMPLE), folder.path(), "fisher");
    copy_built("oncoprop_nearest_mean", folder.path());
    copy_built("oncoprop_known_neighbours", folder.path());
    let (registry, problems) = load(folder.path());
    assert_eq!(problems, [""; 0]);
    registry
}

#[test]
fn the_examples_pass() {
    let registry = examples();
    assert_eq!(names(&registry), ["fisher-score", "known-neighbours", "nearest-mean"]);
    assert_all_pass(&registry, &["default-grid", "p-value-range", "optional-inputs", "every-choice"]);
}

#[test]
fn the_classifiers_give_the_scores_of_their_formulas() {
    let registry = examples();
    let session = Session::new(&registry);
    let (host, column) = (session.host(), |values: &[f64]| Matrix::unnamed(vec![values.to_vec()]).unwrap());
    let training = Training { rows: vec![4, 1, 2, 3], labels: vec![true, false, false, true], seed: 0 };
    // The means are 1 and 5. The variance is 1 within a class, and 5 about the midpoint.
    for (name, slope) in [("nearest-mean", 4.0 / 5.0), ("fisher-score", 4.0 / 1.16)] {
        let prepared = registry.classifier(name).unwrap().prepare(&column(&[99.0, 0.0, 2.0, 4.0, 6.0]), &host).unwrap();
        let model = prepared.fit(&training, &Settings::default(), &host).unwrap();
        let scores = model.predict(&column(&[4.0, 1.0, f64::NAN]), &host).unwrap().scores;
        let close = scores.iter().zip([slope, -2.0 * slope, 0.0]).all(|(found, due)| (found - due).abs() < 1e-12);
        assert!(close, "{name}: {scores:?}");
    }
}

#[test]
fn the_extractor_gives_the_share_of_known_neighbours() {
    let registry = examples();
    let session = Session::new(&registry);
    let edges = [("gene_a", table::of_texts(["A", "A", "D"])), ("gene_b", table::of_texts(["B", "C", "A"]))];
    let inputs = Tables::default().with("network", table::new(edges).unwrap());
    let settings = Settings::default().with("smoothing", 1);
    let opened = registry.extractor("known-neighbours").unwrap().open(inputs, &settings, &session.host()).unwrap();
    let labels = Labels::new([("A", None), ("B", Some(true)), ("C", Some(false)), ("Z", None)]);
    let tables = opened.extract(Some(&labels), 0, &session.host()).unwrap();
    let shares: Vec<_> = table::numbers(tables.get("features").unwrap(), "share").unwrap().iter().collect();
    assert_eq!(shares, [Some(0.25), Some(0.0), Some(0.0), None]);
}

#[test]
fn a_panic_and_a_wrong_length_are_failures_and_not_crashes() {
    let folder = tempfile::tempdir().unwrap();
    compile(&in_repository("tests/plugins/faulty.c"), folder.path(), "faulty");
    copy_built("oncoprop_panicking_plugin", folder.path());
    let (registry, _) = load(folder.path());
    assert_eq!(names(&registry), ["hangs", "hogs-memory", "panics", "prints", "segfaults", "wrong-length"]);
    let failure = |name| Report::of(&registry, name).failed["output-length-and-range"].clone();
    assert_eq!(
        failure("wrong-length"),
        "given 1000 rows: wrong-length: gave 999 scores for 1000 rows. \
         It must give a finite score and a probability from 0 to 1 for each of any number of rows."
    );
    assert!(failure("panics").starts_with("panics: panicked: this classifier always panics. "));
}
