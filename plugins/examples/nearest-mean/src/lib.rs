//! An oncoprop classifier: is a gene nearer to the mean positive or to the mean negative?

use oncoprop_plugin::{Classifier, Description, Error, Host, Matrix, Plugin, Predictions, Result, Settings, Training};

oncoprop_plugin::export!(&[Plugin::classifier::<NearestMean>()]);

/// For each column, the point midway between the classes' means and the weight of a step away from it.
struct NearestMean(Vec<(f64, f64)>);

impl Classifier for NearestMean {
    type Features = Matrix;

    fn describe() -> Description {
        Description::classifier("nearest-mean", env!("CARGO_PKG_VERSION"), "The nearer of the two classes' means")
    }

    fn fit(features: &Matrix, training: &Training, _: &Settings, _: &Host) -> Result<Self> {
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let learn = |column: &[f64]| {
            let rows = || column.iter().zip(&training.labels).filter(|(x, _)| x.is_finite());
            let class = |class| rows().filter(|row| *row.1 == class).map(|row| *row.0).collect::<Vec<_>>();
            let (negative, positive) = (mean(&class(false)), mean(&class(true)));
            let middle = (negative + positive) / 2.0;
            (middle, (positive - negative) / mean(&rows().map(|(x, _)| (x - middle).powi(2)).collect::<Vec<_>>()))
        };
        Ok(Self(features.take(&training.rows).columns().map(learn).collect()))
    }

    fn predict(&self, features: &Matrix, _: &Host) -> Result<Predictions> {
        if features.width() != self.0.len() {
            return Err(Error::bad_input("the model was fitted on another number of columns"));
        }
        // A missing value, a constant column and a class without rows all give NaN, and count for nothing.
        let terms =
            |row: usize| features.columns().zip(&self.0).map(move |(x, (middle, weight))| (x[row] - middle) * weight);
        let score = |row| terms(row).filter(|term| term.is_finite()).sum();
        Ok(Predictions::from_log_odds((0..features.rows()).map(score).collect()))
    }

    fn save(&self, _: &Host) -> Result<Vec<u8>> {
        oncoprop_plugin::to_bytes(&self.0)
    }

    fn load(bytes: &[u8], _: &Host) -> Result<Self> {
        oncoprop_plugin::from_bytes(bytes).map(Self)
    }
}
