//! What every classifier owes its caller, done once: column checks, a fixed row order and checksummed saves.

use std::io::{Read, Write};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use oncoprop_plugin::{
    Classifier, Description, Error, Host, Matrix, Predictions, Prepare, Result, Settings, Training, from_bytes,
    to_bytes,
};

/// Raise it when the saved form of any model changes.
const FORMAT: u32 = 1;

/// A model or prepared features, with the number of columns that it was made from.
pub struct Guarded<T> {
    inner: T,
    width: usize,
}

impl<T> Guarded<T> {
    fn check_width(&self, features: &Matrix) -> Result<()> {
        let (expected, found) = (self.width, features.width());
        if found != expected {
            return Err(Error::bad_input(format!("the model has {expected} feature columns, but was given {found}")));
        }
        Ok(())
    }
}

impl<F: Prepare> Prepare for Guarded<F> {
    fn prepare(features: Matrix, host: &Host) -> Result<Self> {
        Ok(Self { width: features.width(), inner: F::prepare(features, host)? })
    }
}

impl<C: Classifier> Classifier for Guarded<C> {
    type Features = Guarded<C::Features>;

    fn describe() -> Description {
        C::describe()
    }

    fn fit(features: &Self::Features, training: &Training, settings: &Settings, host: &Host) -> Result<Self> {
        host.check_cancelled()?;
        Ok(Self { inner: C::fit(&features.inner, &in_table_order(training), settings, host)?, width: features.width })
    }

    fn search(
        features: &Self::Features,
        training: &Training,
        grid: &[Settings],
        validation: &Matrix,
        host: &Host,
    ) -> Result<Vec<Vec<f64>>> {
        host.check_cancelled()?;
        features.check_width(validation)?;
        C::search(&features.inner, &in_table_order(training), grid, validation, host)
    }

    fn predict(&self, features: &Matrix, host: &Host) -> Result<Predictions> {
        host.check_cancelled()?;
        self.check_width(features)?;
        self.inner.predict(features, host)
    }

    /// Gzip gives both the small size and the checksum.
    fn save(&self, host: &Host) -> Result<Vec<u8>> {
        let content = to_bytes(&(FORMAT, C::describe().name, self.width, self.inner.save(host)?))?;
        let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
        encoder.write_all(&content).and_then(|()| encoder.finish()).map_err(Error::failed)
    }

    fn load(bytes: &[u8], host: &Host) -> Result<Self> {
        let mut content = Vec::new();
        GzDecoder::new(bytes)
            .read_to_end(&mut content)
            .map_err(|error| Error::bad_input(format!("the saved model is damaged ({error})")))?;
        let (format, name, width, model): (u32, String, usize, Vec<u8>) = from_bytes(&content)?;
        if format != FORMAT {
            return Err(Error::bad_input("the model was saved by another version; fit it again"));
        }
        if name != C::describe().name {
            return Err(Error::bad_input(format!("the model was saved by `{name}`")));
        }
        Ok(Self { inner: C::load(&model, host)?, width })
    }
}

/// Sorted rows make sums and random draws independent of the order that the caller chose.
fn in_table_order(training: &Training) -> Training {
    let mut pairs: Vec<_> = training.rows.iter().copied().zip(training.labels.iter().copied()).collect();
    pairs.sort_unstable();
    let (rows, labels) = pairs.into_iter().unzip();
    Training { rows, labels, seed: training.seed }
}

/// Implements `save` and `load` for a model that serde can write.
macro_rules! saved_by_serde {
    () => {
        fn save(&self, _: &oncoprop_plugin::Host) -> oncoprop_plugin::Result<Vec<u8>> {
            oncoprop_plugin::to_bytes(self)
        }

        fn load(bytes: &[u8], _: &oncoprop_plugin::Host) -> oncoprop_plugin::Result<Self> {
            oncoprop_plugin::from_bytes(bytes)
        }
    };
}
pub(crate) use saved_by_serde;
