//! The flags that name input files and say how to read them.

use std::path::{Path, PathBuf};

use clap::Args;
use oncoprop_base::{Error, Result};
use oncoprop_data::{Dataset, Pulled};
use oncoprop_inputs::{Role, Source, sources};
use oncoprop_proto::{IMPORT_ROLE, InputFile, ReadOptions};

use crate::data_flags::DataFlags;

/// The inputs of an embedding.
#[derive(Args, Default)]
#[command(next_help_heading = "Inputs")]
pub struct NetworkFlags {
    /// Gene networks; the first is the main one [default: pulled]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub network: Vec<PathBuf>,
    /// Tables of P-values or other gene scores, such as MutSig's or dNdScv's
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub scores: Vec<PathBuf>,
    /// A folder of reference tables: HGNC, site counts, covariates, proteins, phosphosites [default: pulled]
    #[arg(long, value_name = "DIR")]
    pub reference: Option<PathBuf>,
    /// The HGNC table that resolves old symbols and identifiers [default: the reference folder's, or pulled]
    #[arg(long, value_name = "FILE|none")]
    pub symbols: Option<PathBuf>,

    /// The gene column of score and feature tables, by name or number
    #[arg(long, value_name = "COLUMN", help_heading = READING)]
    pub gene_column: Option<String>,
    /// The columns to take from score tables
    #[arg(long, value_name = "COLUMN", num_args = 1.., help_heading = READING)]
    pub score_column: Vec<String>,
    /// Whether scores are P-values or are used as given [default: told by the column's name]
    #[arg(long, value_name = "p-value|raw", help_heading = READING)]
    pub score_kind: Option<String>,
    /// The columns of network tables
    #[arg(long, value_name = "A,B[,WEIGHT]", value_delimiter = ',', help_heading = READING)]
    pub network_columns: Vec<String>,
    /// The sheet to read from workbooks that have several
    #[arg(long, value_name = "NAME", help_heading = READING)]
    pub sheet: Option<String>,
    /// Turn off checks of the inputs, by their names in checks.tsv
    #[arg(long, value_name = "CHECK", num_args = 1.., value_delimiter = ',', help_heading = READING)]
    pub skip_check: Vec<String>,
}

const READING: &str = "Reading";

/// The inputs that any method may need.
#[derive(Args, Default)]
#[command(next_help_heading = "Inputs")]
pub struct InputFlags {
    /// Known driver genes: a list, or the census, IntOGen's or OncoKB's table [default: pulled]
    #[arg(long, value_name = "FILE")]
    pub labels: Vec<PathBuf>,
    /// Somatic mutations: MAFs, annotated VCFs or tables, folders of them, or pulled studies as cbioportal:ID
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pub maf: Vec<PathBuf>,
    /// Tables with a row for each sample or patient: whose it is, its panel, and columns for --by and --where
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub samples: Vec<PathBuf>,
    /// Use only the samples that meet a condition, such as subtype=LumA,LumB or 'stage!=IV' or 'age>=60'
    #[arg(long = "where", value_name = "CONDITION", num_args = 1..)]
    pub conditions: Vec<String>,
    /// The genes that were sequenced: gene lists, or cBioPortal's panel files and matrix [default: inferred]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub panel: Vec<PathBuf>,
    /// A weighted functional linkage network [default: pulled]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub functional_network: Vec<PathBuf>,
    /// Another tool's own output, in place of computing that method
    #[arg(long, value_name = "METHOD=FILE", num_args = 1.., value_parser = method_and_file)]
    pub import: Vec<(String, PathBuf)>,
    /// Tables of your own features, one row for each gene
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub features: Vec<PathBuf>,
    /// Pathways in GMT format, to test the top genes for enrichment [default: pulled]
    #[arg(long, value_name = "FILE")]
    pub gene_sets: Vec<PathBuf>,
    #[command(flatten)]
    pub network: NetworkFlags,

    /// The gene column of label tables and other gene lists
    #[arg(long, value_name = "COLUMN", help_heading = READING)]
    pub label_column: Option<String>,
    /// Keep labels of this census tier or a better one
    #[arg(long, value_name = "N", help_heading = READING)]
    pub tier: Option<u32>,
    /// Keep labels of these tumour types; `oncoprop data list intogen` has those of the pulled labels
    #[arg(long, alias = "tumor-type", value_name = "TYPE", num_args = 1.., help_heading = READING)]
    pub tumour_type: Vec<String>,
    /// The genome build of MAFs that state none [default: GRCh37]
    #[arg(long, value_name = "BUILD", help_heading = READING)]
    pub build: Option<String>,
    /// Name the columns of a mutation table in a layout of your own, as in gene=Symbol sample=Tumour
    #[arg(long, value_name = "ROLE=NAME", num_args = 1.., help_heading = READING)]
    pub maf_columns: Vec<String>,
}

