apiVersion: kubarium/v1
kind: Scenario
title: The node that caps the others
description: A control-plane node that takes no pods still counts, and holds every worker to one replica.
cluster:
  nodes:
    - name: control-plane
      taints: [{ key: node-role.kubernetes.io/control-plane, effect: NoSchedule }]
    - { name: worker, count: 3 }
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
          topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: kubernetes.io/hostname
              whenUnsatisfiable: DoNotSchedule
              labelSelector: { matchLabels: { app: web } }
              matchLabelKeys: [pod-template-hash]
show: { select: deployment/web, groupBy: '' }
steps:
  - title: So far, so good
    text: |
      There are three workers, and a control-plane node with the usual taint. **web** is spread over hosts with a
      `maxSkew` of 1, and each worker has one replica.
    goals:
      - { label: web has 3 ready replicas, pods: app=web, ready: 3 }

  - title: Double it
    text: The workers are nearly empty. We ask for six replicas, which would be two on each.
    question:
      ask: How many will run?
      choices: [Six, Four, Three]
      answer: Three
      because: |
        By default a spread constraint ignores taints, so the control-plane node is a domain like any other. It holds
        no pods and never will. A second pod on a worker gives `1 + 1 − 0 = 2`.
      check:
        - { pods: app=web, ready: 3, pending: 3 }
    run:
      - kubectl scale deployment web --replicas=6
    show: { select: { pods: app=web, pending: true } }

  - title: Leave that node out
    text: Get two replicas onto each worker, and none onto the control plane.
    goals:
      - label: each worker runs two replicas
        pods: app=web
        by: kubernetes.io/hostname
        ready: 6
        counts: { worker1: 2, worker2: 2, worker3: 2 }
      - {
          label: the control plane keeps its taint,
          object: node/control-plane,
          path: '.spec.taints[*].key',
          contains: control-plane,
        }
    hints:
      - A constraint has two fields that say which nodes count. One is about taints.
      - 'With `nodeTaintsPolicy: Honor`, a node whose taints the pod does not tolerate is no domain.'
    solution:
      - >-
        kubectl patch deployment web --type=json
        -p '[{"op":"add","path":"/spec/template/spec/topologySpreadConstraints/0/nodeTaintsPolicy","value":"Honor"}]'
    show: { select: deployment/web }
