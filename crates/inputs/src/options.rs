//! What a file is for, and what the user has said about how to read it.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use oncoprop_base::Reference;

use crate::{Check, Division, Symbols};

/// What an input is used for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Network,
    FunctionalNetwork,
    Scores,
    Features,
    Labels,
    LaterLabels,
    Genes,
    Negatives,
    NotNegative,
    Folds,
    Mutations,
    Samples,
    Panel,
    GeneSets,
    Symbols,
    Reference,
}

impl Role {
    pub const ALL: [Role; 16] = [
        Role::Network,
        Role::FunctionalNetwork,
        Role::Scores,
        Role::Features,
        Role::Labels,
        Role::LaterLabels,
        Role::Genes,
        Role::Negatives,
        Role::NotNegative,
        Role::Folds,
        Role::Mutations,
        Role::Samples,
        Role::Panel,
        Role::GeneSets,
        Role::Symbols,
        Role::Reference,
    ];

    /// The command-line flag, without its dashes.
    pub fn name(self) -> &'static str {
        match self {
            Role::Network => "network",
            Role::FunctionalNetwork => "functional-network",
            Role::Scores => "scores",
            Role::Features => "features",
            Role::Labels => "labels",
            Role::LaterLabels => "later-labels",
            Role::Genes => "genes",
            Role::Negatives => "negatives",
            Role::NotNegative => "not-negative",
            Role::Folds => "folds",
            Role::Mutations => "maf",
            Role::Samples => "samples",
            Role::Panel => "panel",
            Role::GeneSets => "gene-sets",
            Role::Symbols => "symbols",
            Role::Reference => "reference",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Role {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Role::ALL.into_iter().find(|role| role.name() == name).ok_or_else(|| {
            format!("`{name}` is not a kind of input; the kinds are {}", Role::ALL.map(Role::name).join(", "))
        })
    }
}

/// A build of the human genome.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Build {
    Ncbi36,
    #[default]
    Grch37,
    Grch38,
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Build::Ncbi36 => "NCBI36",
            Build::Grch37 => "GRCh37",
            Build::Grch38 => "GRCh38",
        })
    }
}

impl FromStr for Build {
    type Err = String;

    /// Takes `GRCh37`, `hg19`, `37`, `GRCh38.p13` and the like.
    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_ascii_lowercase().replace(' ', "");
        match lower.split(['.', ',', '-', '_', '/', '(']).next().unwrap_or_default() {
            "36" | "ncbi36" | "hg18" | "b36" | "build36" => Ok(Build::Ncbi36),
            "37" | "grch37" | "ncbi37" | "hg19" | "19" | "b37" | "build37" | "hs37d5" => Ok(Build::Grch37),
            "38" | "grch38" | "hg38" | "b38" | "build38" => Ok(Build::Grch38),
            _ => Err(format!("{} is not GRCh37 (hg19), GRCh38 (hg38) or NCBI36 (hg18)", crate::error::quoted(text))),
        }
    }
}

/// How a score is to be understood.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ScoreKind {
    /// Between 0 and 1, and smaller is stronger.
    PValue,
    /// Used as given.
    Raw,
}

impl fmt::Display for ScoreKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            ScoreKind::PValue => "p-value",
            ScoreKind::Raw => "raw",
        })
    }
}

impl FromStr for ScoreKind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_ascii_lowercase().as_str() {
            "p-value" | "p_value" | "pvalue" | "p" => Ok(ScoreKind::PValue),
            "raw" => Ok(ScoreKind::Raw),
            _ => Err(format!("`{text}` is not a kind of score; the kinds are p-value and raw")),
        }
    }
}

/// What the user has said about the inputs. Messages refer to each field by the flag given here.
///
/// A column is given by its name or its number, counted from 1. Among several files of a role, a name applies to those
/// that have it, and at least one must.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Options {
    /// `--gene-column`: the gene column of score and feature tables.
    pub gene_column: Option<String>,
    /// `--score-column`: the columns to take from score tables.
    pub score_columns: Vec<String>,
    /// `--score-kind p-value|raw`: overrides what the column's name says.
    pub score_kind: Option<ScoreKind>,
    /// `--network-columns A,B[,WEIGHT]`: with two, the network is unweighted.
    pub network_columns: Vec<String>,
    /// `--label-column`: the gene column of label tables and other gene lists.
    pub label_column: Option<String>,
    /// `--tier`: keep labels of this census tier or a better one.
    pub tier: Option<u8>,
    /// `--tumour-type`: keep labels of any of these types, matched as whole words regardless of case.
    pub tumour_types: Vec<String>,
    /// `--build`: the build of MAFs that state none. The default is GRCh37.
    pub build: Option<Build>,
    /// `--maf-columns ROLE=NAME`: the columns of mutation tables whose own names are not recognised.
    pub maf_columns: Vec<String>,
    /// `--skip-check`: the checks that neither mend nor refuse.
    pub skipped_checks: Vec<Check>,
    /// What the checks of a cohort know of other cancers.
    pub drivers: crate::Drivers,
    pub driver_lists: crate::DriverLists,
    /// `--by` and `--where`.
    pub division: Division,
    /// `--sheet`: the sheet to read from workbooks that have several.
    pub sheet: Option<String>,
    /// `--symbols none`: use no HGNC table, even if the reference folder has one.
    pub no_symbols: bool,
    /// The names of inputs that the user did not give, and so cannot mean with a column's name or number.
    pub standard: Vec<String>,
    /// The reference tables that the run's methods ask for. With mutations, the standard ones are read as well.
    pub references: Vec<Reference>,
    /// Resolves the genes if the inputs have no HGNC table, unless `no_symbols` is set.
    pub fallback_symbols: Option<Arc<Symbols>>,
    /// Tells real genes from other names, and human ones from other species', even where no table renames them.
    pub human_symbols: Option<Arc<Symbols>>,
}
