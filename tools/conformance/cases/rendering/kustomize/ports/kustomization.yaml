# Ports merge by number and protocol, and a kind newer than Kubernetes 1.21 merges no list.
resources: [objects.yaml]
patches:
  - path: patch.yaml
