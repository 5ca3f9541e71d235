//! Which files of a reference folder a run would not read, so that its client need not send them.

use oncoprop_base::{Reference, Result};
use oncoprop_inputs::{Role, is_asked_for};
use oncoprop_pipeline::{Extraction, Plan};
use oncoprop_plugin::Settings;
use oncoprop_proto::run_spec::Task;
use oncoprop_proto::{FindUnreadFilesResponse, RunSpec};

use super::inputs::given;
use super::{Worker, recipes};

/// The spec's reference files that are neither standard tables nor among those that are `asked` for.
pub fn beside(spec: &RunSpec, asked: &[Reference]) -> FindUnreadFilesResponse {
    let files = spec.inputs.iter().filter(|file| file.role == Role::Reference.name());
    let unread = files.filter(|file| !is_asked_for(&file.name, asked));
    FindUnreadFilesResponse { names: unread.map(|file| file.name.clone()).collect() }
}

impl Worker {
    pub fn unread(&self, spec: &RunSpec) -> FindUnreadFilesResponse {
        // A run that cannot be planned fails for that, before it reads anything.
        beside(spec, &self.references(spec).unwrap_or_default())
    }

    fn references(&self, spec: &RunSpec) -> Result<Vec<Reference>> {
        let (registry, given) = (&self.registry, &given(spec));
        Ok(match &spec.task {
            Some(Task::Rank(task)) => Plan::new(recipes::of_rank(task, spec)?, registry, given, spec.seed)?.references,
            Some(Task::Extract(task)) => {
                let recipe = recipes::of_extract(task)?;
                Extraction::new(recipe, &task.method, Settings::default(), registry, given)?.references
            }
            _ => Vec::new(),
        })
    }
}
