//! `manifest.json`: what was run, on what, with which versions.

use std::collections::BTreeMap;

use oncoprop_base::{Error, Result};
use oncoprop_inputs::{Report, Source, Study};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::Folder;
use crate::contents::checksum;
use crate::folder::MANIFEST;

/// The version of the run folder's layout.
const FORMAT: u32 = 1;

/// How a run was asked for, which only its caller knows.
#[derive(Debug, Clone, Default)]
pub struct Request {
    pub command: Command,
    /// The same with the MAFs given as their folder, for a page that must not name them.
    pub command_by_folder: Command,
    /// What the user said about how to read the files.
    pub read_options: Value,
    /// The published data among the inputs.
    pub data: Vec<DataSet>,
}

/// The command line that asks for the same run again.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Command {
    pub line: String,
    /// What else it takes.
    pub notes: Vec<String>,
    /// The recipe's text, unless it is built in.
    pub recipe: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DataSet {
    pub name: String,
    pub version: String,
    pub licence: String,
    pub citation: String,
    /// Whatever else the manifest is to record.
    #[serde(flatten)]
    pub details: Map<String, Value>,
}

impl Folder {
    /// It lists the files so far, so it comes last. `imports` are other tools' files by method, and `parts` are objects
    /// with the manifest's other keys.
    pub fn put_manifest(
        &mut self,
        study: &Study,
        imports: &BTreeMap<String, Vec<Source>>,
        request: &Request,
        parts: impl IntoIterator<Item = Value>,
    ) -> Result<()> {
        let mut inputs: Vec<Value> = study.reports().iter().map(input).collect();
        for (method, file) in imports.iter().flat_map(|(method, files)| files.iter().map(move |file| (method, file))) {
            let digest = file.digest().map_err(Error::bad_input)?;
            inputs.push(json!({ "name": file.name(), "role": "import", "method": method, "blake3": digest }));
        }
        let checksums: BTreeMap<_, _> = self.files().par_iter().map(|(name, bytes)| (name, checksum(bytes))).collect();
        let common = json!({
            "format_version": FORMAT,
            "program": { "name": "oncoprop", "version": env!("CARGO_PKG_VERSION") },
            "inputs": inputs,
            "data": request.data,
            "read_options": request.read_options,
            "files": Vec::from_iter(self.names()),
            "checksums": checksums,
        });
        let parts: Vec<Value> = parts.into_iter().chain([common]).collect();
        let manifest: BTreeMap<_, _> = parts.iter().filter_map(Value::as_object).flatten().collect();
        self.put(MANIFEST, serde_json::to_vec_pretty(&manifest).map_err(Error::failed)?)
    }
}

impl DataSet {
    /// How a page's methods credit it.
    pub fn credit(&self, references: &mut crate::References) -> Value {
        let Self { name, version, licence, citation, .. } = self;
        json!({ "name": format!("{name} {version}"), "reference": references.number(citation), "licence": licence })
    }
}

fn input(report: &Report) -> Value {
    json!({
        "name": report.name,
        "role": report.role.name(),
        "format": report.format,
        "blake3": report.digest,
        "rows_read": report.rows_read,
        "rows_used": report.rows_used,
        "rows_excluded": report.rows_excluded,
        "genes": report.genes,
        "genes_matched": report.genes_matched,
    })
}
