apiVersion: kubarium/v1
kind: Scenario
title: An update that cannot start
description: One replica on each host and no host to spare. The new pod waits for the old, and the old for the new.
cluster:
  zones: [a, b, c]
  nodesPerZone: 1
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
            - { name: web, image: 'nginx:1.27', resources: { requests: { cpu: 250m, memory: 512Mi } } }
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: kubernetes.io/hostname
                  labelSelector: { matchLabels: { app: web } }
show: { select: deployment/web }
steps:
  - title: One on each host
    text: |
      **web** has a required anti-affinity against itself, so no two of its pods share a node. There are three replicas
      and three nodes.
    goals:
      - { label: web has 3 ready replicas, pods: app=web, ready: 3 }

  - title: Ship a new version
    text: The Deployment has the default strategy, in which `maxSurge` and `maxUnavailable` are both 25%.
    question:
      ask: How many pods will run the new image?
      choices: [All three, One, None]
      answer: None
      because: |
        Of three replicas, 25% rounds up to one extra pod, and down to none unavailable. So a new pod must be ready
        before an old one may go, and every node refuses it because of an old one.
      check:
        - { pods: app=web, ready: 3, pending: 1 }
        - { object: deployment/web, path: .status.updatedReplicas, equals: 1 }
    run:
      - kubectl set image deployment/web web=nginx:1.28
    show: { select: { pods: app=web, pending: true } }

  - title: Waiting does not help
    text: |
      Ten minutes pass. The Deployment reports `ProgressDeadlineExceeded`, and that is all: it neither rolls back nor
      tries another way. Yet `kubectl get deployment web` says 3/3, which is why this often goes unnoticed.
    run:
      - sleep 11m
    goals:
      - label: the rollout has passed its deadline
        object: deployment/web
        path: '.status.conditions[*].reason'
        contains: ProgressDeadlineExceeded
    show: { select: deployment/web }

  - title: Break the deadlock
    text: Finish the update on these three nodes, with one replica on each.
    goals:
      - { label: the update is rolled out, object: deployment/web, rolledOut: true }
      - {
          label: web runs nginx 1.28,
          object: deployment/web,
          path: '.spec.template.spec.containers[0].image',
          equals: 'nginx:1.28',
        }
      - { label: each of the three nodes has one pod, pods: app=web, by: kubernetes.io/hostname, counts: [1, 1, 1] }
    hints:
      - An old pod has to leave first.
      - Set `spec.strategy.rollingUpdate.maxUnavailable` to 1, in the inspector's YAML tab.
    solution:
      - >-
        kubectl patch deployment web -p '{"spec":{"strategy":{"rollingUpdate":{"maxUnavailable":1}}}}'
