apiVersion: kubarium/v1
kind: Scenario
title: A rollout that ends uneven
description: Old pods count while new ones are placed, and then they leave. matchLabelKeys counts each version apart.
cluster:
  nodes:
    - { name: a1, zone: a, capacity: { cpu: 16, memory: 64Gi } }
    - { name: b1, zone: b }
    - { name: c1, zone: c }
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: web }
    spec:
      replicas: 3
      selector: { matchLabels: { app: web } }
      template:
        metadata: { labels: { app: web } }
        spec:
          containers:
            - { name: web, image: 'nginx:1.27', resources: { requests: { cpu: 1, memory: 512Mi } } }
          topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: topology.kubernetes.io/zone
              whenUnsatisfiable: DoNotSchedule
              labelSelector: { matchLabels: { app: web } }
show: { select: deployment/web }
steps:
  - title: One in each zone
    text: |
      **web** has a hard zone spread, with a `maxSkew` of 1. Zone a has the largest node, so whenever the constraint
      leaves a choice, the scheduler prefers it.
    goals:
      - { label: each zone has one pod, pods: app=web, ready: 3, counts: [1, 1, 1] }

  - title: Ship a new version
    text: A rolling update adds a new pod, removes an old one, and repeats. Every placement obeys the constraint.
    question:
      ask: How will the zones stand at the end?
      choices: [1 · 1 · 1, 2 · 1 · 0, 3 · 0 · 0]
      answer: 2 · 1 · 0
      because: |
        The selector matches old and new pods alike. Old pods made their zones look served while the new ones were
        placed, and then they left. Nothing checks the spread when a pod is removed.
      check:
        - { pods: app=web, ready: 3, counts: [2, 1, 0] }
    run:
      - kubectl set image deployment/web web=nginx:1.28

  - title: Count each version apart
    text: |
      A Deployment labels the pods of each version with their own `pod-template-hash`. Change the constraint so that a
      new pod counts only the pods of its own version.
    goals:
      - label: the constraint tells versions apart
        object: deployment/web
        path: '.spec.template.spec.topologySpreadConstraints[0].matchLabelKeys[*]'
        contains: pod-template-hash
      - { label: each zone has one pod, pods: app=web, ready: 3, counts: [1, 1, 1] }
    hints:
      - '`matchLabelKeys` names labels whose values are copied from the new pod into the selector.'
      - Edit the constraint in the inspector, and set `matchLabelKeys` to `pod-template-hash`.
    solution:
      - >-
        kubectl patch deployment web --type=json
        -p '[{"op":"add","path":"/spec/template/spec/topologySpreadConstraints/0/matchLabelKeys","value":["pod-template-hash"]}]'

  - title: Ship another
    text: The same update as before now ends even, and so will every later one.
    run:
      - kubectl set image deployment/web web=nginx:1.29
    goals:
      - { label: the update is rolled out, object: deployment/web, rolledOut: true }
      - { label: each zone has one pod, pods: app=web, ready: 3, counts: [1, 1, 1] }
