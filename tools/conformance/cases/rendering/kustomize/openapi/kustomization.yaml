resources: [fleet.yaml]
openapi: {path: schema.json}
patches:
  - target: {kind: Fleet}
    options: {allowNameChange: true}
    patch: "{kind: Fleet, metadata: {name: renamed}, spec: {ships: [{id: b, crew: 2}, {id: c}]}}"
