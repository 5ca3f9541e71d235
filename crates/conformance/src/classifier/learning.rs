//! What a classifier gives, on easy tables and on awkward ones.

use oncoprop_plugin::{Model, Predictions};

use super::{Data, Subject};
use crate::verdict::{Verdict, ensure, given, unless_refused};

/// The best possible AUROC on the usual tables is 0.99, and one column alone gives 0.92.
const LEAST_AUROC: f64 = 0.8;

pub fn ensure_learned(subject: &Subject, model: &Model, test: &Data) -> Verdict {
    let auroc = test.auroc(&subject.predict(model, test)?.scores);
    ensure!(auroc >= LEAST_AUROC, "its AUROC is {auroc:.2} on a problem where {LEAST_AUROC} is easy");
    Ok(())
}

/// The handle itself refuses a wrong length, a score that is not finite and a probability out of range.
pub fn output(subject: &Subject) -> Verdict {
    let model = subject.fit(&Data::pair()?.0)?;
    for rows in [1000, 1, 0] {
        given(format!("{rows} rows"), || Ok(subject.predict(&model, &Data::simulated(rows, 6, 2)?)?))?;
    }
    let far = Data::pair()?.1.map(|_, _, x| x * 1e6)?;
    given("values far outside the training range", || Ok(subject.predict(&model, &far).map(drop)?))
}

pub fn probability_order(subject: &Subject) -> Verdict {
    let (data, test) = Data::pair()?;
    let Predictions { scores, probabilities } = subject.predict(&subject.fit(&data)?, &test)?;
    let mut rows: Vec<_> = scores.into_iter().zip(probabilities).collect();
    rows.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    for (&(low, before), &(high, after)) in rows.iter().zip(rows.iter().skip(1)) {
        ensure!(
            before <= after,
            "the probability falls from {before} to {after} as the score rises from {low} to {high}"
        );
    }
    Ok(())
}

pub fn easy_signal(subject: &Subject) -> Verdict {
    let (data, test) = Data::pair()?;
    ensure_learned(subject, &subject.fit(&data)?, &test)?;
    // A model that ignored the labels could pass in one direction by luck.
    let mirror = |data: &Data| data.map(|_, _, x| -x);
    given("positives that are lower", || ensure_learned(subject, &subject.fit(&mirror(&data)?)?, &mirror(&test)?))
}

pub fn missing_values(subject: &Subject) -> Verdict {
    let (data, test) = Data::pair()?;
    let blank = |row, column, x| if column == 5 || (row + column) % 10 == 0 { f64::NAN } else { x };
    let (holed, holed_test) = (data.map(blank)?, test.map(blank)?);
    let model = given("NaN in the training rows", || Ok(subject.fit(&holed)?))?;
    given("NaN here and there, and in all of one column", || ensure_learned(subject, &model, &holed_test))?;
    given("rows of nothing but NaN", || Ok(subject.predict(&model, &test.map(|_, _, _| f64::NAN)?)?))?;
    given("NaN only in the predicted rows", || ensure_learned(subject, &subject.fit(&data)?, &holed_test))
}

pub fn constant_columns(subject: &Subject) -> Verdict {
    let (data, test) = Data::pair()?;
    let spoil = |data: &Data| {
        data.map(|row, column, x| match column {
            3 => 0.0,
            // The mean of many 0.1s is not exactly 0.1, so the spread comes out tiny and not 0.
            4 => 0.1,
            5 => data.features.column(0)[row],
            _ => x,
        })
    };
    let model = subject.fit(&spoil(&data)?)?;
    ensure_learned(subject, &model, &spoil(&test)?)?;
    given("columns that vary only in the predicted rows", || Ok(subject.predict(&model, &test)?))?;
    given("rows that are all alike", || predict_unless_refused(subject, &data.map(|_, _, _| 1.0)?).map(drop))
}

pub fn one_class(subject: &Subject) -> Verdict {
    for (class, name) in [(false, "negatives"), (true, "positives")] {
        given(format!("only {name}"), || {
            let data = Data { labels: vec![class; 30], ..Data::simulated(30, 3, 1)? };
            for p in predict_unless_refused(subject, &data)?.into_iter().flat_map(|it| it.probabilities) {
                ensure!(if class { p >= 0.5 } else { p <= 0.5 }, "it gave a training row the probability {p}");
            }
            Ok(())
        })?;
    }
    Ok(())
}

pub fn small_and_wide(subject: &Subject) -> Verdict {
    for (rows, width) in [(1, 2), (2, 1), (3, 2), (60, 1), (30, 200)] {
        let data = Data::simulated(rows, width, 3)?;
        given(format!("{rows} rows of {width} columns"), || predict_unless_refused(subject, &data))?;
    }
    Ok(())
}

/// A classifier may refuse to fit, but a model that it did fit must predict.
fn predict_unless_refused(subject: &Subject, data: &Data) -> Verdict<Option<Predictions>> {
    Ok(unless_refused(subject.fit(data))?.map(|model| subject.predict(&model, data)).transpose()?)
}
