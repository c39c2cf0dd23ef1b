# The same base twice: each pod follows its own copy of the ConfigMap.
resources: [blue, green]
images: [{name: "registry:5000/web", digest: "sha256:abc"}, {name: data, newTag: "2"}]