fn method_and_file(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (method, file) = text.split_once('=').ok_or("write METHOD=FILE, as in mutsig=sig_genes.txt")?;
    Ok((method.to_lowercase(), file.into()))
}

/// Whether a flag that takes `FILE|none` was given `none`.
pub fn is_none(path: &Path) -> bool {
    path.as_os_str().eq_ignore_ascii_case("none")
}

/// A file as the orchestrator takes it. It gets its id when it is sent.
pub fn input_file(role: &str, method: &str, source: Source) -> (InputFile, Source) {
    (InputFile { role: role.into(), name: source.name().into(), method: method.into(), file_id: String::new() }, source)
}

/// Opens the files of each role, so that a missing one is found before anything starts.
pub fn open(roles: &[(Role, &[PathBuf])]) -> Result<Vec<(Role, Source)>> {
    let mut opened = Vec::new();
    for &(role, paths) in roles {
        let (found, notes) = sources(role, paths).map_err(Error::bad_input)?;
        notes.iter().for_each(|note| crate::console::say(note));
        opened.extend(found.into_iter().map(|source| (role, source)));
    }
    Ok(opened)
}

impl NetworkFlags {
    fn no_symbols(&self) -> bool {
        self.symbols.as_deref().is_some_and(is_none)
    }

    pub fn open(&self) -> Result<Vec<(Role, Source)>> {
        open(&[
            (Role::Network, &self.network),
            (Role::Scores, &self.scores),
            (Role::Reference, self.reference.as_slice()),
            (Role::Symbols, if self.no_symbols() { &[] } else { self.symbols.as_slice() }),
        ])
    }

    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            gene_column: self.gene_column.clone(),
            score_columns: self.score_column.clone(),
            score_kind: self.score_kind.clone(),
            network_columns: self.network_columns.clone(),
            sheet: self.sheet.clone(),
            skip_checks: self.skip_check.clone(),
            no_symbols: self.no_symbols(),
            ..ReadOptions::default()
        }
    }
}

impl InputFlags {
    /// Every file as the orchestrator takes it, with those of a command's own `lists`.
    pub fn open(&self, data: &DataFlags, lists: &[(Role, &[PathBuf])]) -> Result<Vec<(InputFile, Source)>> {
        let (mut opened, mut cohort) = (self.network.open()?, Vec::new());
        opened.extend(open(&[(Role::Labels, &self.labels)])?);
        for path in &self.maf {
            cohort.extend(match path.to_str().filter(|_| !path.exists()).and_then(Dataset::study) {
                Some(study) => self.open_study(&data.require()?.require(&study?)?)?,
                None => open(&[(Role::Mutations, std::slice::from_ref(path))])?,
            });
        }
        cohort.sort_by_key(|(role, _)| *role);
        let others = open(&[
            (Role::Samples, &self.samples),
            (Role::Panel, &self.panel),
            (Role::FunctionalNetwork, &self.functional_network),
            (Role::Features, &self.features),
            (Role::GeneSets, &self.gene_sets),
        ]);
        let opened = opened.into_iter().chain(cohort).chain(others?).chain(open(lists)?);
        let mut files: Vec<_> = opened.map(|(role, source)| input_file(role.name(), "", source)).collect();
        for (method, path) in &self.import {
            files.push(input_file(IMPORT_ROLE, method, Source::open(path).map_err(Error::bad_input)?));
        }
        Ok(files)
    }

    /// A pulled study's mutations, and its samples and panels unless the user gives their own.
    fn open_study(&self, study: &Pulled) -> Result<Vec<(Role, Source)>> {
        let mut files = vec![(Role::Mutations, study.table("mutations")?.1)];
        for (role, own) in [(Role::Samples, &self.samples), (Role::Panel, &self.panel)] {
            if own.is_empty() {
                files.extend(study.all(role.name())?.into_iter().map(|source| (role, source)));
            }
        }
        Ok(files)
    }

    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            label_column: self.label_column.clone(),
            tier: self.tier,
            tumour_types: self.tumour_type.clone(),
            build: self.build.clone(),
            maf_columns: self.maf_columns.clone(),
            conditions: self.conditions.clone(),
            ..self.network.options()
        }
    }
}
