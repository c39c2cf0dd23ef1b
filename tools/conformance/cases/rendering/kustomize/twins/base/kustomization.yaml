resources: [pods.yaml]
configMapGenerator: [{name: settings, literals: [size=1]}]
