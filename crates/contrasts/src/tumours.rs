//! A cohort's patients, in strata that have one group and one panel.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use oncoprop_base::columns::{Input, Texts};
use oncoprop_base::{RecordBatch, Result};
use oncoprop_genome::coverage::{PANELS, PATIENTS};
use oncoprop_genome::{Cohort, Effect, by_patient};

pub struct Tumours<'a> {
    pub(crate) cohort: &'a Cohort,
    /// The coding mutations of each of the cohort's patients, and then of those who have no row in it.
    pub(crate) loads: Vec<usize>,
    pub(crate) strata: Vec<Stratum<'a>>,
    panels: HashMap<&'a str, HashSet<&'a str>>,
}

pub(crate) struct Stratum<'a> {
    /// None if every gene was sequenced.
    panel: Option<&'a str>,
    /// Places in [`Tumours::loads`].
    pub members: Vec<usize>,
}

impl<'a> Tumours<'a> {
    pub fn read(cohort: &'a Cohort, patients: &'a RecordBatch, panels: Option<&'a RecordBatch>) -> Result<Self> {
        let input = Input::new(PATIENTS, patients);
        let (names, group): (Texts, Texts) = (input.required("patient")?, input.optional("group")?);
        let (panel, set_aside): (Texts, Texts) = (input.optional("panel")?, input.optional("set_aside")?);
        let places: HashMap<&str, usize> = cohort.patients.iter().map(String::as_str).zip(0..).collect();
        let (mut loads, mut strata) = (cohort.loads(), BTreeMap::<_, Vec<usize>>::new());
        for row in (0..patients.num_rows()).filter(|&row| set_aside.get(row).is_none()) {
            let place = names.get(row).and_then(|name| places.get(name).copied()).unwrap_or_else(|| {
                loads.push(0);
                loads.len() - 1
            });
            strata.entry((group.get(row), panel.get(row))).or_default().push(place);
        }
        let mut genes = HashMap::<&str, HashSet<&str>>::default();
        if let Some(input) = panels.map(|table| Input::new(PANELS, table)) {
            let names: Texts = input.required("panel")?;
            let members = input.genes()?.filter_map(|(row, gene)| Some((names.get(row)?, gene)));
            members.for_each(|(panel, gene)| _ = genes.entry(panel).or_default().insert(gene));
        }
        let strata = strata.into_iter().map(|((_, panel), members)| Stratum { panel, members }).collect();
        Ok(Self { cohort, loads, strata, panels: genes })
    }

    pub(crate) fn covers(&self, stratum: &Stratum, gene: &str) -> bool {
        stratum.panel.is_none_or(|panel| self.panels.get(panel).is_some_and(|genes| genes.contains(gene)))
    }

    fn covering(&self, gene: &str) -> impl Iterator<Item = &Stratum<'a>> {
        self.strata.iter().filter(move |stratum| self.covers(stratum, gene))
    }

    /// The number of patients in whom a gene was sequenced.
    pub fn sequenced(&self, gene: &str) -> usize {
        self.covering(gene).map(|stratum| stratum.members.len()).sum()
    }

    /// Those patients' loads.
    pub(crate) fn loads_of(&self, gene: &str) -> impl Iterator<Item = usize> {
        self.covering(gene).flat_map(|stratum| &stratum.members).map(|&member| self.loads[member])
    }

    /// The patients with a mutation that alters a gene's protein.
    pub fn carriers(&self, gene: &str) -> impl Iterator<Item = usize> {
        self.having(gene, Effect::alters)
    }

    pub(crate) fn having(&self, gene: &str, counts_in: fn(Effect) -> bool) -> impl Iterator<Item = usize> {
        let found = by_patient(self.cohort.of(gene)).filter(move |own| own.iter().any(|it| counts_in(it.effect)));
        found.map(|own| own[0].patient)
    }

    /// Whether indels are so few that they cannot have been called. They are some 4 % of coding mutations, and even
    /// melanomas have a few each.
    pub fn lacks_indels(&self) -> bool {
        let indels = self.cohort.all().filter(|mutation| mutation.effect.is_indel()).count();
        300 * (indels + 1) <= self.cohort.all().count() && 10 * indels < self.loads.len()
    }
}
