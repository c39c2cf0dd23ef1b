apiVersion: v1
kind: PodList
items:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      initContainers: null
      containers: [{name: web, image: "registry:5000/web:1"}]
      volumes: [{name: a, configMap: {name: settings}}, {name: b, image: {reference: "data:1"}}]
