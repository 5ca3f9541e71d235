{{- if not (or .Values.tls.existingSecret .Values.tls.serviceMesh) }}
{{- $name := include "oncoprop.name" . }}
{{- $days := 3650 }}
{{- $authority := dig "data" dict (lookup "v1" "Secret" .Release.Namespace (printf "%s-authority" $name)) }}
{{- if not $authority }}
{{- $made := genCA (printf "%s authority" $name) $days }}
{{- $authority = dict "tls.crt" (b64enc $made.Cert) "tls.key" (b64enc $made.Key) }}
{{- end }}
{{- $names := include "oncoprop.tlsNames" . }}
{{- $installed := lookup "v1" "Secret" .Release.Namespace (include "oncoprop.tlsSecret" .) }}
{{- $own := dig "data" dict $installed }}
{{- $isCurrent := and (eq (dig "metadata" "annotations" "oncoprop/names" "" $installed) $names) (eq (get $own "ca.crt") (get $authority "tls.crt")) }}
{{- if not $isCurrent }}
{{- $addresses := list }}
{{- $hosts := list }}
{{- range splitList " " $names }}
{{- if regexMatch "^[0-9.]+$|:" . }}{{ $addresses = append $addresses . }}{{ else }}{{ $hosts = append $hosts . }}{{ end }}
{{- end }}
{{- $made := genSignedCert $name $addresses $hosts $days (buildCustomCert (get $authority "tls.crt") (get $authority "tls.key")) }}
{{- $own = dict "tls.crt" (b64enc $made.Cert) "tls.key" (b64enc $made.Key) "ca.crt" (get $authority "tls.crt") }}
{{- end }}
# No pod mounts it. It is kept so that a certificate for new names needs no change at the clients.
apiVersion: v1
kind: Secret
metadata:
  {{- include "oncoprop.metadata" (list . "authority") | nindent 2 }}
type: kubernetes.io/tls
data: {{ toJson $authority }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "oncoprop.metadata" (list . "certificate") | nindent 2 }}
  annotations:
    oncoprop/names: {{ quote $names }}
type: kubernetes.io/tls
data: {{ toJson $own }}
{{- end }}
