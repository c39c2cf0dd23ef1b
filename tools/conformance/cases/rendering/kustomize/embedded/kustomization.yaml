# Replacements reach into JSON and YAML that a string holds.
resources: [objects.yaml]
replacements:
  - sourceValue: db.internal
    targets:
      - select: {name: "app|other"}
        fieldPaths:
          - data.compact\.json.db.host
          - data.[pretty.json].hosts.0
          - data.plain\.yaml.servers.[name=main].host
          - data.commented\.yaml.host
  - path: replacement.yaml
