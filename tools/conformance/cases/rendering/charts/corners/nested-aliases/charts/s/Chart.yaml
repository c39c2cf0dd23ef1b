apiVersion: v2
name: s
version: 1.0.0
dependencies: [{name: t, version: 1.0.0, condition: t.enabled, tags: [z]}]