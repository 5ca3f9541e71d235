//! What every classifier must do.

use oncoprop_host::Session;
use oncoprop_plugin::{Error, Grid, Model, Predictions, Range, Settings, Training, Value, json};

use crate::support::{Data, REGISTRY, assert_close, host, settings};

/// Each plugin with its defaults, and with each other value of each flag and choice.
fn variants() -> Vec<(&'static str, Value)> {
    let mut variants = Vec::new();
    for description in REGISTRY.entries().map(|entry| entry.handle.description()) {
        variants.push((description.name.as_str(), json!({})));
        for parameter in &description.parameters {
            let values = match &parameter.range {
                Range::Flag => vec![json!(true), json!(false)],
                Range::Choice { choices } => choices.iter().map(|choice| json!(choice)).collect(),
                _ => Vec::new(),
            };
            let others = values.into_iter().filter(|value| *value != parameter.default);
            variants.extend(others.map(|value| (description.name.as_str(), json!({&parameter.name: value}))));
        }
    }
    variants
}

/// Fits every variant. `check` also gets words to name it by.
fn each_model(data: &Data, check: impl Fn(&Model, &str)) {
    for (name, object) in variants() {
        let what = format!("{name} {object}");
        let model = data.prepare(name).fit(&data.training(1), &settings(object), &host());
        check(&model.unwrap_or_else(|error| panic!("{what}: {error}")), &what);
    }
}

/// The handle itself checks that scores are finite and probabilities lie from 0 to 1.
fn assert_ranks(data: &Data, model: &Model, least: f64, what: &str) {
    let Predictions { scores, probabilities } = data.predict(model);
    let mut pairs: Vec<_> = scores.iter().zip(probabilities).collect();
    pairs.sort_by(|a, b| a.partial_cmp(b).unwrap());
    assert!(pairs.is_sorted_by(|a, b| a.1 <= b.1), "{what}: a probability falls as the score rises");
    assert!(data.auroc(&scores) >= least, "{what}: AUROC {}", data.auroc(&scores));
}

#[test]
fn it_learns() {
    // The best possible AUROC is 0.89.
    let test = Data::simulated(600, 5, 2);
    each_model(&Data::simulated(300, 5, 1), |model, what| {
        let one_tree = model.description().name == "c45";
        assert_ranks(&test, model, if one_tree { 0.65 } else { 0.75 }, what);
    });
}

#[test]
fn it_takes_missing_constant_and_repeated_columns() {
    let spoil = |data: Data| {
        data.map(|row, column, x| match column {
            0 if row % 5 == 0 => f64::NAN,
            3 => f64::NAN,
            4 => 0.1,
            5 => data.features.column(1)[row],
            _ => x,
        })
    };
    let test = spoil(Data::simulated(400, 6, 2));
    each_model(&spoil(Data::simulated(200, 6, 1)), |model, what| {
        assert_ranks(&test, model, 0.65, what);
        assert_ranks(&test.map(|_, _, _| f64::NAN), model, 0.5, what);
    });
}

#[test]
fn it_takes_huge_tiny_and_infinite_values() {
    let odd = [f64::MAX, f64::MIN, f64::INFINITY, f64::NEG_INFINITY, 5e-324, 1e300, -0.0];
    let data = Data::simulated(120, 4, 1);
    let wild = data.map(|row, column, x| if (row + column) % 3 == 0 { odd[row % odd.len()] } else { x });
    for training in [&data, &wild, &data.map(|_, _, x| x * 1e-310)] {
        each_model(training, |model, what| assert_ranks(&wild, model, 0.0, what));
    }
    let huge = data.map(|_, _, x| x * 1e300);
    for description in REGISTRY.entries().map(|entry| entry.handle.description()) {
        assert_ranks(&huge, &huge.fit(&description.name, json!({})), 0.75, &description.name);
    }
}

#[test]
fn one_class_is_predicted_as_that_class() {
    for (class, rows) in [(false, 1), (true, 1), (false, 30), (true, 30)] {
        let data = Data { labels: vec![class; rows], ..Data::simulated(rows, 2, 1) };
        each_model(&data, |model, what| {
            assert!(data.predict(model).probabilities.iter().all(|&p| (p > 0.5) == class), "{what}, {rows} rows");
        });
    }
}

#[test]
fn it_takes_tiny_narrow_and_wide_tables() {
    for (rows, width) in [(2, 1), (3, 2), (7, 1), (80, 1), (60, 300)] {
        let mut data = Data::simulated(rows, width, 3);
        data.labels[..2].copy_from_slice(&[false, true]);
        each_model(&data, |model, what| assert_ranks(&data, model, if rows < 10 { 0.0 } else { 0.6 }, what));
    }
    let identical = Data::simulated(50, 2, 1).map(|_, _, _| 1.0);
    each_model(&identical, |model, what| assert_ranks(&identical, model, 0.5, what));
}

