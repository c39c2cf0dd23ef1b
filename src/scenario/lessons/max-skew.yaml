apiVersion: kubarium/v1
kind: Scenario
title: What maxSkew allows
description: The one sum behind every spread constraint, and how a closed zone holds the others back.
cluster:
  zones: [a, b, c]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: web }
    spec:
      replicas: 6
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
show: { select: deployment/web }
steps:
  - title: One sum, for every pod
    text: |
      **web** asks to be spread over zones, with a `maxSkew` of 1.

      For each new pod, the scheduler takes a zone's count, adds one, and subtracts the count of the emptiest zone. If
      that comes to more than `maxSkew`, the zone is closed to the pod.
    goals:
      - { label: each zone has two pods, pods: app=web, ready: 6, counts: [2, 2, 2] }

  - title: Close a zone
    text: |
      We cordon both nodes of zone c, so it keeps its two pods and takes no more. Then we ask for ten replicas.
    question:
      ask: How many of the ten will run?
      choices: [All ten, Eight, Only the first six]
      answer: Eight
      because: |
        Zone c still sets the minimum, at 2. A third pod in a or b gives `2 + 1 − 2 = 1`, which is allowed. A fourth
        gives `3 + 1 − 2 = 2`, which is not.
      check:
        - { pods: app=web, ready: 8, pending: 2, counts: { a: 3, b: 3, c: 2 } }
    run:
      - kubectl cordon c1 c2
      - kubectl scale deployment web --replicas=10
    show: { select: { pods: app=web, pending: true } }

  - title: Allow more skew
    text: |
      Get all ten running by raising `maxSkew`, and leave zone c cordoned. How high must it go?

      The constraint is part of the pod template, so a change replaces every pod, and zone c's two cannot come back.
    goals:
      - { label: web has 10 ready replicas, pods: app=web, ready: 10, pending: 0 }
      - { label: the change is rolled out, object: deployment/web, rolledOut: true }
      - { label: zones a and b have five each, pods: app=web, counts: { a: 5, b: 5, c: 0 } }
    hints:
      - Select **web** and edit its constraint in the inspector.
      - Zone c ends with no pods, so the minimum is 0. Zones a and b need five each.
    solution:
      - >-
        kubectl patch deployment web --type=json
        -p '[{"op":"replace","path":"/spec/template/spec/topologySpreadConstraints/0/maxSkew","value":5}]'
    show: { select: deployment/web }
