resources: [objects.yaml]
generators: [generators.yaml]
transformers:
  - transformers.yaml
  - |
    apiVersion: builtin
    kind: PrefixSuffixTransformer
    metadata: {name: affix}
    prefix: a-
    suffix: -z
    fieldSpecs: [{path: metadata/name}]
