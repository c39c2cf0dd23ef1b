kind: Component
labels: [{pairs: {a: b}}]
configMapGenerator: [{name: settings, behavior: merge, literals: [b=2]}]
