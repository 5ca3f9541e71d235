{{- if .Values.jobs.enabled }}
{{- $name := include "oncoprop.name" . }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "oncoprop.metadata" (list . "job") | nindent 2 }}
data:
  job.yaml: |
    {{- include "oncoprop.job" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "oncoprop.metadata" (list . "orchestrator") | nindent 2 }}
rules:
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, list, watch, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "oncoprop.metadata" (list . "orchestrator") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-orchestrator}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-orchestrator, namespace: {{ quote .Release.Namespace }}}
{{- end }}
