//! The atlas that a run uses, and the building of a new one.

use std::collections::BTreeSet;

use oncoprop_atlas::{About, Atlas, Content, View};
use oncoprop_genome::Cohort;
use oncoprop_inputs::sources::is_of_type;
use oncoprop_inputs::{Role, Study};
use oncoprop_plugin::{Error, RecordBatch, Result, Shared};
use oncoprop_recipe::Drivers;
use oncoprop_report::describe_inputs;

use super::prior;
use crate::{Given, Inputs, Runner};

pub struct LoadedAtlas {
    /// None if only its proteins are to be used.
    about: Option<About>,
    content: Content,
    /// Whether the cohort's genes are others, such as made-up ones. Beside its own unmutated genes they would all look
    /// like drivers.
    is_foreign: bool,
}

impl LoadedAtlas {
    pub fn of(atlas: &Atlas) -> Result<Self> {
        Ok(Self { about: Some(atlas.about.clone()), content: atlas.load()?, is_foreign: false })
    }

    pub fn built_in() -> Result<Self> {
        Self::of(&Atlas::built_in()?)
    }

    /// Keeps what the proteins are made of, and nothing that a cohort, a list of drivers or a network says.
    pub fn bare(self) -> Self {
        Self { about: None, ..self }
    }

    /// Takes the inputs' atlas, or else the built-in one, and fits it to their genes. Also gives their cohort.
    pub(crate) fn of_run(runner: &Runner, inputs: &mut Inputs) -> Result<(Self, Option<Shared<Cohort>>)> {
        let (mut atlas, study) = (inputs.atlas.take().map_or_else(Self::built_in, Ok)?, &inputs.study);
        // The user's HGNC table may be of another date.
        let (cohort, ()) =
            rayon::join(|| study.mutations.as_ref().map(Cohort::shared), || atlas.content.respell(study));
        let cohort = cohort.transpose()?;
        let is_foreign = |cohort: &Cohort| {
            let own = cohort.by_gene().filter(|(gene, _)| atlas.residues(gene).is_some());
            2 * own.map(|(_, mutations)| mutations.len()).sum::<usize>() < cohort.all().count()
        };
        if study.is_other_species && atlas.residues("TP53").is_some() {
            runner.note("The genes are not human, so the atlas is not used and only those of --reference are tested.");
            return Ok((Self { is_foreign: true, ..atlas.bare() }, cohort));
        }
        if !study.reference.contains_key("proteins") || !cohort.as_deref().is_some_and(is_foreign) {
            return Ok((atlas, cohort));
        }
        runner.note("Most mutations are in genes that the atlas lacks, so only those of --reference are tested.");
        Ok((Self { is_foreign: true, ..atlas.bare() }, cohort))
    }

    /// What the steps that test the mutations can ask for, with its name.
    pub(crate) fn table(&self, view: &View) -> Result<Option<(String, RecordBatch)>> {
        (!self.is_foreign).then(|| Ok((oncoprop_selection::table::NAME.into(), view.table()?))).transpose()
    }

    pub(super) fn about(&self) -> Option<&About> {
        self.about.as_ref()
    }

    pub(super) fn genes(&self) -> impl Iterator<Item = &str> {
        self.content.genes()
    }

    pub(super) fn residues(&self, gene: &str) -> Option<usize> {
        self.content.length(gene)
    }

    pub(crate) fn view(&self, left_out: &[String]) -> View<'_> {
        if self.about.is_some() { self.content.view(left_out) } else { self.content.bare() }
    }

    /// Its cohorts that have the user's patients. P-values do not show those, so there the tumour types name them.
    pub(crate) fn left_out(&self, cohort: Option<&Cohort>, types: &[String], has_labels: bool) -> Result<Vec<String>> {
        let names = || self.about.iter().flat_map(|about| &about.cohorts).map(|(name, _)| name);
        if let Some(cohort) = cohort {
            return Ok(self.about.as_ref().map(|_| self.content.overlapping(cohort)).unwrap_or_default());
        }
        if self.about.is_none() && !has_labels && !types.is_empty() {
            return Err(Error::bad_input(
                "--tumour-type names a cohort to leave out of the atlas, and none is used; drop it",
            ));
        }
        // With labels, a type may be meant for them alone.
        if let Some(unknown) = types.iter().find(|kind| !has_labels && !names().any(|name| is_of_type(name, kind))) {
            let names = Vec::from_iter(names().map(String::as_str)).join(", ");
            return Err(Error::bad_input(format!(
                "--tumour-type names the atlas's cohort that the P-values come from, so that it is left out, and there \
                 is no `{unknown}`. Leave the flag out if they come from none of its cohorts: {names}"
            )));
        }
        Ok(names().filter(|name| types.iter().any(|kind| is_of_type(name, kind))).cloned().collect())
    }
}

/// The making of an atlas. What is wrong with the request comes out before any file is read.
pub struct AtlasBuild {
    /// The tables that it can use, if the user has not given them.
    pub wants: BTreeSet<String>,
}

impl AtlasBuild {
    pub fn new(given: &Given) -> Result<Self> {
        let unused = given.flags_besides(&[
            Role::Mutations,
            Role::Samples,
            // A pulled study brings its panels unasked, so the build refuses them in its own words.
            Role::Panel,
            Role::Labels,
            Role::Network,
            Role::Reference,
            Role::Symbols,
        ]);
        if !unused.is_empty() {
            return Err(Error::bad_input(format!(
                "an atlas has no use for {unused}; it is made from --maf, --reference, --symbols, --labels and --network"
            )));
        }
        Ok(Self { wants: ["labels", "network", "proteins"].map(String::from).into() })
    }

    /// Gives the atlas's file.
    pub fn run(&self, runner: &Runner, study: &Study, seed: u64) -> Result<Vec<u8>> {
        describe_inputs(study).iter().for_each(|line| runner.note(line));
        // Before the networks are learned, which takes far longer.
        if study.mutations.is_none() || !study.reference.contains_key("proteins") {
            return Err(Error::bad_input("an atlas needs cohorts' MAFs in --maf, and proteins.tsv in --reference"));
        }
        let network = if study.networks.is_empty() {
            runner.note("There is no --network, so the atlas has no network prior.");
            Vec::new()
        } else {
            prior::from_networks(runner, &Drivers::default(), study, study.labels.clone().unwrap_or_default(), seed)?
        };
        runner.stage("testing the cohorts", 0, |_| oncoprop_atlas::build(study, &network))
    }
}
