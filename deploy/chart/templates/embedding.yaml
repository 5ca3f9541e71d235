{{- $values := .Values.embedding }}
{{- $this := list . "embedding" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "oncoprop.metadata" $this | nindent 2 }}
spec:
  {{- if not $values.autoscaling.enabled }}
  replicas: {{ int $values.replicas }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "oncoprop.selector" $this | nindent 6 }}
  template:
    {{- include "oncoprop.pod" (dict "root" . "component" "embedding" "values" $values "args" (list "serve" "embedding")) | nindent 4 }}
---
# Headless, so that each worker can pick a ready replica for its own connection, which ends with its stage or run.
apiVersion: v1
kind: Service
metadata:
  {{- include "oncoprop.metadata" $this | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "oncoprop.selector" $this | nindent 4 }}
  ports:
    - {name: grpc, port: 7070}
{{- if $values.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "oncoprop.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "oncoprop.name" . }}-embedding}
  minReplicas: {{ int $values.autoscaling.minReplicas }}
  maxReplicas: {{ int $values.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ int $values.autoscaling.cpuPercent }}}
{{- end }}
{{- if $values.disruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "oncoprop.metadata" $this | nindent 2 }}
spec:
  maxUnavailable: {{ $values.disruptionBudget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "oncoprop.selector" $this | nindent 6 }}
{{- end }}
