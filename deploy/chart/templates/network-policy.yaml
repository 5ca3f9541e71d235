{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled }}
{{- $peers := dict }}
{{- range list "embedding" "orchestrator" "worker" }}
{{- $_ := set $peers . (dict "podSelector" (dict "matchLabels" (include "oncoprop.selector" (list $ .) | fromYaml))) }}
{{- end }}
{{- $callers := dict "orchestrator" $policy.clients "embedding" (concat (list $peers.orchestrator $peers.worker) $policy.clients) }}
{{- range $component, $peer := ternary $peers (omit $peers "worker") .Values.jobs.enabled }}
{{- $computes := ne $component "embedding" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "oncoprop.metadata" (list $ $component) | nindent 2 }}
spec:
  podSelector: {{ toJson $peer.podSelector }}
  # The embedding service calls nobody.
  policyTypes: [Ingress{{ if or $policy.egress (not $computes) }}, Egress{{ end }}]
  {{- /* A rule with no peers would admit everyone, so it is left out. */}}
  {{- $monitors := ternary list $policy.monitors (eq $component "worker") }}
  {{- if or (get $callers $component) $monitors }}
  ingress:
    {{- with get $callers $component }}
    - {from: {{ toJson . }}, ports: [{port: 7070}]}
    {{- end }}
    {{- with $monitors }}
    - {from: {{ toJson . }}, ports: [{port: 9090}]}
    {{- end }}
  {{- end }}
  {{- if and $computes $policy.egress }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - {to: [{{ toJson $peers.embedding }}], ports: [{port: 7070}]}
    {{- range $policy.egress }}
    - {{ toJson . }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
