{{- if not .Values.token.existingSecret }}
{{- $installed := lookup "v1" "Secret" .Release.Namespace (include "oncoprop.tokenSecret" .) }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "oncoprop.metadata" (list . "token") | nindent 2 }}
data:
  token: {{ dig "data" "token" (randAlphaNum 48 | b64enc) $installed | quote }}
{{- end }}
