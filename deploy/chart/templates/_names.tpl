{{/* Short enough for a StatefulSet's name with "-orchestrator", which has 52 characters at most. */}}
{{- define "oncoprop.name" -}}
{{- ternary .Release.Name (printf "%s-oncoprop" .Release.Name) (contains "oncoprop" .Release.Name) | trunc 39 | trimSuffix "-" -}}
{{- end }}

{{- define "oncoprop.tokenSecret" -}}
{{- .Values.token.existingSecret | default (printf "%s-token" (include "oncoprop.name" .)) -}}
{{- end }}

{{/* These two take (list $ COMPONENT). */}}
{{- define "oncoprop.selector" -}}
app.kubernetes.io/name: oncoprop
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "oncoprop.metadata" -}}
{{- $ := first . -}}
name: {{ include "oncoprop.name" $ }}-{{ last . }}
namespace: {{ $.Release.Namespace | quote }}
labels:
  {{- include "oncoprop.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ $.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $.Release.Service }}
{{- end }}
