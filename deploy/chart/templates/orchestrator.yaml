{{- $values := .Values.orchestrator }}
{{- $this := list . "orchestrator" }}
{{- $args := list "serve" "orchestrator"
  (printf "--max-runs=%d" (int $values.maxRuns))
  (printf "--run-memory=%d" (int $values.runMemoryMiB))
  (printf "--run-timeout=%s" $values.runTimeout) }}
# A store takes one orchestrator. Unlike a Deployment, a StatefulSet starts no pod until the last one has gone.
# It has no disruption budget, which could only block a node's drain: the next pod resumes its runs.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "oncoprop.metadata" $this | nindent 2 }}
spec:
  replicas: 1
  serviceName: {{ include "oncoprop.name" . }}-orchestrator
  # The ordered policy would not replace a pod that never became ready.
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "oncoprop.selector" $this | nindent 6 }}
  template:
    {{- include "oncoprop.pod" (dict "root" . "component" "orchestrator" "values" $values "args" $args) | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "oncoprop.metadata" $this | nindent 2 }}
  {{- with $values.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ $values.service.type }}
  selector:
    {{- include "oncoprop.selector" $this | nindent 4 }}
  ports:
    - {name: grpc, port: 7070}
