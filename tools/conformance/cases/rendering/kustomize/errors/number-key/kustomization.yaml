resources: [ports.yaml]
