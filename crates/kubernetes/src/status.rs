//! Reads what the Job controller reports.

use k8s_openapi::api::batch::v1::JobStatus;

/// In an Indexed Job an index counts once, however often it ran.
pub fn finished_shards(status: &JobStatus) -> usize {
    status.succeeded.and_then(|count| count.try_into().ok()).unwrap_or(0)
}

/// Nothing while the Job runs; the reason if it failed.
pub fn outcome(status: &JobStatus) -> Option<Result<(), String>> {
    let holds = |kind| status.conditions.iter().flatten().find(|it| it.type_ == kind && it.status == "True");
    let Some(failure) = holds("Failed") else { return holds("Complete").map(|_| Ok(())) };
    let shards = status.failed_indexes.iter().filter(|list| !list.is_empty()).map(|list| format!("shards {list}"));
    let parts: Vec<_> = failure.reason.iter().chain(&failure.message).cloned().chain(shards).collect();
    Some(Err(parts.join(": ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome_of(status: &str) -> Option<Result<(), String>> {
        outcome(&serde_saphyr::from_str(status).unwrap())
    }

    #[test]
    fn only_a_final_condition_that_holds_ends_a_job() {
        assert_eq!(outcome_of("failed: 3"), None);
        assert_eq!(outcome_of("conditions: [{type: Failed, status: 'False'}]"), None);
        assert_eq!(outcome_of("conditions: [{type: Suspended, status: 'True'}]"), None);
        assert_eq!(outcome_of("conditions: [{type: Complete, status: 'True'}]"), Some(Ok(())));
    }

    #[test]
    fn a_failure_gives_the_reason_and_the_shards() {
        let status = "{failedIndexes: '1,3', conditions: [{type: Failed, status: 'True', reason: Why, message: So}]}";
        assert_eq!(outcome_of(status), Some(Err("Why: So: shards 1,3".into())));
    }
}
