image:
  # Build it with deploy/Dockerfile, and push it where the cluster can pull it.
  repository: oncoprop
  # The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# Use "[::]" in an IPv6 cluster.
listenAddress: 0.0.0.0
# json or text.
logFormat: json

token:
  # A Secret with the key `token`. Without one, the chart makes a random token and keeps it across upgrades.
  existingSecret: ""

tls:
  # A Secret with tls.crt, tls.key and ca.crt, as cert-manager writes. The certificate must name
  # NAME-embedding.NAMESPACE.svc, and whatever clients call the orchestrator. Without one, the chart makes an authority
  # and a certificate, and keeps them across upgrades.
  existingSecret: ""
  # Host names and addresses for the chart's own certificate, beside those of the Services and loopback.
  extraNames: []
  # Also demand a client certificate that existingSecret's ca.crt signed. The pods show their own, which must then
  # allow client authentication.
  mutual: false
  # Use no TLS in the pods, because a service mesh encrypts their connections.
  serviceMesh: false

store:
  # Used unless s3.url is set. The claim outlives the release.
  volume:
    existingClaim: ""
    size: 20Gi
    # The default is the cluster's.
    storageClass: ""
    # Jobs need ReadWriteMany.
    accessMode: ReadWriteOnce
  s3:
    # s3://BUCKET/PREFIX
    url: ""
    region: ""
    # For a service other than Amazon's. With http://, the connection is not encrypted.
    endpoint: ""
    # A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. Without one, give the service accounts a role.
    existingSecret: ""

serviceAccount:
  # For the orchestrator's and the workers' accounts, such as a cloud role that may use the bucket.
  annotations: {}

# Every container gets as many threads as its CPU limit, rounded up.
embedding:
  replicas: 2
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 8
    # Of the CPU request.
    cpuPercent: 75
  disruptionBudget:
    enabled: true
    maxUnavailable: 1
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {cpu: 2, memory: 4Gi}
  # The size of /tmp, where large inputs are spooled.
  scratch: 4Gi
  extraArgs: []
  extraEnv: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

orchestrator:
  service:
    type: ClusterIP
    annotations: {}
  # Keep maxRuns * runMemoryMiB under the memory limit, so that a run that is too large fails alone.
  maxRuns: 1
  runMemoryMiB: 6144
  runTimeout: 6h
  resources:
    requests: {cpu: 1, memory: 2Gi}
    limits: {cpu: 4, memory: 8Gi}
  scratch: 8Gi
  extraArgs: []
  extraEnv: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# Compute each stage in an Indexed Job instead of in the orchestrator's pod.
jobs:
  enabled: false
  # The most pods for one stage of one run.
  shards: 8
  # Further attempts at a shard. Evictions do not count.
  retries: 3
  resources:
    requests: {cpu: 2, memory: 2Gi}
    limits: {cpu: 2, memory: 4Gi}
  scratch: 8Gi
  extraArgs: []
  extraEnv: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# Open data, from which runs take the inputs that their callers do not give.
data:
  # A volume source with a folder of pulled data at its top, such as {persistentVolumeClaim: {claimName: open-data}}.
  # The orchestrator and every worker mount it read-only, so Jobs need ReadOnlyMany or ReadWriteMany.
  volume: {}
  # Data sets that the orchestrator pulls into that volume before it starts, unless they are there, such as [starter].
  # The pod does not start until the pull succeeds.
  pull: []
  # Fetch https://HOST/PATH from MIRROR/HOST/PATH instead.
  mirror: ""

# More plugins for the orchestrator and the workers.
plugins:
  # A volume source with shared libraries at its top, such as {persistentVolumeClaim: {claimName: plugins}}.
  volume: {}
  # Containers that copy shared libraries into /plugins, such as
  # {name: ours, image: our-plugins:1, command: [cp, /libours.so, /plugins]}.
  initContainers: []

networkPolicy:
  enabled: true
  # Peers that may call the services. The default is every pod of the namespace; add your ingress or load balancer.
  clients:
    - podSelector: {}
  # Peers that may read the metrics.
  monitors: []
  # Egress rules for S3 and the Kubernetes API. With any, the orchestrator and the workers reach only these, DNS and
  # the embedding service.
  egress: []

# Set the ids to null where the platform assigns them.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  # Otherwise every start walks the whole store.
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
