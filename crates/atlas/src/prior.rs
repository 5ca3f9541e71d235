//! The odds that a gene drives a cohort, before that cohort is seen.

use foldhash::HashMap;
use oncoprop_base::Result;
use oncoprop_inputs::Study;
use oncoprop_selection::Role;
use oncoprop_stats::quantile;

use crate::View;
use crate::content::NETWORK_STEP;
use crate::known::Known;

/// The log odds of an unknown gene with an even network score that drives no other cancer.
const BASE: f64 = -6.5;
/// What is added for being a known driver, for each unit of the network score's log odds, and for other cancers.
const KNOWN: f64 = 2.2;
const NETWORK: f64 = 0.6;
const CANCERS: f64 = 1.1;
/// Driving this many other cohorts is where they start to count.
const FEW_CANCERS: f64 = 0.15;
/// The network's scores are trusted only this far.
const SCORES: (f64, f64) = (0.005, 0.97);
/// The scores that stand in for a missing one: a usual gene's, and a known driver's.
const UNSCORED: [f64; 2] = [0.01, 0.5];

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Belief {
    pub odds: f64,
    /// Whether it is on the list of known drivers.
    pub is_known: bool,
    /// Whether `odds` count that, which they do not if only patients that may be the user's put it there.
    pub counts_as_known: bool,
    pub role: Option<Role>,
    /// Its likeness to the known drivers in the networks, from a model that did not see its own label.
    pub network: Option<f64>,
    /// The expected number of the atlas's cohorts that it drives.
    pub cancers: f64,
}

pub struct Prior {
    beliefs: HashMap<String, Belief>,
    is_flat: bool,
}

impl Prior {
    /// The labels of `labels` and the scores of `network` take the place of the atlas's.
    pub fn new(view: &View, labels: Option<&Study>, network: Option<&[(String, f64)]>) -> Result<Self> {
        let mut beliefs = HashMap::<String, Belief>::default();
        let own = || view.content.genes.iter().zip(&view.cancers).filter(|_| !view.is_bare);
        for (gene, &cancers) in own() {
            let score = gene.network.map(|steps| oncoprop_selection::probability(f64::from(steps) * NETWORK_STEP));
            let belief = Belief { network: score.filter(|_| network.is_none()), cancers, ..Belief::default() };
            beliefs.insert(gene.name.clone(), belief);
        }
        for (gene, score) in network.into_iter().flatten().filter(|it| it.1.is_finite()) {
            beliefs.entry(gene.clone()).or_default().network = Some(*score);
        }
        beliefs.values_mut().for_each(|belief| belief.odds = odds(false, belief.network, belief.cancers));

        let given = labels.map(|study| Known::all(study, &view.content.cohorts)).transpose()?;
        let known: Vec<(&str, &Known)> = match &given {
            Some(given) => given.iter().map(|(gene, known)| (*gene, known)).collect(),
            None => own().filter_map(|(gene, _)| Some((gene.name.as_str(), gene.known.as_ref()?))).collect(),
        };
        for (gene, known) in known {
            let belief = beliefs.entry(gene.into()).or_default();
            // A bare view has looked for no overlap, so the labels stand as they are given.
            let counts_as_known = view.is_bare || known.holds(&view.is_kept);
            let odds = odds(counts_as_known, belief.network, belief.cancers);
            *belief = Belief { odds, is_known: true, counts_as_known, role: known.role(), ..*belief };
        }
        Ok(Self { is_flat: beliefs.is_empty(), beliefs })
    }

    pub fn of(&self, gene: &str) -> Belief {
        self.beliefs.get(gene).copied().unwrap_or(Belief { odds: odds(false, None, 0.0), ..Belief::default() })
    }

    /// Whether nothing is known of any gene.
    pub fn is_flat(&self) -> bool {
        self.is_flat
    }

    /// The median odds of the known drivers, or 0 if there are none.
    pub fn typical_known(&self) -> f64 {
        let mut odds: Vec<f64> = self.beliefs.values().filter(|it| it.is_known).map(|it| it.odds).collect();
        odds.sort_by(f64::total_cmp);
        quantile(&odds, 0.5).max(0.0)
    }
}

fn odds(is_known: bool, network: Option<f64>, cancers: f64) -> f64 {
    let network = log_odds(network.unwrap_or(UNSCORED[usize::from(is_known)]));
    (BASE + KNOWN * f64::from(is_known) + NETWORK * network + CANCERS * (cancers / FEW_CANCERS).ln_1p()).exp()
}

/// Of a network score.
pub fn log_odds(score: f64) -> f64 {
    let score = score.clamp(SCORES.0, SCORES.1);
    (score / (1.0 - score)).ln()
}
