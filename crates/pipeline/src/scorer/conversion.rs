//! How a column of evidence becomes what a classifier sees. It is saved with each model.

use arrow_buffer::ScalarBuffer;
use oncoprop_recipe::{Recipe, Scale};
use oncoprop_stats::significance;
use oncoprop_tables::column::Kind;
use serde::{Deserialize, Serialize};

use crate::evidence::Column;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Conversion {
    pub name: String,
    pub kind: Kind,
    pub scale: Scale,
    /// Whether an untested gene gets P = 1 or a score of 0, rather than staying missing.
    pub fill: bool,
}

impl Conversion {
    pub fn of(column: &Column, recipe: &Recipe) -> Self {
        let scale = if column.kind == Kind::PValue { recipe.p_values } else { recipe.scores };
        Self { name: column.name.clone(), kind: column.kind, scale, fill: recipe.fill }
    }

    pub fn apply(&self, values: &[f64]) -> ScalarBuffer<f64> {
        let is_p = self.kind == Kind::PValue;
        let log = |x: f64| x.abs().ln_1p().copysign(x);
        let first = |x: f64| if is_p { significance(x) } else { log(x) };
        let filled = values.iter().map(|&x| if x.is_nan() && self.fill { f64::from(is_p) } else { x });
        match self.scale {
            Scale::Raw => filled.collect(),
            Scale::Log => filled.map(first).collect(),
            Scale::LogLog => filled.map(first).map(log).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_untested_gene_stays_missing_unless_it_is_filled() {
        let apply =
            |kind, scale, fill| Conversion { name: String::new(), kind, scale, fill }.apply(&[f64::NAN, 0.01]).to_vec();
        assert_eq!(apply(Kind::PValue, Scale::Raw, true), [1.0, 0.01]);
        assert_eq!(apply(Kind::PValue, Scale::Log, true), [0.0, 2.0]);
        assert_eq!(apply(Kind::PValue, Scale::LogLog, true), [0.0, 2.0_f64.ln_1p()]);
        assert_eq!(apply(Kind::Score, Scale::Raw, true), [0.0, 0.01]);
        assert!(apply(Kind::PValue, Scale::Log, false)[0].is_nan());
    }
}
