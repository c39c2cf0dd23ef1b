resources: [../base]
nameSuffix: -blue
configMapGenerator: [{name: settings, behavior: replace, literals: ["colour='blue'"]}]
