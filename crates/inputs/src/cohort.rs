//! Gathers what a study knows of its cohort, for the checks.

use std::collections::BTreeSet;

use oncoprop_checks::reputation::RARE_DRIVERS;
use oncoprop_checks::{EXOME_GENES, Given, Listed};

use crate::genes::Identity;
use crate::ledger::{Ledger, NONE};
use crate::maf::{self, Sorted};
use crate::{Error, Options, Result, panels, values};

/// Genes that drive some cancer. No site that recurs in one is taken for an artefact.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Drivers {
    /// Other cohorts' mutations show it.
    pub selected: Vec<String>,
    /// A list says so.
    pub listed: Vec<String>,
}

/// When the checks may go by published lists of drivers. A gene's label must not touch the evidence that a model learns
/// it from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum DriverLists {
    #[default]
    Never,
    WithoutLabels,
    /// The labels only set a prior.
    Always,
}

#[derive(Default)]
pub(crate) struct Parts<'a> {
    pub mafs: maf::Files<'a>,
    pub listed: Vec<Listed>,
    /// Of the tables of samples.
    pub headers: Vec<values::Header>,
    pub panels: Vec<(&'a mut Ledger, panels::Members)>,
    /// The genes of each reference table that is about every gene.
    pub genomes: Vec<BTreeSet<u32>>,
    pub has_labels: bool,
}

impl Parts<'_> {
    pub fn identifiers(&self) -> maf::Identifiers {
        let mut found = maf::Identifiers::of(self.mafs.iter().map(|(ledger, maf)| (ledger.name.as_str(), maf)));
        found.names.extend(self.listed.iter().flat_map(|row| row.sample.iter().chain(&row.patient)).cloned());
        found
    }

    pub fn check(self, identity: &Identity, options: &Options, notes: &mut Vec<String>) -> Result<Option<maf::Merged>> {
        if self.mafs.is_empty() {
            let given =
                [("--samples", self.listed.len()), ("--panel", self.panels.len())].into_iter().filter(|it| it.1 > 0);
            let unused = given.map(|it| it.0).chain(options.division.columns().map(|it| it.0)).next();
            return unused.map_or(Ok(None), |flag| Err(Error::new(flag, "there are no mutations", "Give --maf too")));
        }
        let genes = Sorted::genes(identity);
        let panels = self.panels.iter().map(|(ledger, members)| panels::finish(members, ledger, &genes));
        let panels = panels.collect::<Result<Vec<_>>>()?.concat();
        let has_lists = match options.driver_lists {
            DriverLists::WithoutLabels => !self.has_labels,
            lists => lists == DriverLists::Always,
        };
        let (genome, drivers) = (self.genome(), Self::drivers(identity, &genes, &options.drivers, has_lists));
        let (division, skipped) = (&options.division, &options.skipped_checks[..]);
        let sources = values::sources(division, &self.headers, self.mafs.iter().map(|(_, maf)| &maf.header))?;
        let given = Given { listed: self.listed, panels, genome, drivers, has_lists, division, skipped };
        maf::merge(self.mafs, &genes, &given, &sources, notes).map(Some)
    }

    /// The size of the largest reference table that has most of the mutated genes, as another species' or a simulation's.
    fn genome(&self) -> usize {
        let mutated =
            || self.mafs.iter().flat_map(|(ledger, _)| &ledger.meanings).map(|it| it.gene).filter(|&it| it != NONE);
        let fits = |own: &&BTreeSet<u32>| 2 * mutated().filter(|gene| own.contains(gene)).count() > mutated().count();
        self.genomes.iter().filter(fits).map(BTreeSet::len).max().map_or(EXOME_GENES, |genes| genes.min(EXOME_GENES))
    }

    /// Empty if the study has none of them, and so is not of human genes.
    fn drivers(identity: &Identity, genes: &Sorted, known: &Drivers, has_lists: bool) -> Vec<bool> {
        let listed = known.listed.iter().map(String::as_str).chain(RARE_DRIVERS.split(' ')).filter(|_| has_lists);
        let names = known.selected.iter().map(String::as_str).chain(listed);
        let mut drivers = Vec::new();
        for gene in names.filter_map(|name| identity.find(identity.spelling(name))) {
            drivers.resize(genes.texts.len(), false);
            drivers[genes.places[gene as usize] as usize] = true;
        }
        drivers
    }
}
