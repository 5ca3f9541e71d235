{{/* Short enough for a StatefulSet's name with "-orchestrator", which has 52 characters at most. */}}
{{- define "oncoprop.name" -}}
{{- ternary .Release.Name (printf "%s-oncoprop" .Release.Name) (contains "oncoprop" .Release.Name) | trunc 39 | trimSuffix "-" -}}
{{- end }}

{{- define "oncoprop.tokenSecret" -}}
{{- .Values.token.existingSecret | default (printf "%s-token" (include "oncoprop.name" .)) -}}
{{- end }}

{{/* Empty in a service mesh. */}}
{{- define "oncoprop.tlsSecret" -}}
{{- if not .Values.tls.serviceMesh -}}
{{- .Values.tls.existingSecret | default (printf "%s-certificate" (include "oncoprop.name" .)) -}}
{{- end -}}
{{- end }}

{{/* What the chart's own certificate names, separated by spaces. Loopback is for port forwarding. */}}
{{- define "oncoprop.tlsNames" -}}
{{- $names := concat (list "localhost" "127.0.0.1" "::1") (.Values.tls.extraNames | default list) -}}
{{- range list "orchestrator" "embedding" -}}
{{- $service := printf "%s-%s" (include "oncoprop.name" $) . -}}
{{- $full := printf "%s.%s" $service $.Release.Namespace -}}
{{- $names = concat $names (list $service $full (printf "%s.svc" $full) (printf "%s.svc.cluster.local" $full)) -}}
{{- end -}}
{{- $names | uniq | sortAlpha | join " " -}}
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
