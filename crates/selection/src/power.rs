//! How rare a driver the cohort could have shown.

use oncoprop_genome::{ByClass, Effect, Reach};
use oncoprop_stats::{binomial_tail, root};

use crate::model::Model;
use crate::tally::{Place, Site, Tally};

/// The chance of finding a driver that counts as having the power to.
const POWER: f64 = 0.8;
/// The classes of a typical suppressor's driver mutations, in turn.
const TURNS: [Effect; 4] = [Effect::Nonsense, Effect::Missense, Effect::Frameshift, Effect::Missense];

/// The evidence for a gene of median size, with its passengers, that drives in so many patients.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Power {
    pub patients: usize,
    pub log_factor: f64,
}

pub fn curve(model: &Model, patients: usize) -> Vec<Power> {
    let expected = model.typical();
    let counts =
        std::iter::successors(Some(1), |count| Some(count + 1 + count / 20)).take_while(|&count| count <= patients);
    counts
        .map(|drivers| {
            let tally = Tally { reach: Reach { patients, exposure: 1.0 }, ..tally(&expected, drivers) };
            Power { patients: drivers, log_factor: model.factor_of(&tally, &expected) }
        })
        .collect()
}

fn tally(expected: &ByClass, drivers: usize) -> Tally {
    let mut counts = expected.map(f64::round);
    TURNS.iter().cycle().take(drivers).for_each(|effect| counts[effect.class()] += 1.0);
    let site = |class| Site {
        class,
        patients: 1,
        is_mixed: false,
        is_at_cpg: false,
        weight: 1.0,
        crowding: 0.0,
        place: Place::ANYWHERE,
    };
    let sites = (0..counts.len()).flat_map(|class| std::iter::repeat_n(site(class), counts[class] as usize));
    Tally { sites: sites.collect(), counts, patients: counts[1..].iter().sum::<f64>() as usize, ..Tally::default() }
}

/// The least share of the patients in which such a gene must drive to pass `log_factor` four times in five.
pub fn least_frequency(curve: &[Power], log_factor: f64, patients: usize) -> Option<f64> {
    let needed = curve.iter().find(|point| point.log_factor > log_factor)?.patients;
    Some(root(0.0, 1.0, |share| binomial_tail(needed, patients, share) - POWER))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_patient_is_enough_where_four_cohorts_in_five_have_one() {
        let curve = [Power { patients: 1, log_factor: 3.0 }];
        assert!((least_frequency(&curve, 2.0, 50).unwrap() - (1.0 - 0.2_f64.powf(0.02))).abs() < 1e-6);
        assert_eq!(least_frequency(&curve, 4.0, 50), None);
    }
}
