//! Where the pulled data is, and whether runs may use it.

use std::path::PathBuf;
use std::process::Command;

use clap::Args;
use clap::builder::FalseyValueParser;
use oncoprop_base::{Error, Result};
use oncoprop_data::Cache;

#[derive(Args, Clone)]
pub struct DataFlags {
    /// This machine's folder of pulled data [default: ~/.cache/oncoprop]
    #[arg(long, global = true, value_name = "DIR", env = "ONCOPROP_DATA_DIR")]
    pub data_dir: Option<PathBuf>,
    /// Use only the inputs that are given, and fill none from pulled data
    #[arg(long, global = true, env = "ONCOPROP_NO_DATA", value_parser = FalseyValueParser::new())]
    pub no_data: bool,
}

impl DataFlags {
    pub const OFF: Self = Self { data_dir: None, no_data: true };

    fn cache(&self) -> Option<Cache> {
        self.data_dir.as_ref().map(Cache::at).or_else(Cache::of_user)
    }

    /// The cache, for a command that names what is in it.
    pub fn require(&self) -> Result<Cache> {
        self.cache().ok_or_else(|| Error::bad_input("there is no home folder to keep data in; give --data-dir"))
    }

    /// The cache that fills the gaps in runs' inputs.
    pub fn for_runs(&self) -> Option<Cache> {
        self.cache().filter(|_| !self.no_data)
    }

    pub fn pass_to(&self, child: &mut Command) {
        if let Some(folder) = &self.data_dir {
            child.arg("--data-dir").arg(folder);
        }
        child.args(self.no_data.then_some("--no-data"));
    }
}
