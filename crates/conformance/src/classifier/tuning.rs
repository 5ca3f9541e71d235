//! What tuning relies on.

use oncoprop_plugin::{Settings, json};

use super::data::largest_gap;
use super::{Data, SEED, Subject};
use crate::variants;
use crate::verdict::{Stop, Verdict, ensure};

/// A search may start each fit from the last, and then stops elsewhere. This is a share of the scores' range.
const SEARCH_TOLERANCE: f64 = 0.01;

pub fn default_grid(subject: &Subject) -> Verdict {
    let ((data, test), grid) = (Data::pair()?, variants::grid(subject.plugin.description())?);
    if grid.is_empty() {
        return Err(Stop::Skip("it has no default grid".into()));
    }
    variants::each(grid, |settings| {
        Ok(subject.predict(&Subject { settings, ..*subject }.fit(&data)?, &test).map(drop)?)
    })
}

pub fn search(subject: &Subject) -> Verdict {
    let ((data, test), description) = (Data::pair()?, subject.plugin.description());
    // A recipe's grid may come in any order, and may repeat a point.
    let mut grid = variants::grid(description)?;
    grid.reverse();
    grid.extend(variants::choices(description).into_iter().chain([Settings::default()]));
    let (prepared, training) = (subject.prepare(&data)?, data.training(data.rows().skip(10), SEED));
    for (settings, found) in grid.iter().zip(prepared.search(&training, &grid, &test.features, subject.host)?) {
        let expected = subject.predict(&prepared.fit(&training, settings, subject.host)?, &test)?.scores;
        let (low, high) = expected.iter().fold((f64::MAX, f64::MIN), |(low, high), &x| (low.min(x), high.max(x)));
        let gap = largest_gap(&found, &expected);
        ensure!(
            gap <= SEARCH_TOLERANCE * (high - low) + 1e-9,
            "given {}: a score is off by {gap:.3e}, where they run from {low:.3} to {high:.3}",
            json!(settings)
        );
    }
    Ok(())
}
