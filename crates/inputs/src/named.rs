//! A study's tables by the names that extractors ask for.

use std::collections::BTreeMap;

use arrow_array::RecordBatch;
use oncoprop_genome::coverage::{PANELS, PATIENTS};

use crate::{Role, Study};

/// The tables that the user gives, each with the flag that gives it.
pub const USER_TABLES: [(&str, Role); 6] = [
    ("network", Role::Network),
    ("functional_network", Role::FunctionalNetwork),
    ("scores", Role::Scores),
    ("features", Role::Features),
    ("mutations", Role::Mutations),
    ("gene_sets", Role::GeneSets),
];

impl Study {
    /// Those of [`USER_TABLES`] that were given, each network as `network_1` and so on, the cohort's `patients` and
    /// `panels`, and the reference tables.
    pub fn tables(&self) -> BTreeMap<String, RecordBatch> {
        let Self { networks, functional_network, scores, features, mutations, gene_sets, .. } = self;
        let given = [&networks.first().cloned(), functional_network, scores, features, mutations, gene_sets];
        let given =
            USER_TABLES.iter().zip(given).filter_map(|((name, _), table)| Some((name.to_string(), table.clone()?)));
        let numbered = (1..).zip(networks).map(|(place, network)| (format!("network_{place}"), network.clone()));
        let cohort = [(PATIENTS, &self.patients), (PANELS, &self.panels)];
        let cohort = cohort.into_iter().filter_map(|(name, table)| Some((name.into(), table.clone()?)));
        given.chain(numbered).chain(cohort).chain(self.reference.clone()).collect()
    }
}
