//! Runs a stage's shards as an Indexed Job. Kubernetes schedules and retries them.
//!
//! It needs the verbs `create`, `list`, `watch` and `deletecollection` on `jobs` in one namespace.

mod status;
mod template;

use std::path::{Path, PathBuf};
use std::pin::pin;
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use k8s_openapi::api::batch::v1::Job;
use kube::api::{DeleteParams, ListParams, PostParams};
use kube::runtime::{WatchStreamExt, watcher};
use kube::{Api, Client, ResourceExt};
use tokio_stream::StreamExt;

use template::{RUN_LABEL, STAGE_LABEL, Template};

/// Long enough for an API server to restart.
const PATIENCE_TO_START: Duration = Duration::from_secs(600);
/// Short, because a client that cancels is waiting.
const PATIENCE_TO_REMOVE: Duration = Duration::from_secs(10);
/// An API server that is starting refuses everyone until it has read its roles, so one refusal proves nothing.
const MOST_REFUSALS: usize = 5;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the Job template {} cannot be used: {cause}", path.display())]
    Template { path: PathBuf, cause: String },
    #[error("cannot {action}: {}", explain(cause))]
    Api { action: &'static str, cause: Box<kube::Error> },
    #[error("the Kubernetes Job {job} failed: {reason}")]
    Failed { job: String, reason: String },
    #[error("the Kubernetes Job {job} was deleted before it finished")]
    Deleted { job: String },
}

#[derive(Clone)]
pub struct Jobs {
    api: Api<Job>,
    template: Template,
}

impl Jobs {
    /// Takes a Job manifest in JSON or YAML, and the cluster from `$KUBECONFIG` or from the pod's service account.
    pub async fn connect(path: &Path) -> Result<Self, Error> {
        let template = Template::read(path).map_err(|cause| Error::Template { path: path.into(), cause })?;
        let client = Client::try_default().await.map_err(cannot("find a Kubernetes cluster"))?;
        let api = Api::namespaced(client.clone(), template.namespace().unwrap_or(client.default_namespace()));
        // A wrong template or role should stop the server now, rather than every run later.
        let trial = PostParams { dry_run: true, ..PostParams::default() };
        api.create(&trial, &template.job("trial", "trial", 1)).await.map_err(cannot("create a Kubernetes Job"))?;
        Ok(Self { api, template })
    }

    /// Creates the stage's Job, or adopts it after a restart, and waits for it. `progress` gets the number of finished
    /// shards. Dropping the future leaves the Job running.
    pub async fn run(
        &self,
        run_id: &str,
        stage: &str,
        shards: usize,
        progress: impl FnMut(usize) + Send,
    ) -> Result<(), Error> {
        let job = self.template.job(run_id, stage, shards);
        let name = job.name_any();
        // A Job from before an upgrade would go on computing units that this build never reads.
        let outdated = ListParams::default()
            .labels(&format!("{RUN_LABEL}={run_id},{STAGE_LABEL}={stage}"))
            .fields(&format!("metadata.name!={name}"));
        self.delete(&outdated, PATIENCE_TO_START).await?;
        let params = PostParams::default();
        match patiently(PATIENCE_TO_START, || self.api.create(&params, &job)).await {
            Ok(_) => tracing::info!(job = name, shards, "created a Job"),
            Err(kube::Error::Api(status)) if status.is_already_exists() => tracing::info!(job = name, "adopted a Job"),
            Err(cause) => return Err(cannot("create a Kubernetes Job")(cause)),
        }
        self.follow(name, progress).await
    }

    /// Deletes the run's Jobs, with their pods.
    pub async fn remove(&self, run_id: &str) -> Result<(), Error> {
        self.delete(&ListParams::default().labels(&format!("{RUN_LABEL}={run_id}")), PATIENCE_TO_REMOVE).await
    }

    async fn follow(&self, name: String, mut progress: impl FnMut(usize)) -> Result<(), Error> {
        let mut changes = pin!(watcher::watch_object(self.api.clone(), &name).default_backoff());
        let mut refusals = 0;
        while let Some(change) = changes.next().await {
            match change {
                Ok(None) => break,
                Ok(Some(job)) => {
                    refusals = 0;
                    let status = job.status.unwrap_or_default();
                    progress(status::finished_shards(&status));
                    if let Some(outcome) = status::outcome(&status) {
                        return outcome.map_err(|reason| Error::Failed { job: name, reason });
                    }
                }
                Err(error) => {
                    tracing::warn!(job = name, "cannot watch the Job for now: {error}");
                    match error {
                        watcher::Error::InitialListFailed(cause) | watcher::Error::WatchStartFailed(cause)
                            if !may_pass(&cause) =>
                        {
                            refusals += 1;
                            if refusals == MOST_REFUSALS {
                                return Err(cannot("watch a Kubernetes Job")(cause));
                            }
                        }
                        _ => refusals = 0,
                    }
                }
            }
        }
        Err(Error::Deleted { job: name })
    }

    async fn delete(&self, jobs: &ListParams, patience: Duration) -> Result<(), Error> {
        // By default a Job's pods outlive it.
        let with_pods = DeleteParams::background();
        let deleted = patiently(patience, || self.api.delete_collection(&with_pods, jobs)).await;
        deleted.map(drop).map_err(cannot("delete Kubernetes Jobs"))
    }
}

async fn patiently<T, F>(patience: Duration, call: impl FnMut() -> F) -> kube::Result<T>
where
    F: Future<Output = kube::Result<T>>,
{
    let delays = ExponentialBuilder::new()
        .with_max_delay(Duration::from_secs(15))
        .without_max_times()
        .with_total_delay(Some(patience));
    let log = |error: &kube::Error, _| tracing::warn!("Kubernetes does not answer for now: {}", explain(error));
    call.retry(delays).when(may_pass).notify(log).await
}

fn may_pass(error: &kube::Error) -> bool {
    match error {
        kube::Error::Api(status) => matches!(status.code, 408 | 410 | 429 | 500..),
        _ => true,
    }
}

fn cannot(action: &'static str) -> impl Fn(kube::Error) -> Error {
    move |cause| Error::Api { action, cause: Box::new(cause) }
}

/// kube's own text for a refusal includes a dump of the whole answer.
fn explain(error: &kube::Error) -> String {
    match error {
        kube::Error::Api(status) => status.message.clone(),
        other => other.to_string(),
    }
}
