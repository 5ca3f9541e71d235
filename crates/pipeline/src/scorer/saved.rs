//! Scores new evidence with a ranking's saved models.

mod bundle;
mod check;
mod features;
mod fits;
mod label_aware;

use oncoprop_inputs::table::whole;
use oncoprop_inputs::{Role, Source, Study};
use oncoprop_plugin::{Error, RecordBatch, Result};
use oncoprop_report::describe_inputs;
use oncoprop_report::folder::{BUNDLE, MODEL_INPUTS};
use oncoprop_tables::column::Origin;

use crate::evidence::lineage::Lineage;
use crate::evidence::{Evidence, Found, genes_of};
use crate::{Given, Runner};
pub(crate) use bundle::Bundle;
use check::Manifest;
pub use features::Application;
pub(crate) use features::{SYMBOLS, p_values};
use fits::Voters;
use label_aware::LabelAware;

/// The files of a run folder's `models/`.
pub struct Models {
    voters: Voters,
    label_aware: Option<(String, RecordBatch)>,
    /// None for a run from before models were bundled.
    bundle: Option<Bundle>,
    /// The run's networks and reference tables.
    inputs: Vec<Source>,
    /// The run's manifest, if that came.
    manifest: Option<Manifest>,
}

impl Models {
    /// The `files` are checked against the run's manifest, if that is among them.
    pub fn open(runner: &Runner, files: &[Source]) -> Result<Self> {
        let (files, manifest) = check::models(runner, files)?;
        if files.is_empty() {
            return Err(Error::bad_input(
                "there are no models to apply; name a ranking that has succeeded. A `drivers` run has none: give a new \
                 cohort to `oncoprop rank --maf`",
            ));
        }
        let (mut voters, mut label_aware, mut bundle, mut inputs) = (Vec::new(), None, None, Vec::new());
        for file in files {
            if check::is_named(file, BUNDLE) {
                bundle = Some(Bundle::read(file)?);
            } else if check::is_named(file, &format!("{MODEL_INPUTS}{}.parquet", file.stem())) {
                inputs.push(file.clone());
            } else {
                let table = whole::parquet(file).map_err(Error::bad_input)?;
                match table.column_by_name("gene") {
                    Some(_) => label_aware = Some((file.name().to_owned(), table)),
                    None => voters.push((file.clone(), table)),
                }
            }
        }
        for (file, table) in &voters {
            check::has_all_voters(table, voters.len())?;
            check::versions(runner.registry, table, manifest.as_ref()).map_err(|error| error.within(file.name()))?;
        }
        Ok(Self { voters: Voters::new(voters)?, label_aware, bundle, inputs, manifest })
    }

    /// Whether the user may mean to give the models' columns themselves, and not what they are computed from.
    pub fn may_be_table(given: &Given) -> bool {
        let is_other = |role: &Role| bundle::EVIDENCE.contains(role) && *role != Role::Features;
        given.roles.contains(&Role::Features) && given.imported.is_empty() && !given.roles.iter().any(is_other)
    }

    /// Scores the study's `--features` as they are. Gives `gene`, `rank`, `score` and a column for each model, or None if
    /// they are only what the run itself was given, from which [`Self::application`] computes the rest.
    pub fn score_table(&self, runner: &Runner, study: &Study) -> Result<Option<RecordBatch>> {
        let features =
            study.features.as_ref().ok_or_else(|| Error::bad_input("give the table to score with --features"))?;
        self.manifest.iter().try_for_each(|manifest| manifest.check_own_tables(study))?;
        let mut evidence = Evidence::new(genes_of([features]));
        evidence.join(&Found::all(&Origin::Features, Lineage::SCORES, features))?;
        let saved = self.label_aware.as_ref();
        let is_given = |name: &str| {
            features.column_by_name(name).is_some() || saved.is_some_and(|(_, own)| own.column_by_name(name).is_some())
        };
        if let Some(lacking) = self.voters.columns().find(|column| !is_given(&column.name)) {
            if self.bundle.as_ref().is_some_and(|bundle| bundle.had(Role::Features)) {
                return Ok(None);
            }
            let name = &lacking.name;
            return Err(Error::bad_input(format!("the model needs the column `{name}`, which --features lacks")));
        }
        describe_inputs(study).iter().for_each(|line| runner.note(line));
        let saved =
            saved.map(|(name, own)| LabelAware::new(own.clone(), &evidence).map_err(|error| error.within(name)));
        // Models without a bundle keep the scores that they gave when they were saved.
        let splits = self.voters.splits(study, &evidence, self.bundle.is_some())?;
        self.voters.score(runner, &evidence, &splits, saved.transpose()?.as_ref()).map(Some)
    }
}
