{{/* The orchestrator makes each stage's Job from this, and sets its name, its size and the worker's last flags. */}}
{{- define "oncoprop.job" -}}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "oncoprop.metadata" (list . "worker") | nindent 2 }}
spec:
  completionMode: Indexed
  completions: {{ int .Values.jobs.shards }}
  backoffLimitPerIndex: {{ int .Values.jobs.retries }}
  maxFailedIndexes: 0
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      # Bad input stays bad.
      - action: FailJob
        onExitCodes: {containerName: worker, operator: In, values: [2]}
  # The orchestrator deletes a run's Jobs when it ends. This is for those that it could not.
  ttlSecondsAfterFinished: 86400
  template:
    {{- include "oncoprop.pod" (dict "root" . "component" "worker" "values" .Values.jobs "args" (list "worker")) | nindent 4 }}
{{- end }}
