//! The settings to try, from a plugin's description.

use oncoprop_plugin::{Description, Grid, Range, Settings, Value, json};

use crate::verdict::{Verdict, ensure, given};

const MOST_POINTS: usize = 1000;

/// The defaults, then each other value of each flag and choice. Those usually select other code.
pub fn choices(description: &Description) -> Vec<Settings> {
    let mut variants = vec![Settings::default()];
    for parameter in &description.parameters {
        let values: Vec<Value> = match &parameter.range {
            Range::Flag => vec![json!(true), json!(false)],
            Range::Choice { choices } => choices.iter().map(|choice| json!(choice)).collect(),
            _ => Vec::new(),
        };
        let others = values.into_iter().filter(|value| *value != parameter.default);
        variants.extend(others.map(|value| Settings::default().with(&parameter.name, value)));
    }
    variants
}

/// Every point of the default grid.
pub fn grid(description: &Description) -> Verdict<Vec<Settings>> {
    let size = description.grid.iter().map(Grid::size).fold(0, usize::saturating_add);
    ensure!(size <= MOST_POINTS, "its default grid has more than {MOST_POINTS} points, too many to tune over");
    Ok(description.grid.iter().flat_map(Grid::points).collect())
}

/// Runs `test` with each of the settings, and names any that are not the defaults in a failure.
pub fn each(variants: Vec<Settings>, test: impl Fn(&Settings) -> Verdict) -> Verdict {
    variants.iter().try_for_each(|settings| {
        if settings.0.is_empty() { test(settings) } else { given(json!(settings), || test(settings)) }
    })
}
