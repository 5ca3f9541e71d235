//! The odds that a gene drives a cohort, before that cohort is seen.

use foldhash::{HashMap, HashSet};
use oncoprop_base::Result;
use oncoprop_base::columns::{Input, Texts};
use oncoprop_inputs::Study;
use oncoprop_selection::Role;
use oncoprop_stats::quantile;

use crate::View;
use crate::content::NETWORK_STEP;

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
    /// Whether it is on the list of known drivers. If only patients that are left out put it there, `odds` ignore that.
    pub is_known: bool,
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
        let mut uncounted = HashSet::default();
        for (gene, &cancers) in view.content.genes.iter().zip(&view.cancers).filter(|_| !view.is_bare) {
            let known = gene.known.as_ref().filter(|_| labels.is_none());
            let own = gene.network.map(|steps| oncoprop_selection::probability(f64::from(steps) * NETWORK_STEP));
            let (role, network) = (known.and_then(|it| it.role()), own.filter(|_| network.is_none()));
            beliefs.insert(gene.name.clone(), Belief { odds: 0.0, is_known: known.is_some(), role, network, cancers });
            if known.is_some_and(|it| !it.is_independent && !it.cohorts.iter().any(|&own| view.is_kept[own as usize])) {
                uncounted.insert(&gene.name);
            }
        }
        if let Some(study) = labels {
            let roles = roles(study)?;
            for gene in study.labels.iter().flatten() {
                let belief = beliefs.entry(gene.clone()).or_default();
                (belief.is_known, belief.role) = (true, roles.get(gene.as_str()).copied());
            }
        }
        for (gene, score) in network.into_iter().flatten().filter(|it| it.1.is_finite()) {
            beliefs.entry(gene.clone()).or_default().network = Some(*score);
        }
        for (gene, belief) in &mut beliefs {
            belief.odds = odds(belief.is_known && !uncounted.contains(gene), belief.network, belief.cancers);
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

/// The role that two thirds or more of a gene's rows in the labels agree on.
pub fn roles(study: &Study) -> Result<HashMap<&str, Role>> {
    let mut votes = HashMap::<&str, [usize; 2]>::default();
    if let Some(details) = &study.label_details {
        let input = Input::new("labels", details);
        let roles: Texts = input.required("role")?;
        for (row, gene) in input.genes()? {
            let role = Role::ALL.into_iter().find(|role| roles.get(row) == Some(role.name()));
            role.into_iter().for_each(|role| votes.entry(gene).or_default()[role as usize] += 1);
        }
    }
    let agreed = |own: [usize; 2]| Role::ALL.into_iter().find(|&role| 3 * own[role as usize] >= 2 * (own[0] + own[1]));
    Ok(votes.into_iter().filter_map(|(gene, own)| Some((gene, agreed(own)?))).collect())
}
