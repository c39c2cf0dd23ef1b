apiVersion: kubarium/v1
kind: Scenario
title: Insist on three zones
description: Two zones are perfectly even with each other. minDomains says that two are not enough.
cluster:
  zones: [a, b]
  nodesPerZone: 1
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: web }
    spec:
      replicas: 0
      selector: { matchLabels: { app: web } }
      template:
        metadata: { labels: { app: web } }
        spec:
          containers:
            - { name: web, image: 'nginx:1.27', resources: { requests: { cpu: 250m, memory: 512Mi } } }
          topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: topology.kubernetes.io/zone
              whenUnsatisfiable: DoNotSchedule
              labelSelector: { matchLabels: { app: web } }
              minDomains: 3
files:
  c1.yaml: |
    apiVersion: v1
    kind: Node
    metadata:
      name: c1
      labels: { kubernetes.io/hostname: c1, topology.kubernetes.io/zone: c }
    status:
      capacity: { cpu: '4', memory: 16Gi, pods: '110' }
show: { select: deployment/web }
steps:
  - title: Zones that are not there
    text: |
      The scheduler knows a zone only by the labels of nodes. Zone c has no nodes today, so for the scheduler it does
      not exist, and three pods each in a and b would be a perfect spread.

      **web** guards against that with `minDomains: 3`.

  - title: Ask for six
    text: There are two zones with plenty of room. We ask for six replicas.
    question:
      ask: How many will run?
      choices: [None, Two, Four, Six]
      answer: Two
      because: |
        While there are fewer zones than `minDomains`, the minimum is taken to be 0. Each zone can then hold `maxSkew`
        pods and no more.
      check:
        - { pods: app=web, ready: 2, pending: 4 }
    run:
      - kubectl scale deployment web --replicas=6
    show: { select: { pods: app=web, pending: true } }

  - title: Bring the third zone
    text: |
      Pending pods are what a cluster autoscaler acts on, and that is the purpose of `minDomains`. Do the autoscaler's
      job: get all six running without changing **web**.
    goals:
      - { label: web runs two pods in each of three zones, pods: app=web, ready: 6, counts: [2, 2, 2] }
    hints:
      - More nodes in a or b will not help.
      - Use **+ Nodes** above the map, or run `kubectl apply -f c1.yaml`.
    solution:
      - kubectl apply -f c1.yaml
    show: { select: deployment/web }
