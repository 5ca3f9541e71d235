//! What a manifest says that its folder holds, against which files are checked when they are read back.

use std::collections::{BTreeMap, BTreeSet};

use oncoprop_base::{Error, Result};
use serde::Deserialize;

use crate::folder::MANIFEST;

#[derive(Deserialize)]
pub struct Contents {
    program: Program,
    pub files: BTreeSet<String>,
    /// A folder from before they were kept has none.
    checksums: Option<BTreeMap<String, String>>,
    #[serde(default)]
    plugins: BTreeMap<String, Plugin>,
}

#[derive(Deserialize)]
struct Program {
    name: String,
}

#[derive(Deserialize)]
struct Plugin {
    version: String,
}

/// The BLAKE3 hash, in hexadecimal.
pub fn checksum(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_string()
}

impl Contents {
    pub fn of(manifest: &[u8]) -> Result<Self> {
        // Each name stands twice, so that damage to one cannot drop a file unseen.
        let is_sound = |own: &Self| {
            own.program.name == "oncoprop" && own.checksums.as_ref().is_none_or(|sums| sums.keys().eq(&own.files))
        };
        let contents = serde_json::from_slice(manifest).ok().filter(is_sound);
        contents.ok_or_else(|| Error::bad_input(format!("{MANIFEST} is damaged, or is not a run's")))
    }

    /// Fails unless one of the `files` was `found` with the checksum that the run gave it.
    pub fn check(&self, name: &str, found: Option<&str>) -> Result<()> {
        let problem = match (found, self.checksums.as_ref().and_then(|sums| sums.get(name))) {
            (None, _) => "is missing",
            (Some(found), Some(written)) if found != written => "has changed since the run wrote it",
            _ => return Ok(()),
        };
        Err(Error::bad_input(format!("{name} {problem}")))
    }

    /// The version that this plugin had in the run.
    pub fn version_of(&self, plugin: &str) -> Option<&str> {
        Some(&self.plugins.get(plugin)?.version)
    }
}
