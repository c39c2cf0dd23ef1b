apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations: {version: 1.10, enabled: true, since: 2024-01-01}
  creationTimestamp: null
spec:
  nodeSelector:
  containers:
    - name: web
      resources: {limits: {cpu: "500m", memory: 1Gi}, requests: {cpu: 100m}}
      env: [{name: A, value: first}, {name: B, value: on}, {name: A, value: last}]
---
apiVersion: example.com/v1
kind: Settings
metadata: {name: all}
spec:
  defaults: &defaults {mode: 0644, size: 1_000, answer: yes}
  special: {size: 1, <<: *defaults}
  day: 2024-01-01
  tagged: !!str 5
  nothing:
