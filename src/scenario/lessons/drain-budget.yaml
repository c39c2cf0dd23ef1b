apiVersion: kubarium/v1
kind: Scenario
title: A drain against a budget
description: A PodDisruptionBudget with nothing to spare stops a node's maintenance for as long as you care to wait.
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
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: web }
    spec:
      minAvailable: 3
      selector: { matchLabels: { app: web } }
show: { select: deployment/web }
steps:
  - title: A promise of three
    text: |
      **web** has three replicas, and a budget that says at least three must be available. Run `kubectl get pdb` and
      look at the allowed disruptions.
    goals:
      - { label: each node has one pod, pods: app=web, ready: 3, counts: [1, 1, 1] }

  - title: Drain a node
    text: a1 needs a new kernel. We drain it, and give up after twelve seconds. The other nodes have plenty of room.
    question:
      ask: What happens to the pod on a1?
      choices: [It is evicted and replaced, 'A replacement starts first, and then it leaves', It stays]
      answer: It stays
      because: |
        A drain cordons the node and asks to evict each pod. The API server refuses, because two pods would be left.
        Nothing starts a replacement in advance, so kubectl can only ask again every five seconds.
      check:
        - { pods: app=web, count: 3, counts: { a: 1 } }
    run:
      - command: kubectl drain a1 --timeout=12s
        fails: true
        prints: would violate the pod's disruption budget
    show: { select: node/a1 }

  - title: Make room in the budget
    text: Empty a1, and keep the promise of three.
    goals:
      - { label: a1 has no pod of web, pods: app=web, counts: { a: 0 } }
      - { label: at least 3 replicas are ready, pods: app=web, ready: { atLeast: 3 } }
      - { label: the budget still asks for 3, object: pdb/web, path: .spec.minAvailable, equals: 3 }
    hints:
      - The budget allows as many evictions as there are ready pods beyond three.
      - Run `kubectl scale deployment web --replicas=4`, and then `kubectl drain a1`.
    solution:
      - kubectl scale deployment web --replicas=4
      - kubectl drain a1
    show: { select: deployment/web }

  - title: What a budget does not stop
    text: We go back to three replicas, so the budget allows nothing again. Then we delete every pod of **web**.
    question:
      ask: Does the budget refuse?
      choices: [It refuses all three, It lets one go at a time, It is never asked]
      answer: It is never asked
      because: |
        A budget guards only the eviction API. A plain delete, a scale-down, a rolling update and a dead node all go
        around it.
      check:
        - { pods: app=web, count: 3 }
    run:
      - kubectl scale deployment web --replicas=3
      - sleep 10
      - { command: kubectl delete pods -l app=web, prints: deleted }
