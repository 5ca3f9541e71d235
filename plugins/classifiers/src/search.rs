//! Splits a grid into paths whose points can share work.

use oncoprop_plugin::{Result, Settings};

/// The scores for each point of `grid`. `path` gets the points that differ only in the numeric parameter `axis`, as
/// one of their settings and the rising values of that parameter, and gives the scores for each value.
pub fn along(
    grid: &[Settings],
    axis: &str,
    mut path: impl FnMut(&Settings, &[f64]) -> Result<Vec<Vec<f64>>>,
) -> Result<Vec<Vec<f64>>> {
    let values = grid.iter().map(|settings| settings.number(axis)).collect::<Result<Vec<_>>>()?;
    let others: Vec<_> = grid.iter().map(|settings| settings.clone().with(axis, 0)).collect();
    let mut waiting: Vec<_> = (0..grid.len()).collect();
    waiting.sort_by(|&a, &b| values[a].total_cmp(&values[b]));

    let mut scores = vec![Vec::new(); grid.len()];
    while let Some(&first) = waiting.first() {
        let points: Vec<_> = waiting.extract_if(.., |point| others[*point] == others[first]).collect();
        let rising: Vec<_> = points.iter().map(|&point| values[point]).collect();
        for (point, column) in points.into_iter().zip(path(&grid[first], &rising)?) {
            scores[point] = column;
        }
    }
    Ok(scores)
}

/// As [`along`], where `axis` counts the parts of a model and a smaller model is a prefix of a larger one. `path` gets
/// the settings of the largest.
pub fn prefixes(
    grid: &[Settings],
    axis: &str,
    mut path: impl FnMut(&Settings, &[usize]) -> Result<Vec<Vec<f64>>>,
) -> Result<Vec<Vec<f64>>> {
    along(grid, axis, |settings, values| {
        let counts: Vec<_> = values.iter().map(|&value| value as usize).collect();
        path(&settings.clone().with(axis, counts[counts.len() - 1]), &counts)
    })
}
