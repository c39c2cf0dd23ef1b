resources: [../base]
nameSuffix: -green
generatorOptions: {disableNameSuffixHash: true, labels: {a: b}}
configMapGenerator: [{name: settings, behavior: merge, env: green.env}]
