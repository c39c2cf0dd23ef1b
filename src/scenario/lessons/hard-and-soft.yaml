apiVersion: kubarium/v1
kind: Scenario
title: Hard against soft
description: DoNotSchedule gives up replicas to keep the spread. ScheduleAnyway gives up the spread, for good.
cluster:
  zones: [a, b, c]
  nodesPerZone: 1
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: hard }
    spec:
      replicas: 0
      selector: { matchLabels: { app: hard } }
      template:
        metadata: { labels: { app: hard } }
        spec:
          containers:
            - { name: hard, image: 'nginx:1.27', resources: { requests: { cpu: 250m, memory: 512Mi } } }
          topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: topology.kubernetes.io/zone
              whenUnsatisfiable: DoNotSchedule
              labelSelector: { matchLabels: { app: hard } }
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: soft }
    spec:
      replicas: 0
      selector: { matchLabels: { app: soft } }
      template:
        metadata: { labels: { app: soft } }
        spec:
          containers:
            - { name: soft, image: 'nginx:1.27', resources: { requests: { cpu: 250m, memory: 512Mi } } }
          topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: topology.kubernetes.io/zone
              whenUnsatisfiable: ScheduleAnyway
              labelSelector: { matchLabels: { app: soft } }
              matchLabelKeys: [pod-template-hash]
setup:
  - kubectl cordon c1
steps:
  - title: A hard rule
    text: |
      Zone c is closed for maintenance. **hard** and **soft** both ask for a `maxSkew` of 1 over zones. They differ in
      what happens when that cannot be had.

      **hard** says `DoNotSchedule`. We ask it for six replicas.
    question:
      ask: How many of them will run?
      choices: [Six, Four, Two]
      answer: Two
      because: Zone c counts, with no pods. So one pod in a and one in b is all that a skew of 1 allows.
      check:
        - { pods: app=hard, ready: 2, pending: 4 }
    run:
      - kubectl scale deployment hard --replicas=6
    show: { select: { pods: app=hard, pending: true } }

  - title: A soft rule
    text: |
      **soft** says `ScheduleAnyway`. That refuses no node. It only gives a better score to nodes in emptier zones, so
      all six replicas run, in the two zones that are open.
    run:
      - kubectl scale deployment soft --replicas=6
    goals:
      - { label: soft has 6 ready replicas, pods: app=soft, ready: 6, counts: { c: 0 } }
    show: { select: deployment/soft }

  - title: The zone comes back
    text: The maintenance is over, and we uncordon c1.
    question:
      ask: Which workload ends up even?
      choices: [Both, Only hard, Only soft]
      answer: Only hard
      because: |
        The waiting pods of **hard** are tried again, and fit. **soft** has nothing waiting, and the scheduler never
        moves a pod that it has placed.
      check:
        - { pods: app=hard, ready: 6, counts: [2, 2, 2] }
        - { pods: app=soft, counts: { c: 0 } }
    run:
      - kubectl uncordon c1

  - title: Even it out
    text: |
      Spread is judged only when a pod is placed. Get **soft** into all three zones without changing how many replicas
      it has.
    goals:
      - { label: soft has 6 ready replicas, pods: app=soft, ready: 6, count: 6 }
      - { label: its skew is at most 1, pods: app=soft, skew: { atMost: 1 } }
    hints:
      - The only way to move a pod is to replace it.
      - Delete one pod in each of the full zones, or replace them all with `kubectl rollout restart deployment soft`.
    solution:
      - kubectl rollout restart deployment soft
