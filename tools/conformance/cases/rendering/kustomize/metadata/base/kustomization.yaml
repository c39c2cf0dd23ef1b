resources: [service.yaml]
namePrefix: a-
configMapGenerator: [{name: settings, literals: [a=1]}]
