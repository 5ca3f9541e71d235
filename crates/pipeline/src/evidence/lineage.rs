//! Which of the user's inputs a column of evidence was made from, through however many steps.

use std::ops::BitOr;

use oncoprop_inputs::{Role, USER_TABLES};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Lineage {
    pub mutations: bool,
    /// `--scores`, `--features` or another tool's results.
    pub scores: bool,
    pub main_network: bool,
    /// Whether it draws on other genes, through a network of any kind.
    pub spread: bool,
}

fn role(table: &str) -> Option<Role> {
    USER_TABLES.iter().find(|(name, _)| *name == table).map(|&(_, role)| role)
}

impl Lineage {
    const NONE: Self = Self { mutations: false, scores: false, main_network: false, spread: false };
    pub const SCORES: Self = Self { scores: true, ..Self::NONE };
    pub const MAIN_NETWORK: Self = Self { main_network: true, spread: true, ..Self::NONE };

    /// Of the study's table of this name.
    pub fn of_table(name: &str) -> Self {
        match role(name) {
            Some(Role::Mutations) => Self { mutations: true, ..Self::NONE },
            Some(Role::Scores | Role::Features) => Self::SCORES,
            Some(Role::Network) => Self::MAIN_NETWORK,
            _ if name == "network_1" => Self::MAIN_NETWORK,
            _ => Self::NONE,
        }
    }

    /// What an extractor adds by taking an input of this name, whichever table is wired to it.
    pub fn of_input(name: &str) -> Self {
        Self { spread: matches!(role(name), Some(Role::Network | Role::FunctionalNetwork)), ..Self::NONE }
    }

    /// Whether it owes anything to the user's data, as against networks, reference tables and known drivers.
    pub fn has_data(self) -> bool {
        self.mutations || self.scores
    }

    pub fn is_own_mutations(self) -> bool {
        self.mutations && !self.spread
    }
}

impl BitOr for Lineage {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            mutations: self.mutations || other.mutations,
            scores: self.scores || other.scores,
            main_network: self.main_network || other.main_network,
            spread: self.spread || other.spread,
        }
    }
}
