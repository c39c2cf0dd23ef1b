# How a scalar was written decides what it becomes.
resources: [objects.yaml]
patches:
  - patch: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers:
          - name: web
            resources: {limits: {cpu: 2, memory: 1000}, requests: {cpu: 1}}
