//! Recipes: the TOML files that name the parts of a run. `docs/recipes.md` describes every key.

mod check;
mod drivers;
mod extend;
mod read;

use std::collections::BTreeMap;

pub use drivers::Drivers;
use oncoprop_plugin::{Grid, Settings};
use oncoprop_protocol::{Balanced, CallRule, PositiveUnlabeled};
pub use read::{BUILT_IN, Overrides};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    #[serde(skip_deserializing)]
    pub name: String,
    #[serde(skip_serializing)]
    extends: Option<String>,
    #[serde(skip_serializing)]
    add: extend::Add,
    #[serde(skip_serializing)]
    remove: extend::Remove,
    pub summary: String,
    pub genes: Genes,
    pub features: Vec<String>,
    pub p_values: Scale,
    pub scores: Scale,
    pub fill: bool,
    pub negatives: Negatives,
    pub call: CallRule,
    pub combine: Combine,
    pub calibration: Calibration,
    /// The step whose `role` column goes into the ranking.
    pub role: Option<String>,
    pub tuning_folds: usize,
    pub top: usize,
    pub extractor: Vec<Step>,
    pub embedding: Option<Embedding>,
    pub protocol: Protocol,
    pub classifier: Vec<Classifier>,
    pub baselines: Baselines,
    pub drivers: Option<Drivers>,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            name: String::new(),
            extends: None,
            add: extend::Add::default(),
            remove: extend::Remove::default(),
            summary: String::new(),
            genes: Genes::All,
            features: vec!["*".into()],
            p_values: Scale::Log,
            scores: Scale::Raw,
            fill: false,
            negatives: Negatives::Any,
            call: CallRule::Probability(0.5),
            combine: Combine::Mean,
            calibration: Calibration::Training,
            role: None,
            tuning_folds: 5,
            top: 50,
            extractor: Vec::new(),
            embedding: None,
            protocol: Protocol::PositiveUnlabeled(PositiveUnlabeled::default()),
            classifier: Vec::new(),
            baselines: Baselines::default(),
            drivers: None,
        }
    }
}

/// Which genes are ranked.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Genes {
    Embedded,
    /// Those of the HGNC table or, without one, as `All`.
    ProteinCoding,
    /// Every gene that the evidence names.
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    Raw,
    /// −log10 of a P-value, or ln(1 + x) of a score.
    Log,
    /// ln(1 + x) of that.
    LogLog,
}

/// How the voting classifiers are joined.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Combine {
    Mean,
    Stack,
}

impl Combine {
    /// The joint model's name.
    pub fn model(self) -> &'static str {
        ["consensus", "stack"][self as usize]
    }
}

/// The genes among which a stacked score is the share of known drivers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Calibration {
    Training,
    AllGenes,
}

/// The name of the ranking's own model when it is fitted without the user's data.
pub const WITHOUT_DATA: &str = "without-data";

/// Which unlabeled genes may be drawn as negatives.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", expecting = "\"any\", or { feature = NAME, at_most = NUMBER }")]
pub enum Negatives {
    Any,
    #[serde(untagged)]
    Quiet {
        feature: String,
        at_most: f64,
    },
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub name: String,
    /// The extractor, if it is not `name`.
    pub plugin: Option<String>,
    /// What the report calls its evidence, if the plugin's own summary does not say it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    #[serde(default)]
    pub settings: Settings,
    /// The table for each of the extractor's inputs, where that is not the one of the same name.
    #[serde(default)]
    pub inputs: BTreeMap<String, Wire>,
    /// Whether it is repeated for each network.
    #[serde(default)]
    pub each_network: bool,
    /// Whether it is skipped without a note when it cannot run.
    #[serde(default)]
    pub optional: bool,
    /// For a step that is added to an extended recipe: the step that it goes in front of.
    #[serde(skip_serializing)]
    before: Option<String>,
    /// The step that this one repeats for a further network.
    #[serde(skip)]
    pub copy_of: Option<String>,
}

/// Where an extractor's input comes from.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "the name of a table, or a list of columns")]
pub enum Wire {
    Table(String),
    /// A table is made of the columns that these patterns select.
    Columns(Vec<String>),
}

impl Wire {
    pub fn names(&self) -> &[String] {
        match self {
            Self::Table(name) => std::slice::from_ref(name),
            Self::Columns(patterns) => patterns,
        }
    }
}

impl Step {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn plugin(&self) -> &str {
        self.plugin.as_ref().unwrap_or(&self.name)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Embedding {
    pub scores: Vec<String>,
    pub hops: Choices<u32>,
    pub steps: Choices<u32>,
    pub path: Choices<Path>,
    /// Whether it is left out when there is no network or no score.
    pub optional: bool,
}

impl Default for Embedding {
    fn default() -> Self {
        let (hops, steps, path) = (Choices::One(2), Choices::One(3), Choices::One(Path::None));
        Self { scores: vec!["scores".into()], hops, steps, path, optional: false }
    }
}

/// One value, or several for tuning to choose from.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "a value that this key allows, or a list of them")]
pub enum Choices<T> {
    One(T),
    Many(Vec<T>),
}

impl<T: Ord + Copy> Choices<T> {
    /// In rising order, so that the simplest wins a tie.
    pub fn all(&self) -> Vec<T> {
        match self {
            Self::One(value) => vec![*value],
            Self::Many(values) => {
                values.iter().copied().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Path {
    None,
    Max,
    Mean,
}

impl Path {
    pub fn name(self) -> &'static str {
        ["none", "max", "mean"][self as usize]
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Protocol {
    PositiveUnlabeled(PositiveUnlabeled),
    Balanced(Balanced),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Classifier {
    pub plugin: String,
    pub name: Option<String>,
    pub features: Option<Vec<String>>,
    /// In place of the plugin's default grid.
    pub grid: Option<Vec<Grid>>,
    /// Values to try at every point of the grid.
    #[serde(default)]
    pub vary: Grid,
    /// Values that hold at every point of the grid.
    #[serde(default)]
    pub settings: Settings,
    votes: Option<bool>,
    /// It is left out unless one of these columns has values.
    pub needs: Option<Vec<String>>,
    /// Its least share of the weight in stacking.
    #[serde(default)]
    pub least_share: f64,
    pub training_size: Option<usize>,
    /// Use only the first so many splits.
    pub splits: Option<usize>,
}

impl Classifier {
    pub fn new(plugin: &str) -> Self {
        Self { plugin: plugin.into(), ..Self::default() }
    }

    pub fn name(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.plugin)
    }

    pub fn votes(&self) -> bool {
        self.votes.unwrap_or(true)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Baselines {
    pub features: Vec<String>,
    pub classifier: Option<String>,
    pub call: Significance,
}

impl Default for Baselines {
    fn default() -> Self {
        Self { features: Vec::new(), classifier: None, call: Significance::Q(0.1) }
    }
}

/// When a P-value alone calls a gene.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Significance {
    P(f64),
    /// After the Benjamini-Hochberg adjustment.
    Q(f64),
}
