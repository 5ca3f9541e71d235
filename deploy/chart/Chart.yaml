apiVersion: v2
name: oncoprop
description: Ranks cancer driver genes
type: application
version: 0.1.0
appVersion: 0.1.0
# For retries by index in Jobs, and the preStop sleep.
kubeVersion: ">=1.30.0-0"