#[test]
fn only_the_seed_and_the_set_of_training_rows_matter() {
    let data = Data::simulated(150, 4, 1);
    let rows: Vec<u32> = (0..100).collect();
    for (name, object) in variants() {
        let predict = |table: &Data, rows: Vec<u32>| {
            let labels = rows.iter().map(|&row| data.labels[row as usize]).collect();
            let model =
                table.prepare(name).fit(&Training { rows, labels, seed: 7 }, &settings(object.clone()), &host());
            data.predict(&model.unwrap())
        };
        let expected = predict(&data, rows.clone());
        assert_eq!(predict(&data, rows.iter().map(|row| row * 37 % 100).collect()), expected, "{name} {object}");
        // Only bins may be made from the other rows.
        if !["forest", "boosting"].contains(&name) {
            let others_changed = data.map(|row, _, x| if row < 100 { x } else { 50.0 * x });
            assert_eq!(predict(&others_changed, rows.clone()), expected, "{name} {object}");
        }
    }
}

#[test]
fn a_row_scores_the_same_in_any_company() {
    let test = Data::simulated(600, 4, 2);
    each_model(&Data::simulated(100, 4, 1), |model, what| {
        let all = test.predict(model).scores;
        let scores = |rows: &[u32]| model.predict(&test.features.take(rows), &host()).unwrap().scores;
        assert_eq!(scores(&[599, 256, 0]), [all[599], all[256], all[0]], "{what}");
        assert!(scores(&[]).is_empty(), "{what}");
    });
}

#[test]
fn search_gives_what_fit_and_predict_would() {
    let (data, test) = (Data::simulated(300, 5, 1), Data::simulated(100, 5, 2));
    for description in REGISTRY.entries().map(|entry| entry.handle.description()) {
        let mut grid: Vec<_> = description.grid.iter().flat_map(Grid::points).rev().collect();
        grid.extend([Settings::default(), Settings::default()]);
        for parameter in description.parameters.iter().filter(|p| matches!(p.range, Range::Integer { .. })) {
            grid.push(Settings::default().with(&parameter.name, 2));
        }
        let (prepared, training) = (data.prepare(&description.name), data.training(1));
        for (point, scores) in grid.iter().zip(prepared.search(&training, &grid, &test.features, &host()).unwrap()) {
            let expected = test.predict(&prepared.fit(&training, point, &host()).unwrap()).scores;
            let tolerance = if description.name == "svm" { 1e-2 } else { 1e-6 };
            assert_close(&scores, &expected, tolerance, &format!("{} {point:?}", description.name));
        }
    }
}

#[test]
fn a_saved_model_comes_back_exactly_or_not_at_all() {
    let data = Data::simulated(80, 3, 1).map(|row, _, x| if row == 5 { f64::NAN } else { x });
    each_model(&data, |model, what| {
        let (name, bytes) = (&model.description().name, model.save(&host()).unwrap());
        let load = |name, bytes: &[u8]| REGISTRY.classifier(name).unwrap().load(bytes, &host());
        let loaded = load(name, &bytes).unwrap();
        assert_eq!((data.predict(&loaded), &loaded.save(&host()).unwrap()), (data.predict(model), &bytes), "{what}");
        assert!(bytes.len() < if name == "decorate" { 250_000 } else { 20_000 }, "{what}: {} bytes", bytes.len());

        let refused = |name, bytes: &[u8]| matches!(load(name, bytes), Err(Error::BadInput(_)));
        assert!(refused(if name == "svm" { "smo" } else { "svm" }, &bytes), "{what}");
        for place in (0..bytes.len()).step_by(bytes.len() / 20).chain([bytes.len() - 1]) {
            let mut changed = bytes.clone();
            changed[place] ^= 0x55;
            // A few bits, such as those of gzip's time stamp, mean nothing.
            let harmless = || load(name, &changed).unwrap().save(&host()).unwrap() == bytes;
            assert!(refused(name, &bytes[..place]) && (refused(name, &changed) || harmless()), "{what}, byte {place}");
        }
    });
}

#[test]
fn the_wrong_number_of_columns_is_an_error() {
    let (data, other) = (Data::simulated(40, 3, 1), Data::simulated(40, 2, 1).features);
    each_model(&data, |model, _| {
        let name = &model.description().name;
        let expected = Error::BadInput(format!("{name}: the model has 3 feature columns, but was given 2"));
        assert_eq!(model.predict(&other, &host()), Err(expected.clone()));
        assert_eq!(
            data.prepare(name).search(&data.training(1), &[Settings::default()], &other, &host()),
            Err(expected)
        );
    });
}

#[test]
fn it_stops_when_cancelled() {
    let (data, session) = (Data::simulated(40, 3, 1), Session::new(&REGISTRY));
    session.cancel.set();
    each_model(&data, |model, what| {
        let fitted =
            data.prepare(&model.description().name).fit(&data.training(1), &Settings::default(), &session.host());
        assert!(matches!(fitted, Err(Error::Cancelled)), "{what}");
        assert_eq!(model.predict(&data.features, &session.host()), Err(Error::Cancelled), "{what}");
    });
}

#[test]
fn the_ends_of_every_numeric_range_work() {
    let data = Data::simulated(60, 3, 1);
    for (name, object) in variants().into_iter().filter(|(name, _)| *name != "decorate") {
        for parameter in &REGISTRY.classifier(name).unwrap().description().parameters {
            let ends = match parameter.range {
                Range::Number { min, max } => [json!(min), json!(max)],
                Range::Integer { min, max } => [json!(min), json!(max.min(1000))],
                _ => continue,
            };
            for end in ends {
                let mut object = object.clone();
                object[&parameter.name] = end;
                assert_ranks(&data, &data.fit(name, object.clone()), 0.0, &format!("{name} {object}"));
            }
        }
    }
}
