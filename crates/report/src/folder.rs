//! The files of a run, in memory, and the names of those that are read again. `docs/outputs.md` describes them.

use oncoprop_base::{Error, RecordBatch, Result};
use oncoprop_inputs::Study;
use oncoprop_tables::Format;

use crate::{Report, accounts};

pub const MANIFEST: &str = "manifest.json";
pub const RANKING: &str = "ranking.parquet";
/// The called rows of a `drivers` ranking.
pub const DRIVERS: &str = "drivers.tsv";
/// What holds for a whole `drivers` run.
pub const SUMMARY: &str = "summary.json";
pub const PAIRS: &str = "pairs.tsv";
pub const UNMATCHED: &str = "unmatched.tsv";
/// With `--by`: a row for each group, each driver against the other groups, and every mutated gene in each group.
pub const GROUPS: &str = "groups.tsv";
pub const DIFFERENCES: &str = "differences.tsv";
pub const BY_GROUP: &str = "by_group.parquet";
pub const PAGE: &str = "report.html";
pub const METHODS: &str = "methods.tsv";
pub const CHECKS: &str = "checks.tsv";
pub const PATIENTS: &str = "patients.tsv";
pub const EXCLUDED: &str = "excluded.tsv";
pub const RENAMED: &str = "renamed.tsv";
pub const REASONS: &str = "reasons.parquet";
pub const PROFILES: &str = "profiles.parquet";
pub const GLOSSARY: &str = "glossary.parquet";
pub const VERDICT: &str = "verdict.parquet";
/// The folder of the saved models, one file for each voting classifier.
pub const MODELS: &str = "models/";
/// The recipe, members and versions of the saved models.
pub const BUNDLE: &str = "models/bundle.json";
/// The folder of the networks and reference tables that their features are computed with.
pub const MODEL_INPUTS: &str = "models/inputs/";
/// The label-aware features that the models scored genes by.
pub const LABEL_AWARE: &str = "models/features/label-aware.parquet";

/// Whether `apply` needs this file of a run.
pub fn is_model(name: &str) -> bool {
    name.starts_with(MODELS)
}

/// Names, with `/` between folders, and contents.
#[derive(Default)]
pub struct Folder(Vec<(String, Vec<u8>)>);

fn encode(name: &str, table: &RecordBatch) -> Result<Vec<u8>> {
    let format = Format::of(name).ok_or_else(|| Error::failed(format!("{name} has no known format")))?;
    format.encode(table).map_err(Error::failed)
}

impl Folder {
    pub fn put(&mut self, name: &str, bytes: Vec<u8>) -> Result<()> {
        // Plugins name their own tables.
        if name.split('/').any(|part| part.is_empty() || part.starts_with('.')) {
            return Err(Error::failed(format!("a result cannot be named {name}")));
        }
        self.0.push((name.into(), bytes));
        Ok(())
    }

    /// In the format that the name ends with.
    pub fn put_table(&mut self, name: &str, table: &RecordBatch) -> Result<()> {
        self.put(name, encode(name, table)?)
    }

    pub fn put_ranking(&mut self, ranking: &RecordBatch) -> Result<()> {
        let (text, parquet) = rayon::join(|| encode("ranking.tsv", ranking), || encode(RANKING, ranking));
        self.put("ranking.tsv", text?)?;
        self.put(RANKING, parquet?)
    }

    pub fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// Takes another's files into a subfolder.
    pub fn put_under(&mut self, name: &str, other: Self) -> Result<()> {
        other.0.into_iter().try_for_each(|(own, bytes)| self.put(&format!("{name}/{own}"), bytes))
    }

    /// The checks of the inputs, the patients, the rows that were left out, and the genes that were renamed.
    pub fn put_accounts(&mut self, study: &Study) -> Result<()> {
        self.put_table(CHECKS, &accounts::checks_table(&study.findings())?)?;
        study.unmatched.iter().try_for_each(|samples| self.put_table(UNMATCHED, samples))?;
        study.patients.iter().try_for_each(|patients| self.put_table(PATIENTS, patients))?;
        self.put_table(EXCLUDED, &study.excluded())?;
        self.put_table(RENAMED, &accounts::renamed(study)?)
    }

    pub fn put_report(&mut self, Report { html, graphml, profiles }: Report) -> Result<()> {
        self.put_table(PROFILES, &profiles)?;
        self.put("subnetwork.graphml", graphml.into_bytes())?;
        self.put(PAGE, html.into_bytes())
    }

    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, bytes)| &bytes[..])
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    pub fn files(&self) -> &[(String, Vec<u8>)] {
        &self.0
    }

    pub fn into_files(self) -> Vec<(String, Vec<u8>)> {
        self.0
    }
}
