{{/* A pod's volumes by name, each with its source, its mount path and the flags that point into it. */}}
{{- define "oncoprop.volumes" -}}
{{- $all := .root.Values -}}
{{- $name := include "oncoprop.name" .root -}}
scratch:
  source: {emptyDir: {sizeLimit: {{ quote .scratch }}}}
  path: /tmp
  writable: true
{{- with include "oncoprop.tlsSecret" .root }}
tls:
  source: {secret: {secretName: {{ quote . }}}}
  path: /etc/oncoprop/tls
  flags:
    - --tls-cert=/etc/oncoprop/tls/tls.crt
    - --tls-key=/etc/oncoprop/tls/tls.key
    - --tls-ca=/etc/oncoprop/tls/ca.crt
{{- end }}
{{- if .makesJobs }}
job:
  source: {configMap: {name: {{ $name }}-job}}
  path: /etc/oncoprop/job
  flags: [--job-template=/etc/oncoprop/job/job.yaml, --shards={{ int $all.jobs.shards }}]
{{- end }}
{{- if .computes }}
{{- if not $all.store.s3.url }}
store:
  source: {persistentVolumeClaim: {claimName: {{ $all.store.volume.existingClaim | default (printf "%s-store" $name) | quote }}}}
  path: /data
  writable: true
{{- end }}
{{- with $all.data.volume }}
pulled:
  source: {{ toJson . }}
  path: /pulled
  flags: [--data-dir=/pulled]
{{- end }}
{{- with $all.plugins.volume }}
mounted-plugins:
  source: {{ toJson . }}
  path: /plugins/mounted
  flags: [--plugin-dir=/plugins/mounted]
{{- end }}
{{- if $all.plugins.initContainers }}
copied-plugins:
  source: {emptyDir: {}}
  path: /plugins/copied
  flags: [--plugin-dir=/plugins/copied]
{{- end }}
{{- end }}
{{- end }}
