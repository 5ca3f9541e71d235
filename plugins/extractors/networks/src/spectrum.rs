//! Each gene's place among the network's largest communities, from its leading eigenvectors.

use oncoprop_plugin::{Description, Extractor, Host, Labels, Result, Settings, Tables};
use oncoprop_stats::orthonormalise;
use rand::RngExt;

use crate::spread::Spread;
use crate::{VERSION, random, with_scores};

const AXES: usize = 16;
/// Rounds of orthogonal iteration. Axes of nearly equal eigenvalues stay mixed, which does a classifier no harm.
const ROUNDS: usize = 30;

type Place = [f64; AXES];

pub struct Spectrum(Spread);

fn names() -> [String; AXES] {
    std::array::from_fn(|axis| format!("axis{}", axis + 1))
}

impl Extractor for Spectrum {
    fn describe() -> Description {
        let description = Description::extractor("spectrum", VERSION, "The region of a network that the gene lies in");
        with_scores(description.input("network", "Any gene network"), names())
    }

    fn open(inputs: Tables, _: &Settings, _: &Host) -> Result<Self> {
        Spread::open(&inputs).map(Self)
    }

    fn extract(&self, _: Option<&Labels>, _: u64, host: &Host) -> Result<Tables> {
        let strengths = &self.0.strengths;
        // Without the added mean, the leading vectors would each pick out some tiny component.
        let mean = strengths.iter().sum::<f64>() / strengths.len() as f64;
        let damp = |places: &[Place]| -> Vec<Place> {
            places.iter().zip(strengths).map(|(place, s)| place.map(|x| x / (s + mean).sqrt())).collect()
        };
        // The start is the same under every seed, so that saved models suit the features of another run.
        let mut random = random::stream(0, 0);
        let mut places: Vec<Place> =
            strengths.iter().map(|_| std::array::from_fn(|_| random.random_range(-1.0..1.0))).collect();
        for _ in 0..ROUNDS {
            host.check_cancelled()?;
            orthonormalise(places.as_flattened_mut(), AXES);
            places = damp(&self.0.sums(&damp(&places)));
        }
        // Only the direction is kept: the length says little but the degree.
        self.0.features(names(), |gene| {
            let length = places[gene].iter().map(|x| x * x).sum::<f64>().sqrt();
            places[gene].map(|x| x / (length + 1e-9))
        })
    }
}
