{{- $volume := .Values.store.volume }}
{{- if not (or .Values.store.s3.url $volume.existingClaim) }}
{{- if and .Values.jobs.enabled (ne $volume.accessMode "ReadWriteMany") }}
{{- fail "Jobs share the store between machines: set store.s3.url, or store.volume.accessMode=ReadWriteMany" }}
{{- end }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "oncoprop.metadata" (list . "store") | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [{{ $volume.accessMode }}]
  {{- with $volume.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: {storage: {{ quote $volume.size }}}
{{- end }}
