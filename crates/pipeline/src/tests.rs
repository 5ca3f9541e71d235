//! Whole runs in memory: no server, runtime or disk.

mod drivers;
mod methods;
mod rankings;

use std::sync::Mutex;

use oncoprop_host::Registry;
use oncoprop_inputs::table::whole;
use oncoprop_inputs::{Options, Role, Source, Study};
use oncoprop_plugin::{RecordBatch, Result};
use oncoprop_recipe::Recipe;

use crate::{Given, Plan, Progress, Ranked, Runner, lock};

/// It has a unit in every stage.
const RECIPE: &str = "
    combine = 'stack'
    extractor = [{ name = 'topology' }, { name = 'closeness' }]
    embedding = { hops = [0, 2], steps = 2 }
    protocol = { kind = 'positive-unlabeled', predictions = 1 }
    classifier = [{ plugin = 'logistic', grid = [] }, { plugin = 'naive-bayes', grid = [] }]
    baselines = { features = ['scores'], classifier = 'logistic' }";

const FILES: [(Role, &str); 3] =
    [(Role::Network, "network.tsv"), (Role::Scores, "scores.tsv"), (Role::Labels, "known_drivers.txt")];

fn registry() -> Registry {
    Registry::linked(&[oncoprop_classifiers::PLUGINS, oncoprop_network_extractors::PLUGINS, methods::TOYS]).unwrap()
}

fn source(name: &str) -> Source {
    let (_, text) = oncoprop_simulate::study(800, 1).files.into_iter().find(|(own, _)| own == name).unwrap();
    Source::from_bytes(name, text)
}

fn study(files: &[(Role, &str)]) -> Study {
    Study::read(files.iter().map(|&(role, name)| (role, source(name))).collect(), &Options::default()).unwrap()
}

fn plan(registry: &Registry, recipe: &str, study: &Study) -> Plan {
    Plan::new(Recipe::parse("test", recipe).unwrap(), registry, &Given::of(study), 7).unwrap()
}

fn rank(runner: &Runner, recipe: &str, study: Study) -> Result<Ranked> {
    plan(runner.registry, recipe, &study).rank(runner, study.into(), &Default::default())
}

impl Ranked {
    fn source(&self, name: &str) -> Source {
        Source::from_bytes(name, self.folder.get(name).unwrap().to_vec())
    }

    fn table(&self, name: &str) -> RecordBatch {
        whole::parquet(&self.source(name)).unwrap()
    }
}

/// The units that were computed and reused.
#[derive(Default)]
struct Counter(Mutex<[usize; 2]>);

impl Counter {
    fn take(&self) -> [usize; 2] {
        std::mem::take(&mut lock(&self.0))
    }
}

impl Progress for Counter {
    fn unit(&self, is_reused: bool) {
        lock(&self.0)[usize::from(is_reused)] += 1;
    }
}
