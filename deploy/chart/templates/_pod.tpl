{{/*
The pod template of every component. It takes a dict:
  root       the chart's context
  component  embedding, orchestrator or worker
  values     that component's values
  args       its command and its own flags
*/}}
{{- define "oncoprop.pod" -}}
{{- $all := .root.Values -}}
{{- $name := include "oncoprop.name" .root -}}
{{- $serves := ne .component "worker" -}}
{{- $computes := ne .component "embedding" -}}
{{- $makesJobs := and (eq .component "orchestrator") $all.jobs.enabled -}}
{{- $pulls := and (eq .component "orchestrator") $all.data.pull -}}
{{- $image := printf "%s:%s" $all.image.repository ($all.image.tag | default .root.Chart.AppVersion) -}}
{{- $volumes := include "oncoprop.volumes" (dict "root" .root "scratch" .values.scratch "computes" $computes "makesJobs" $makesJobs) | fromYaml -}}
{{- $annotations := deepCopy .values.podAnnotations -}}
{{- if and $serves $all.tls.extraNames -}}
{{- /* A certificate is read once, so one for other names needs a new pod. */ -}}
{{- $_ := set $annotations "checksum/names" (include "oncoprop.tlsNames" .root | sha256sum) -}}
{{- end -}}
{{- if $makesJobs -}}
{{- /* The template is read once, so a new one needs a new pod. */ -}}
{{- $_ := set $annotations "checksum/job" (include "oncoprop.job" .root | sha256sum) -}}
{{- end -}}
metadata:
  labels:
    {{- include "oncoprop.selector" (list .root .component) | nindent 4 }}
  {{- with $annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- if $computes }}
  serviceAccountName: {{ $name }}-{{ .component }}
  {{- end }}
  automountServiceAccountToken: {{ $makesJobs }}
  enableServiceLinks: false
  securityContext: {{ toJson $all.podSecurityContext }}
  {{- if $serves }}
  # The preStop sleep, if any, and the server's 20 seconds of draining.
  terminationGracePeriodSeconds: 60
  {{- else }}
  restartPolicy: Never
  # A worker has nothing to save, and as process 1 it would ignore SIGTERM.
  terminationGracePeriodSeconds: 1
  {{- end }}
  {{- with $all.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- range $key, $value := pick .values "nodeSelector" "tolerations" "affinity" }}
  {{- if $value }}
  {{ $key }}: {{ toJson $value }}
  {{- end }}
  {{- end }}
  {{- if not $computes }}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: kubernetes.io/hostname
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "oncoprop.selector" (list .root .component) | nindent 10 }}
  {{- end }}
  {{- if or $pulls (and $computes $all.plugins.initContainers) }}
  initContainers:
    {{- if $pulls }}
    - name: pull
      image: {{ quote $image }}
      imagePullPolicy: {{ $all.image.pullPolicy }}
      {{- include "oncoprop.restricted" . | nindent 6 }}
      resources: {{ toJson .values.resources }}
      args:
        - data
        - pull
        - --data-dir=/pulled
        {{- with $all.data.mirror }}
        - {{ printf "--mirror=%s" . | quote }}
        {{- end }}
        {{- range $all.data.pull }}
        - {{ quote . }}
        {{- end }}
      {{- with .values.extraEnv }}
      env: {{ toJson . }}
      {{- end }}
      volumeMounts: [{name: pulled, mountPath: /pulled}]
    {{- end }}
    {{- $defaults := include "oncoprop.restricted" . | fromYaml }}
    {{- $_ := set $defaults "resources" .values.resources }}
    {{- range $all.plugins.initContainers }}
    {{- $mounts := append (.volumeMounts | default list) (dict "name" "copied-plugins" "mountPath" "/plugins") }}
    - {{ mergeOverwrite (deepCopy $defaults) . (dict "volumeMounts" $mounts) | toJson }}
    {{- end }}
  {{- end }}
  containers:
    - name: {{ .component }}
      image: {{ quote $image }}
      imagePullPolicy: {{ $all.image.pullPolicy }}
      {{- include "oncoprop.restricted" . | nindent 6 }}
      resources: {{ toJson .values.resources }}
      args:
        {{- range .args }}
        - {{ quote . }}
        {{- end }}
        - --threads=$(CPU_LIMIT)
        - --log-format={{ $all.logFormat }}
        {{- if $serves }}
        - --listen={{ $all.listenAddress }}:7070
        - --metrics-listen={{ $all.listenAddress }}:9090
        {{- end }}
        {{- if $computes }}
        - {{ printf "--store=%s" ($all.store.s3.url | default "/data/store") | quote }}
        - --embedding=dns{{ if not $all.tls.serviceMesh }}+https{{ end }}://{{ $name }}-embedding.{{ .root.Release.Namespace }}.svc:7070
        {{- if not $all.data.volume }}
        - --no-data
        {{- end }}
        {{- end }}
        {{- if $all.tls.serviceMesh }}
        - --allow-plaintext
        {{- end }}
        {{- if and $serves $all.tls.mutual }}
        - --tls-client-ca=/etc/oncoprop/tls/ca.crt
        {{- end }}
        {{- range $volumes }}
        {{- range .flags }}
        - {{ . }}
        {{- end }}
        {{- end }}
        {{- range .values.extraArgs }}
        - {{ quote . }}
        {{- end }}
      env:
        - name: CPU_LIMIT
          valueFrom:
            resourceFieldRef: {resource: limits.cpu}
        - name: ONCOPROP_TOKEN
          valueFrom:
            secretKeyRef: {name: {{ include "oncoprop.tokenSecret" .root | quote }}, key: token}
        - {name: TMPDIR, value: /tmp}
        {{- if and $computes $all.store.s3.url }}
        {{- with $all.store.s3.region }}
        - {name: AWS_REGION, value: {{ quote . }}}
        {{- end }}
        {{- with $all.store.s3.endpoint }}
        - {name: AWS_ENDPOINT, value: {{ quote . }}}
        - {name: AWS_ALLOW_HTTP, value: {{ hasPrefix "http://" . | quote }}}
        {{- end }}
        {{- with $secret := $all.store.s3.existingSecret }}
        {{- range list "AWS_ACCESS_KEY_ID" "AWS_SECRET_ACCESS_KEY" }}
        - name: {{ . }}
          valueFrom:
            secretKeyRef: {name: {{ quote $secret }}, key: {{ . }}}
        {{- end }}
        {{- end }}
        {{- end }}
        {{- range .values.extraEnv }}
        - {{ toJson . }}
        {{- end }}
      {{- if $serves }}
      ports:
        - {name: grpc, containerPort: 7070}
        - {name: metrics, containerPort: 9090}
      # The kubelet speaks no TLS and takes no port names. The metrics port always has plain gRPC health.
      startupProbe: {grpc: {port: 9090}, periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 150}
      readinessProbe: {grpc: {port: 9090}, periodSeconds: 5, timeoutSeconds: 5}
      livenessProbe: {grpc: {port: 9090}, periodSeconds: 20, timeoutSeconds: 10, failureThreshold: 6}
      {{- end }}
      {{- if not $computes }}
      # Callers find a replica through DNS, whose caches outlast its removal from the Service.
      lifecycle: {preStop: {sleep: {seconds: 30}}}
      {{- end }}
      volumeMounts:
        {{- range $volume, $_ := $volumes }}
        - {name: {{ $volume }}, mountPath: {{ .path }}, readOnly: {{ not .writable }}}
        {{- end }}
  volumes:
    {{- range $volume, $_ := $volumes }}
    - {{ merge (dict "name" $volume) .source | toJson }}
    {{- end }}
{{- end }}

{{- define "oncoprop.restricted" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}
