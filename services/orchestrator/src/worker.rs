//! The side that computes: takes a run's spec from the store, hands it to the pipeline, and stores the results.

mod adapters;
mod inputs;
pub mod recipes;
mod request;
mod tasks;

use std::collections::HashMap;

use oncoprop_base::{Error, Result};
use oncoprop_host::{Cancel, Registry};
use oncoprop_inputs::Source;
use oncoprop_pipeline::{Cache, Memory, Runner, Shard};
use oncoprop_proto::{Link, ListPluginsResponse, Plugin, Run, RunSpec, RunState};
use oncoprop_store::Store;
use serde_json::json;
use tokio::runtime::Handle;

use crate::records::{self, Accepted, from_work};
use adapters::{Service, Units, Watched};
use tasks::Results;

pub struct Worker {
    pub registry: Registry,
    /// Why libraries in the plugin folder were left out.
    pub problems: Vec<String>,
    pub embedding: Link,
    /// Has the run and its files, and gets its results.
    pub store: Store,
    /// Keeps finished units of work beyond the run.
    pub units: Option<Store>,
    /// Files, by id, that need not come from the store. Only this process's own command line can put them here.
    pub files: HashMap<String, Vec<Source>>,
    /// Fills the gaps in a run's inputs.
    pub data: Option<oncoprop_data::Cache>,
    /// The part of a ranking to do, if not all.
    pub shard: Option<Shard>,
    /// Drives the store and the embedding calls.
    pub runtime: Handle,
}

impl Worker {
    /// Computes a run and gives its final state. It blocks, and calls `publish` as the run changes.
    pub fn run(&self, mut run: Run, cancel: Cancel, publish: &(dyn Fn(&Run) + Sync)) -> Run {
        let stored = self.runtime.block_on(records::read(&self.store, &records::accepted(&run.id)));
        let spec = match stored.and_then(|it| it.ok_or_else(|| tonic::Status::not_found("the run is not in the store")))
        {
            Ok(Accepted { run: accepted, spec }) => {
                run = accepted;
                spec
            }
            Err(status) => {
                run.end(Err(status));
                return run;
            }
        };
        run.set_state(RunState::Running);
        let (id, watched) = (run.id.clone(), Watched::new(run, publish));
        let results = self.attempt(&id, &spec, cancel, &watched);
        let mut run = watched.into_run();
        let outcome = results.and_then(|results| self.keep(&mut run, results));
        run.end(outcome.map_err(from_work));
        run
    }

    fn attempt(&self, run_id: &str, spec: &RunSpec, cancel: Cancel, progress: &Watched) -> Result<Results> {
        let units = self.units.as_ref().map(|store| Units::new(self, store, records::scope(spec)));
        let (memory, embedder) = (Memory::default(), &Service { worker: self, run_id });
        let cache = units.as_ref().map_or(&memory as &dyn Cache, |units| units);
        let runner = Runner { cache, progress, embedder, cancel, ..Runner::new(&self.registry) };
        self.problems.iter().for_each(|problem| runner.note(&format!("warning: {problem}")));
        std::thread::scope(|scope| {
            // The program is hashed while the inputs are read.
            units.iter().for_each(|units| _ = scope.spawn(|| units.builds()));
            self.compute(&runner, spec)
        })
    }

    fn keep(&self, run: &mut Run, Results { folder, summary }: Results) -> Result<()> {
        for (name, bytes) in folder.into_files() {
            self.runtime.block_on(self.store.put(&records::result(&run.id, &name), bytes)).map_err(Error::failed)?;
            run.files.push(name);
        }
        run.summary = summary;
        Ok(())
    }

    pub fn plugins(&self) -> ListPluginsResponse {
        let plugins = self.registry.entries().map(|entry| Plugin {
            name: entry.handle.description().name.clone(),
            description: json!(entry.handle.description()).to_string(),
            library: entry.library_name().unwrap_or_default(),
        });
        ListPluginsResponse { plugins: plugins.collect(), problems: self.problems.clone() }
    }

    pub(crate) fn holds(&self, file_id: &str) -> bool {
        self.files.contains_key(file_id)
    }
}
