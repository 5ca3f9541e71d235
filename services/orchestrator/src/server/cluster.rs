//! Spreads a ranking over a Kubernetes cluster: one Indexed Job for each stage, and its two ends here.

use oncoprop_kubernetes::Jobs;
use oncoprop_pipeline::Stage;
use oncoprop_proto::{Progress, Run, RunState};
use tokio::sync::watch;
use tonic::Status;

use super::Children;
use super::executor::{failed, publish};

pub struct Cluster {
    pub children: Children,
    pub jobs: Jobs,
    /// The most pods that one stage is divided among.
    pub shards: usize,
}

impl Cluster {
    pub(super) async fn execute(&self, run: &watch::Sender<Run>) -> Run {
        // Bad input shows here, before any pod is started. A run that is no ranking ends here too.
        let planned = self.children.execute(run, Some(Stage::Features)).await;
        if planned.state() != RunState::Succeeded || planned.stages.is_empty() {
            return planned;
        }
        for stage in planned.stages.iter().filter(|stage| stage.units > 0) {
            let shards = self.shards.min(stage.units as usize);
            let report = |done: usize| {
                let progress = Progress {
                    stage: format!("{} on the cluster", stage.name),
                    done: done as u64,
                    total: shards as u64,
                };
                let state = RunState::Running.into();
                publish(run, Run { state, end_time: None, progress: Some(progress), ..planned.clone() });
            };
            report(0);
            if let Err(error) = self.jobs.run(&planned.id, &stage.name, shards, report).await {
                return failed(run, Status::internal(format!("stage {}: {error}", stage.name)));
            }
        }
        self.children.execute(run, None).await
    }

    pub(super) async fn release(&self, id: &str) {
        self.jobs
            .remove(id)
            .await
            .unwrap_or_else(|error| tracing::warn!(%error, "the run's Jobs could not be removed"));
    }
}
