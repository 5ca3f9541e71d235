//! A cohort's rate of each type of substitution.

use std::collections::BTreeMap;

use crate::{ByType, Change, Cohort, Sites};

/// Which types share a mutation rate. Each type maps to the first one of its group.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Groups([usize; 9]);

impl Groups {
    pub const ONE: Self = Self([0; 9]);

    /// The finest groups that nine in ten of the cohort's substitutions can be put in.
    pub fn of(cohort: &Cohort) -> Self {
        let substitutions = || cohort.all().filter(|mutation| !mutation.effect.is_indel());
        let most = |count: usize| count > 0 && count * 10 >= substitutions().count() * 9;
        let changes = || substitutions().filter_map(|mutation| mutation.change);
        if most(changes().filter(|change| change.in_cpg.is_some()).count()) {
            Self([0, 1, 2, 3, 4, 5, 6, 7, 8])
        } else if most(changes().count()) {
            Self([0, 1, 2, 3, 4, 5, 3, 4, 5])
        } else {
            Self::ONE
        }
    }

    /// Joins the two transversions of each base.
    pub fn with_transversions_joined(self) -> Self {
        Self(self.0.map(|first| if first % 3 == 2 { first - 1 } else { first }))
    }

    /// A type in the same group as this change, if the group can be told.
    pub fn kind(self, change: Option<Change>) -> Option<usize> {
        if self == Self::ONE { Some(0) } else { change.map(Change::kind) }
    }

    pub fn firsts(self) -> impl Iterator<Item = usize> {
        (0..9).filter(move |&kind| self.0[kind] == kind)
    }

    /// Gives each type the total of its group.
    pub fn pool(self, values: &ByType) -> ByType {
        self.0.map(|first| (0..9).filter(|&kind| self.0[kind] == first).map(|kind| values[kind]).sum())
    }

    /// Mutations per possible change, for each type.
    pub fn rates(self, mutations: &ByType, sites: &ByType) -> ByType {
        let (mutations, sites) = (self.pool(mutations), self.pool(sites));
        std::array::from_fn(|kind| if sites[kind] > 0.0 { mutations[kind] / sites[kind] } else { 0.0 })
    }
}

/// Imagined mutations and sites of each type, which keep a type that a small cohort lacks from being impossible.
#[derive(Debug, Clone, Copy)]
pub struct Pseudocounts {
    pub mutations: f64,
    pub sites: f64,
}

/// Mutations per possible substitution of each type, over all these genes. [`Sites::exposure`] takes them.
pub fn type_rates(cohort: &Cohort, genes: &BTreeMap<&str, Sites>, groups: Groups, start: Pseudocounts) -> ByType {
    let (mut mutations, mut possible) = ([start.mutations; 9], [start.sites; 9]);
    for (gene, sites) in genes {
        let substitutions = cohort.of(gene).iter().filter(|mutation| !mutation.effect.is_indel());
        substitutions.filter_map(|mutation| groups.kind(mutation.change)).for_each(|kind| mutations[kind] += 1.0);
        let altering = sites.altering();
        (0..9).for_each(|kind| possible[kind] += sites.silent[kind] + altering[kind]);
    }
    groups.rates(&mutations, &possible)
}
