//! From uploaded bytes to a study, and the account that the user gets of it.

use std::collections::BTreeMap;
use std::io::Write;

use oncoprop_inputs::{Options, Report, Role, Source, Study, limits};
use oncoprop_plugin::{Error, Result};
use oncoprop_proto::upload::Part;
use oncoprop_proto::{InputFile, ReadOptions, Upload};
use tempfile::{SpooledData, SpooledTempFile};

/// The role of another tool's output, which goes to an importer instead of the input layer.
pub const IMPORT_ROLE: &str = "import";

/// Larger files wait in an unnamed temporary file. Smaller ones would use up file descriptors.
const IN_MEMORY_BYTES: usize = 8 << 20;
const MOST_BYTES: u64 = 64 << 30;

/// Why a row of each role falls out of an embedding.
pub const NOT_EMBEDDED: fn(Role, usize) -> Option<&'static str> = |role, place| match role {
    Role::Network => (place == 0).then_some("a gene has no score"),
    Role::Scores => Some("the gene is not in the network, or has no scored neighbour there"),
    _ => None,
};

/// The files of each method that is imported.
pub type Imports = BTreeMap<String, Vec<Source>>;

#[derive(Default)]
pub struct Uploads {
    files: Vec<(InputFile, SpooledTempFile)>,
    bytes: u64,
}

impl Uploads {
    pub fn add(&mut self, upload: Upload) -> Result<()> {
        match (upload.part, self.files.last_mut()) {
            (Some(Part::File(file)), _) => {
                self.bytes += (file.name.len() + file.role.len() + file.method.len()) as u64;
                self.files.push((file, SpooledTempFile::new(IN_MEMORY_BYTES)));
            }
            (Some(Part::Data(data)), Some((file, spool))) => {
                self.bytes += data.len() as u64;
                spool.write_all(&data).map_err(|error| Error::failed(format!("cannot hold {}: {error}", file.name)))?;
            }
            (Some(Part::Data(_)), None) => return Err(Error::bad_input("`data` came before any `file`")),
            (None, _) => {}
        }
        if self.bytes > MOST_BYTES || self.files.len() > limits::FILES {
            let (size, files) = (MOST_BYTES >> 30, limits::FILES);
            return Err(Error::bad_input(format!("the inputs pass the limit of {size} GiB or {files} files")));
        }
        Ok(())
    }

    /// The methods that have files to import.
    pub fn methods(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|(file, _)| file.role == IMPORT_ROLE).map(|(file, _)| file.method.as_str())
    }

    pub fn read(self, options: Option<ReadOptions>) -> Result<(Study, Imports)> {
        let (mut sources, mut imports) = (Vec::new(), Imports::new());
        for (file, spool) in self.files {
            let source = match spool.into_inner() {
                SpooledData::InMemory(bytes) => Source::from_bytes(file.name, bytes.into_inner()),
                SpooledData::OnDisk(spooled) => Source::from_file(file.name, spooled),
            };
            if file.role == IMPORT_ROLE {
                imports.entry(file.method).or_default().push(source);
            } else {
                sources.push((file.role.parse().map_err(Error::bad_input)?, source));
            }
        }
        let study = Study::read(sources, &read_options(options.unwrap_or_default())?).map_err(Error::bad_input)?;
        Ok((study, imports))
    }
}

pub fn read_options(given: ReadOptions) -> Result<Options> {
    Ok(Options {
        gene_column: given.gene_column,
        score_columns: given.score_columns,
        score_kind: given.score_kind.map(|kind| kind.parse()).transpose().map_err(Error::bad_input)?,
        network_columns: given.network_columns,
        label_column: given.label_column,
        tier: given.tier.map(|tier| tier.try_into().unwrap_or(u8::MAX)),
        tumour_types: given.tumour_types,
        build: given.build.map(|build| build.parse()).transpose().map_err(Error::bad_input)?,
        sheet: given.sheet,
        no_symbols: given.no_symbols,
    })
}

/// Each input's match rate, then the input layer's notes.
pub fn describe_inputs(study: &Study) -> Vec<String> {
    /// More files of one role than this get one line together.
    const LISTED: usize = 40;
    let line = |report: &Report| {
        let Report { name, format, rows_read, rows_used, genes, genes_matched, match_rate, .. } = report;
        let matched = format!("; {genes_matched} of {genes} genes matched ({:.1} %)", 100.0 * match_rate);
        format!("{name}: {format}; {rows_used} of {rows_read} rows used{}", if *genes > 0 { &matched } else { "" })
    };
    let mut lines = Vec::new();
    for group in study.reports().chunk_by(|a, b| a.role == b.role) {
        if group.len() <= LISTED {
            lines.extend(group.iter().map(line));
        } else {
            let (used, read) = group.iter().fold((0, 0), |sum, file| (sum.0 + file.rows_used, sum.1 + file.rows_read));
            lines.push(format!("{} files for --{}: {used} of {read} rows used", group.len(), group[0].role));
        }
    }
    lines.extend(study.notes());
    lines
}
