//! The embedding alone.

use oncoprop_inputs::{Study, is_p_value};
use oncoprop_plugin::{Error, RecordBatch, Result, table};
use oncoprop_proto::status::{is_passing, retry};
use oncoprop_proto::{EmbedOptions, EmbedTask, Link, RunSpec};
use tonic::Status;

use super::embedding::from_status;
use super::inputs::{NOT_EMBEDDED, describe_inputs, read};
use super::job::{Job, ending, lock};

pub fn run(job: &Job, task: &EmbedTask, spec: &RunSpec) -> Result<()> {
    read(job, spec)?;
    let (study, id) = (&mut *lock(&job.study), job.with_run(|run| run.id.clone()));
    let features = job.stage("embedding", 0, |_| {
        let call =
            async || embed_study(&job.worker.embedding, Some(&id), study, task.options.unwrap_or_default()).await;
        job.worker.runtime.block_on(retry(is_passing, call)).map_err(from_status)
    })?;
    account_for_embedding(study, &features)?.iter().for_each(|line| job.note(line));
    job.put_table(&format!("features.{}", ending(&task.format)), &features)?;
    job.put_table(&format!("excluded.{}", ending(&task.format)), &study.excluded())
}

/// Embeds the study's scores in its network.
pub async fn embed_study(
    link: &Link,
    run_id: Option<&str>,
    study: &Study,
    options: EmbedOptions,
) -> Result<RecordBatch, Status> {
    let ([network], Some(scores)) = (&study.networks[..], &study.scores) else {
        return Err(Status::invalid_argument("an embedding needs one --network and one or more --scores"));
    };
    let p_values: Vec<_> =
        scores.schema().fields().iter().filter(|field| is_p_value(field)).map(|field| field.name().clone()).collect();
    link.embed(run_id, options, [network, scores], &p_values).await
}

/// Marks the input rows that the embedding left out, and describes the inputs.
pub fn account_for_embedding(study: &mut Study, features: &RecordBatch) -> Result<Vec<String>, Error> {
    study.restrict(table::texts(features, "gene")?.iter().flatten(), NOT_EMBEDDED);
    Ok(describe_inputs(study))
}
