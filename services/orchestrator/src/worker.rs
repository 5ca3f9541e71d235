//! The side that computes: takes a run's spec from the store, hands it to the pipeline, and stores the results.

mod adapters;
mod fetch;
mod inputs;
pub mod recipes;
mod request;
mod tasks;
pub mod unread;

use std::collections::HashMap;

use oncoprop_base::Result;
use oncoprop_host::{Cancel, Registry};
use oncoprop_inputs::Source;
use oncoprop_pipeline::{Cache, Memory, Runner, Shard};
use oncoprop_proto::{Link, ListPluginsResponse, MODEL_ROLE, Plugin, Run, RunSpec, RunState};
use oncoprop_store::Store;
use serde_json::json;
use tokio::runtime::Handle;
use tonic::Status;

use crate::records::{self, Accepted, from_store, from_work};
use adapters::{Service, Units, Watched};
use tasks::Results;

const FOREIGN_MODELS: &str = "whose saved models can run any code when they are loaded, and these were not saved \
    here. If you trust whoever made them, run `oncoprop apply --trust-models` without a server. A server loads only \
    the models of its own runs, so name such a run by its id.";

#[derive(Clone)]
pub struct Worker {
    pub registry: Registry,
    /// Why libraries in the plugin folder were left out.
    pub problems: Vec<String>,
    /// Whether scripts may load the models that come as a run's inputs. Those of a run in the store they always may.
    pub trusts_given_models: bool,
    pub embedding: Link,
    /// Has the run and its files, and gets its results.
    pub store: Store,
    /// Keeps finished units of work beyond the run.
    pub units: Option<Store>,
    /// Files, by id, that are at hand. Before a run has fetched its own, they are those of this process's command line.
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
        let stored = self.runtime.block_on(records::read(&self.store, &run.id)).map_err(from_store);
        let spec = match stored.and_then(|it| it.ok_or_else(|| Status::not_found("the run is not in the store"))) {
            Ok(Accepted { run: accepted, spec, .. }) => {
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
        let results = self.holder().and_then(|holder| {
            let worker = self.with_files(&spec, &watched)?;
            Ok((worker.attempt(&id, &spec, cancel, &watched).map_err(from_work)?, holder))
        });
        let mut run = watched.into_run();
        let outcome = results.and_then(|(results, holder)| self.keep(&mut run, results, holder));
        run.end(outcome);
        run
    }

    fn attempt(&self, run_id: &str, spec: &RunSpec, cancel: Cancel, progress: &Watched) -> Result<Results> {
        let units = self.units.as_ref().map(|store| Units::new(self, store, records::scope(spec)));
        let (memory, embedder) = (Memory::default(), &Service { worker: self, run_id });
        let cache = units.as_ref().map_or(&memory as &dyn Cache, |units| units);
        let is_wary = !self.trusts_given_models && spec.inputs.iter().any(|file| file.role == MODEL_ROLE);
        let barred = is_wary.then(|| self.registry.barring_script_classifiers(FOREIGN_MODELS));
        let registry = barred.as_ref().unwrap_or(&self.registry);
        let runner = Runner { cache, progress, embedder, cancel, ..Runner::new(registry) };
        self.problems.iter().for_each(|problem| runner.note(&format!("warning: {problem}")));
        std::thread::scope(|scope| {
            // The program is hashed while the inputs are read.
            units.iter().for_each(|units| _ = scope.spawn(|| units.builds()));
            self.compute(&runner, spec)
        })
    }

    fn holder(&self) -> Result<Option<String>, Status> {
        self.runtime.block_on(self.store.holder()).map_err(from_store)
    }

    /// `holder` had the store's lease when the work began. The next holder has a worker of its own, whose results must
    /// not be overwritten.
    fn keep(&self, run: &mut Run, Results { folder, summary }: Results, holder: Option<String>) -> Result<(), Status> {
        for (name, bytes) in folder.into_files() {
            if self.holder()? != holder {
                return Err(from_store(oncoprop_store::Error::Lost));
            }
            run.checksums.insert(name.clone(), blake3::hash(&bytes).to_string());
            let stored = self.runtime.block_on(self.store.put(&records::result(&run.id, &name), bytes));
            stored.map_err(|error| Status::internal(error.to_string()))?;
            run.files.push(name);
        }
        run.summary = summary;
        Ok(())
    }

    pub fn plugins(&self) -> ListPluginsResponse {
        let problems = [self.problems.clone(), self.registry.start_scripts()].concat();
        let plugins = self.registry.entries().map(|entry| Plugin {
            name: entry.handle.description().name.clone(),
            description: json!(entry.handle.description()).to_string(),
            library: entry.library_name().unwrap_or_default(),
        });
        ListPluginsResponse { plugins: plugins.collect(), problems }
    }

    pub(crate) fn holds(&self, file_id: &str) -> bool {
        self.files.contains_key(file_id)
    }
}
