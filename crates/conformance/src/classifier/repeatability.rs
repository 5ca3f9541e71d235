//! What must not change a classifier's results.

use oncoprop_plugin::Result;

use super::data::{gaps, largest_gap};
use super::learning::ensure_learned;
use super::{Data, SEED, Subject};
use crate::threads;
use crate::verdict::{Verdict, ensure, given};

/// The mean change in probability that is put down to rounding and to where a solver stops.
const ORDER_TOLERANCE: f64 = 0.01;
/// Libraries of linear algebra sum a row's terms in an order that depends on its place in the table.
const ROUNDING: f64 = 1e-9;

pub fn determinism(subject: &Subject) -> Verdict {
    let (data, test) = Data::pair()?;
    let run = |threads| threads::on(threads, || subject.predict(&subject.fit(&data)?, &test));
    let first = run(1)?;
    for (threads, case) in [(1, "a second fit"), (3, "a fit on three threads")] {
        let again = run(threads)?;
        ensure!(again == first, "{case} moved a score by {:e}", largest_gap(&again.scores, &first.scores));
    }
    Ok(())
}

pub fn predicted_row_order(subject: &Subject) -> Verdict {
    let (data, test) = Data::pair()?;
    let model = subject.fit(&data)?;
    let all = subject.predict(&model, &test)?;
    for (case, rows) in [("in reverse order", test.rows().rev().collect()), ("among three", vec![299, 256, 0])] {
        let some = model.predict(&test.features.take(&rows), subject.host)?;
        for (place, &row) in rows.iter().enumerate() {
            let before = (all.scores[row as usize], all.probabilities[row as usize]);
            let after = (some.scores[place], some.probabilities[place]);
            let is_alike = |a: f64, b: f64| (a - b).abs() <= ROUNDING * a.abs().max(1.0);
            ensure!(
                is_alike(before.0, after.0) && is_alike(before.1, after.1),
                "row {row} has the score and probability {before:?}, but {after:?} {case}"
            );
        }
    }
    Ok(())
}

/// A method that draws rows at random may give another model for another order, as it would for another seed.
pub fn training_row_order(subject: &Subject) -> Verdict {
    let (data, test) = Data::pair()?;
    let prepared = subject.prepare(&data)?;
    let run = |rows: &[u32], seed| -> Result<_> {
        let model = prepared.fit(&data.training(rows.iter().copied(), seed), subject.settings, subject.host)?;
        Ok(subject.predict(&model, &test)?.probabilities)
    };
    let mut rows: Vec<u32> = data.rows().collect();
    let first = run(&rows, SEED)?;
    let change = |other: Vec<f64>| gaps(&first, &other).sum::<f64>() / first.len() as f64;
    let by_seed = change(run(&rows, SEED + 1)?).max(change(run(&rows, SEED + 2)?));
    for (last, name) in [(true, "positives"), (false, "negatives")] {
        rows.sort_by_key(|&row| data.labels[row as usize] == last);
        let by_order = change(run(&rows, SEED)?);
        ensure!(
            by_order <= ORDER_TOLERANCE + 3.0 * by_seed,
            "listing the {name} last moves probabilities by {by_order:.3} on average, and another seed by {by_seed:.3}"
        );
    }
    Ok(())
}

/// Moves one row that is not trained on from far away to much farther, which leaves every rank as it was.
pub fn only_training_rows(subject: &Subject) -> Verdict {
    let (test, data) = Data::pair()?;
    let training = data.training(data.rows().skip(100).step_by(2), SEED);
    let fit = |far: f64| {
        let data = data.map(|row, column, x| if row == 0 && column % 2 == 0 { far } else { x })?;
        subject.prepare(&data)?.fit(&training, subject.settings, subject.host)
    };
    let (near, far) = (fit(10.0)?, fit(1e6)?);
    given("some of the prepared rows to train on", || ensure_learned(subject, &near, &test))?;
    let gap = largest_gap(&subject.predict(&near, &test)?.scores, &subject.predict(&far, &test)?.scores);
    ensure!(gap <= 1e-6, "changing a row that it was not to train on moved a score by {gap:.2e}");
    Ok(())
}

pub fn concurrent_fits(subject: &Subject) -> Verdict {
    let (data, test) = Data::pair()?;
    let (prepared, shared) = (subject.prepare(&data)?, subject.fit(&data)?);
    let agree = threads::agree(|number| {
        let training = data.training(data.rows().filter(|&row| u64::from(row) % 4 != number), number);
        let model = prepared.fit(&training, subject.settings, subject.host)?;
        let own_rows = test.map(|_, _, x| x + number as f64)?;
        Ok([subject.predict(&model, &test)?, subject.predict(&shared, &own_rows)?])
    })?;
    ensure!(agree, "fits and predictions give other results side by side than one after the other");
    Ok(())
}
