apiVersion: builtin
kind: NamespaceTransformer
metadata: {name: namespace, namespace: shop}
unsetOnly: true
setRoleBindingSubjects: allServiceAccounts
---
apiVersion: builtin
kind: LabelTransformer
metadata: {name: labels}
labels: {tier: 1}
fieldSpecs: [{kind: Deployment, path: spec/template/metadata/labels, create: true}]
---
apiVersion: builtin
kind: ImageTagTransformer
metadata: {name: image}
imageTag: {name: web, tagSuffix: -arm}
---
apiVersion: builtin
kind: ReplicaCountTransformer
metadata: {name: replicas}
replica: {name: web, count: 0}
fieldSpecs: [{kind: Deployment, path: spec/replicas, create: true}]
---
apiVersion: builtin
kind: PatchJson6902Transformer
metadata: {name: json}
target: {kind: Deployment, name: web}
jsonOp: '[{"op": "add", "path": "/metadata/annotations/a~1b", "value": 5}]'
---
apiVersion: builtin
kind: ValueAddTransformer
metadata: {name: value}
value: blue
targets: [{selector: {kind: Deployment}, fieldPath: metadata/annotations/path, filePathPosition: 2}]
