apiVersion: kubarium/v1
kind: Scenario
title: A dead zone still counts
description: A zone fails, its pods are evicted, and their replacements fit nowhere.
cluster:
  zones: [a, b, c]
  nodesPerZone: 1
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
              matchLabelKeys: [pod-template-hash]
show: { select: deployment/web }
steps:
  - title: Ready for an outage?
    text: |
      **web** is spread over three zones so that it can lose one. Zones a and b have room for all six replicas.
    goals:
      - { label: each zone has two pods, pods: app=web, ready: 6, counts: [2, 2, 2] }

  - title: Zone c goes dark
    text: |
      Its node stops answering, and we skip one minute. By then the node is `NotReady` and tainted, and its pods are out
      of service. Nothing replaces them yet: by default a pod tolerates an unreachable node for five minutes.
    run:
      - kubectl annotate node c1 kubarium/power=off
      - sleep 1m
    goals:
      - { label: 'four pods are ready, and none is waiting', pods: app=web, ready: 4, pending: 0 }
    show: { select: node/c1 }

  - title: Five minutes later
    text: The two pods in zone c are evicted, and the ReplicaSet makes two new ones.
    question:
      ask: Where do they go?
      choices: [One to a and one to b, Back to zone c, Nowhere]
      answer: Nowhere
      because: |
        The dead node still exists, so zone c is still a domain. Pods that are being deleted do not count, which makes
        its count 0. A third pod in a or b gives `2 + 1 − 0 = 3`.
      check:
        - { pods: app=web, ready: 4, pending: 2 }
    run:
      - sleep 5m
    show: { select: { pods: app=web, pending: true } }

  - title: Stop counting it
    text: Get six replicas running while the zone is still down. Keep the rule hard, and keep the node.
    goals:
      - { label: zones a and b run three each, pods: app=web, ready: 6, counts: { a: 3, b: 3 } }
      - label: the rule is still hard
        object: deployment/web
        path: '.spec.template.spec.topologySpreadConstraints[0].whenUnsatisfiable'
        equals: DoNotSchedule
      - { label: c1 is still in the cluster, object: node/c1, exists: true }
    hints:
      - The dead node has a `NoSchedule` taint that the pods do not tolerate.
      - 'Set `nodeTaintsPolicy: Honor` on the constraint.'
    solution:
      - >-
        kubectl patch deployment web --type=json
        -p '[{"op":"add","path":"/spec/template/spec/topologySpreadConstraints/0/nodeTaintsPolicy","value":"Honor"}]'
    show: { select: deployment/web }
