//! What holds for a whole `drivers` run.

use oncoprop_atlas::About;
use oncoprop_contrasts::Pair;
use serde::{Deserialize, Serialize};

use super::Groups;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// Genes tested.
    pub genes: usize,
    pub called: usize,
    /// The known drivers among the called genes. None if there was no list of known drivers.
    pub known: Option<usize>,
    pub expected_false: f64,
    pub rule: Rule,
    /// The median over the tested genes.
    pub typical_prior: f64,
    /// How the cohort scaled the prior odds: what is known of a gene, and what any gene has.
    pub prior_scales: [f64; 2],
    /// None if P-values were weighed in place of mutations.
    pub cohort: Option<Cohort>,
    pub atlas: Option<About>,
    /// The atlas's cohorts that share patients with the input.
    pub left_out: Vec<String>,
    /// The ranking's columns of scores that were given beside the mutations.
    pub given: Vec<String>,
    /// The clearest of the called pairs of drivers.
    pub pairs: Vec<Pair>,
    /// With `--by`. All the rest is then about the groups together.
    pub groups: Option<Groups>,
}

/// A gene is called if it passes all three.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub fdr: f64,
    pub least_score: f64,
    pub least_bayes_factor: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cohort {
    pub patients: usize,
    pub mutations: usize,
    /// Whether the test tells what it could have found.
    pub is_power_known: bool,
    /// The smallest frequency at which a known driver would have been found, if there is one.
    pub detectable_known: Option<f64>,
    /// The same for a gene with no prior support.
    pub detectable_new: Option<f64>,
}
