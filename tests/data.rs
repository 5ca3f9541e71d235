//! `oncoprop data`, against a mirror on loopback. No test here asks a provider itself.

mod faults;
mod mirror;
mod providers;
mod real_data;
mod runs;
mod studies;
mod tables;

use std::collections::HashMap;
use std::process::Command;
use std::sync::OnceLock;

use oncoprop_plugin::Value;

use self::mirror::{Mirror, Page};
use crate::support::{Lab, Ran};

/// A lab with a cohort, and the providers of all else.
struct Site {
    lab: Lab,
    mirror: Mirror,
}

impl Site {
    fn new() -> Self {
        static PAGES: OnceLock<HashMap<String, Page>> = OnceLock::new();
        let lab = Lab::new().with_cohort();
        lab.write("short.toml", "extends = 'ensemble'\n[protocol]\nkind = 'balanced'\ndraws = 1\nfolds = 3");
        Self { mirror: Mirror::new(PAGES.get_or_init(|| providers::pages(&lab)).clone()), lab }
    }

    #[track_caller]
    fn with(names: &str) -> Self {
        let site = Self::new();
        site.pull(names).ok();
        site
    }

    fn puller(&self, arguments: &str) -> Command {
        let mut command = self.lab.command(&format!("data pull {arguments}"));
        command.env("ONCOPROP_DATA_MIRROR", &self.mirror.url);
        command
    }

    fn pull(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.puller(arguments))
    }

    fn record(&self, name: &str) -> Value {
        serde_json::from_str(&self.lab.read(&format!("pulled/{name}/record.json"))).unwrap()
    }

    /// The path in the lab of a data set's file.
    fn file(&self, name: &str, file: &str) -> String {
        format!("pulled/{name}/{}/{file}", self.record(name)["folder"].as_str().unwrap())
    }

    /// The data sets that a run's manifest says it took from.
    fn taken(&self, run: &str) -> String {
        let manifest = self.lab.manifest(run);
        let names = manifest["data"].as_array().unwrap().iter().map(|taken| taken["name"].as_str().unwrap());
        names.collect::<Vec<_>>().join(" ")
    }
}
