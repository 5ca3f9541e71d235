//! What a run is given, and what else it could use.

use std::collections::{BTreeMap, BTreeSet};

use oncoprop_inputs::{Role, Source, Study, USER_TABLES};
use oncoprop_plugin::RecordBatch;
use oncoprop_recipe::Wire;

use crate::{LoadedAtlas, Method};

/// What only the user can give.
const OWN: [Role; 3] = [Role::Mutations, Role::Scores, Role::Features];

/// The files of each method that is imported.
pub type Imports = BTreeMap<String, Vec<Source>>;

#[derive(Default)]
pub struct Inputs {
    pub study: Study,
    pub imports: Imports,
    /// Further tables that steps can ask for. One takes the place of the study's table of the same name.
    pub tables: BTreeMap<String, RecordBatch>,
    /// In place of the built-in one.
    pub atlas: Option<LoadedAtlas>,
}

impl From<Study> for Inputs {
    fn from(study: Study) -> Self {
        Self { study, ..Self::default() }
    }
}

/// What is known of the user's files before they are read.
#[derive(Default)]
pub struct Given {
    /// The role of each file.
    pub roles: Vec<Role>,
    /// The methods that have files to import.
    pub imported: BTreeSet<String>,
    /// Whether the user named an atlas, or asked for none.
    pub chooses_atlas: bool,
    pub tumour_types: Vec<String>,
    pub has_tier: bool,
    /// Whether `--by` divides the cohort.
    pub has_groups: bool,
}

impl Given {
    /// For a study that has been read already.
    pub fn of(study: &Study) -> Self {
        let tables = study.tables();
        let others = USER_TABLES.into_iter().filter(|&(name, role)| role != Role::Network && tables.contains_key(name));
        let roles = study.networks.iter().map(|_| Role::Network).chain(others.map(|(_, role)| role));
        Self { roles: roles.collect(), has_groups: study.groups.is_some(), ..Self::default() }
    }

    /// The flags of the files that have none of these roles, in words.
    pub(crate) fn flags_besides(&self, used: &[Role]) -> String {
        let others: BTreeSet<&Role> = self.roles.iter().filter(|role| !used.contains(role)).collect();
        let imports = (!self.imported.is_empty()).then(|| "--import".to_owned());
        Vec::from_iter(others.iter().map(|role| format!("--{role}")).chain(imports)).join(" or ")
    }

    pub(crate) fn networks(&self) -> usize {
        self.roles.iter().filter(|&&role| role == Role::Network).count()
    }

    pub(crate) fn has_evidence(&self) -> bool {
        let is_evidence = |role| OWN.contains(role) || matches!(role, Role::Network | Role::FunctionalNetwork);
        !self.imported.is_empty() || self.roles.iter().any(is_evidence)
    }

    /// The inputs of the methods that can run. One that lacks the user's own evidence is skipped, and wants nothing.
    pub(crate) fn wanted_by(&self, methods: &[Method]) -> BTreeSet<String> {
        let is_missing = |wire: Wire| {
            let mut absent = USER_TABLES.iter().filter(|(_, role)| OWN.contains(role) && !self.roles.contains(role));
            matches!(wire, Wire::Table(name) if absent.any(|(table, _)| *table == name))
        };
        let mut tables = BTreeSet::new();
        for method in methods {
            let description = method.description();
            if !description.inputs.iter().any(|input| input.required && is_missing(method.wire(&input.name))) {
                tables.extend(method.sources().into_iter().chain(description.uses_labels.then(|| "labels".into())));
            }
        }
        tables
    }
}
