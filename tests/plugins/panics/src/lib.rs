//! A classifier that panics, for tests.

use oncoprop_plugin::{Classifier, Description, Host, Matrix, Plugin, Predictions, Result, Settings, Training};

oncoprop_plugin::export!(&[Plugin::classifier::<Panics>()]);

struct Panics;

impl Classifier for Panics {
    type Features = Matrix;

    fn describe() -> Description {
        Description::classifier("panics", "1", "Panics while it fits")
    }

    fn fit(_: &Matrix, _: &Training, _: &Settings, _: &Host) -> Result<Self> {
        panic!("this classifier always panics")
    }

    fn predict(&self, features: &Matrix, _: &Host) -> Result<Predictions> {
        Ok(Predictions::from_log_odds(vec![0.0; features.rows()]))
    }

    fn save(&self, _: &Host) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn load(_: &[u8], _: &Host) -> Result<Self> {
        Ok(Self)
    }
}
