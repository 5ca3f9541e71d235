//! Several other plugins, fitted to the same rows, whose probabilities are averaged.

use oncoprop_plugin::{ClassifierHandle, Host, Matrix, Model, Result, Settings, Training};

use crate::vector::add_scaled;

pub struct Learner {
    pub plugin: ClassifierHandle,
    pub settings: Settings,
    /// The same for every seat, so that seats differ by their artificial rows alone.
    pub seed: u64,
}

pub struct Vote(Vec<Model>);

/// The name of each model's plugin, and what that plugin saved.
pub type Saved = Vec<(String, Vec<u8>)>;

impl Vote {
    pub fn fit(learners: &[Learner], rows: &Matrix, labels: &[bool], host: &Host) -> Result<Self> {
        let fit = |learner: &Learner| {
            let training =
                Training { rows: (0..rows.rows() as u32).collect(), labels: labels.into(), seed: learner.seed };
            learner.plugin.prepare(rows, host)?.fit(&training, &learner.settings, host)
        };
        learners.iter().map(fit).collect::<Result<_>>().map(Self)
    }

    pub fn probabilities(&self, features: &Matrix, host: &Host) -> Result<Vec<f64>> {
        mean(&self.0, features, |model| Ok(model.predict(features, host)?.probabilities))
    }

    pub fn save(&self, host: &Host) -> Result<Saved> {
        self.0.iter().map(|model| Ok((model.description().name.clone(), model.save(host)?))).collect()
    }

    pub fn load(saved: &Saved, host: &Host) -> Result<Self> {
        saved.iter().map(|(name, bytes)| host.classifier(name)?.load(bytes, host)).collect::<Result<_>>().map(Self)
    }
}

/// For each row of `features`, the mean of the voters' opinions.
pub fn mean<T>(voters: &[T], features: &Matrix, opinion: impl Fn(&T) -> Result<Vec<f64>>) -> Result<Vec<f64>> {
    let mut sums = vec![0.0; features.rows()];
    for voter in voters {
        add_scaled(&mut sums, 1.0, &opinion(voter)?);
    }
    Ok(sums.into_iter().map(|sum| sum / voters.len() as f64).collect())
}
