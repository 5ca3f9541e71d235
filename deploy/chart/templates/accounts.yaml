{{- range ternary (list "orchestrator" "worker") (list "orchestrator") .Values.jobs.enabled }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "oncoprop.metadata" (list $ .) | nindent 2 }}
  {{- with $.Values.serviceAccount.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
automountServiceAccountToken: false
{{- end }}
